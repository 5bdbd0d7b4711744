#pragma once

#include <cmath>
#include <cstdint>

#include "cpu/threads.hpp"

namespace windrow::packed {

/// The width of a panel on any instruction set divides this.
inline constexpr int widest_panel = 8;

/// Cuts the columns of a triangle into parts of equal area, each of which sums into a vector of its
/// own. The cuts follow from n alone, so the bits do not depend on which thread takes a part.
class Parts {
 public:
  Parts(std::int64_t n, bool upper) : n_(n), upper_(upper) {
    // Their sums then take at most 1/64 of the matrix's memory, and less as it outgrows the caches.
    const auto are_too_many = [n](std::int64_t parts) {
      return 128 * parts > n || 4 * parts * parts > n;
    };
    while (!are_too_many(2 * count_)) count_ *= 2;
  }

  int count() const { return count_; }

  /// The parts in the order of their storage.
  int stored(std::int64_t place) const {
    return static_cast<int>(upper_ ? count_ - 1 - place : place);
  }

  cpu::Range columns(int part) const { return from_apex(cut(part + 1), cut(part)); }
  /// The sums that its columns add to. Part 0 has the longest columns, and reaches every row.
  cpu::Range rows(int part) const { return from_apex(0, cut(part)); }

 private:
  /// How many columns this part and all later ones have.
  std::int64_t cut(int part) const {
    if (part == 0) return n_;
    if (part == count_) return 0;
    const double share = std::sqrt(1 - static_cast<double>(part) / count_);
    return static_cast<std::int64_t>(share * static_cast<double>(n_)) / widest_panel * widest_panel;
  }

  /// Indices that count from the shortest column, which is the last of a lower triangle.
  cpu::Range from_apex(std::int64_t begin, std::int64_t end) const {
    return upper_ ? cpu::Range{begin, end} : cpu::Range{n_ - end, n_ - begin};
  }

  std::int64_t n_;
  bool upper_;
  int count_ = 1;
};

}  // namespace windrow::packed
