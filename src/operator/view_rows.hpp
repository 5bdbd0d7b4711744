#pragma once

// Walks along one row of each kind of view, in the order in which its entries are stored.

#include <cstdint>
#include <variant>

#include "core/scalars.hpp"
#include "views/bsr/blocks.hpp"
#include "views/packed/problems.hpp"
#include "views/slices.hpp"

namespace windrow::sparse {

struct ColumnRange {
  std::int64_t begin;
  std::int64_t end;

  WINDROW_INLINE bool holds(std::int64_t column) const { return column >= begin && column < end; }
};

// Each `walk` calls `visit(column, value)` for the row's entries in the `wanted` columns. `size` is
// about how many entries all rows have.

template <class N>
struct SliceRows {
  Slices slices;
  const N* values;

  std::int64_t size() const { return slices.slots; }

  template <class Visit>
  WINDROW_INLINE void walk(std::int32_t row, ColumnRange wanted, const Visit& visit) const {
    if (slices.slots == 0) return;
    const std::int32_t slice = row / slices.height;
    const auto width =
        static_cast<int>((slices.offsets[slice + 1] - slices.offsets[slice]) / slices.height);
    std::int64_t slot = slices.offsets[slice] + row % slices.height;
    for (int left = slices.length_of(row, width); left > 0; --left, slot += slices.height) {
      if (wanted.holds(slices.columns[slot])) visit(slices.columns[slot], values[slot]);
    }
  }
};

template <class N>
struct BlockRows {
  block::Blocks blocks;
  const N* values;

  std::int64_t size() const { return blocks.count * blocks.size(); }

  template <class Visit>
  WINDROW_INLINE void walk(std::int32_t row, ColumnRange wanted, const Visit& visit) const {
    if (blocks.count == 0) return;
    const std::int32_t block_row = row / blocks.height;
    const N* const first_line = values + std::int64_t{row % blocks.height} * blocks.down();
    for (auto block = blocks.offsets[block_row]; block < blocks.offsets[block_row + 1]; ++block) {
      const N* const line = first_line + block * blocks.size();
      const std::int64_t first = std::int64_t{blocks.columns[block]} * blocks.width;
      for (std::int64_t j = 0; j < blocks.width; ++j) {
        if (wanted.holds(first + j)) visit(first + j, line[j * blocks.across()]);
      }
    }
  }
};

template <class N>
struct TriangleRows {
  std::int64_t n;
  bool upper;
  bool conjugated;
  const N* values;

  std::int64_t size() const { return n * n; }

  template <class Visit>
  WINDROW_INLINE void walk(std::int64_t row, ColumnRange wanted, const Visit& visit) const {
    for (std::int64_t column = wanted.begin; column < wanted.end; ++column) {
      const std::int64_t low = smaller(row, column);
      const std::int64_t high = larger(row, column);
      const N stored =
          values[upper ? packed::triangular(high) + low
                       : packed::triangular(n) - packed::triangular(n - low) + high - low];
      const bool is_mirrored = (row < column) != upper;
      visit(column, row == column ? from_real<N>(real_part(stored))
                                  : conjugate_if(is_mirrored != conjugated, stored));
    }
  }
};

template <class N>
using ViewRows = std::variant<SliceRows<N>, BlockRows<N>, TriangleRows<N>>;

}  // namespace windrow::sparse
