#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "support/host_sell.hpp"

namespace windrow::test {

/// A way to hold a matrix, and the kernel to force. The conformance suite runs once for each, so a
/// new kernel inherits it by adding one.
struct Format {
  enum class Kind {
    from_csr,
    from_coo,
    transposed,
    conjugate_transposed,
    csr_view,
    sell_view,
    from_bsr,
    bsr_view
  };

  std::string name;
  Kind kind;
  std::string tuning = {};
  bool wide_indices = false;
  int base = 0;
  int slice_height = 0;
  Padding padding = Padding::minus_one;
  bool inspected = false;
  /// The matrix that is multiplied is filled up to such blocks. A transposed one is built from BSR.
  std::optional<BlockShape> block = {};

  /// A Matrix promises one order of summation; a view promises only to repeat.
  bool is_matrix() const {
    return kind != Kind::csr_view && kind != Kind::sell_view && kind != Kind::bsr_view;
  }
};

std::vector<Format> formats();

void PrintTo(const Format& format, std::ostream* out);

}  // namespace windrow::test
