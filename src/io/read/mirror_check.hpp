#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "io/host_memory.hpp"
#include "io/read/line_reader.hpp"

namespace windrow::io {

/// Finds an entry that a file with a symmetry lists in both triangles, and which would so count
/// twice. A file that keeps to one triangle costs it no memory and no sorting.
class MirrorCheck {
 public:
  /// Call it for every entry, in the file's order.
  void note(std::int64_t row, std::int64_t column, std::int64_t line_number) {
    has_lower_ |= row > column;
    has_upper_ |= row < column;
    if (has_lower_ && has_upper_) append(last_line_numbers_, line_number);
  }

  /// Fails at the first line whose entry mirrors an earlier one.
  void verify(std::span<const std::int32_t> rows, std::span<const std::int32_t> columns,
              LineReader& lines) const;

 private:
  bool has_lower_ = false;
  bool has_upper_ = false;
  /// From the entry that first mixed the triangles. No earlier one can mirror its predecessors.
  std::vector<std::int64_t> last_line_numbers_;
};

}  // namespace windrow::io
