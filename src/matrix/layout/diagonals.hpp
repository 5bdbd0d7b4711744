#pragma once

// Rows that share their offsets from the diagonal, as those of a stencil do, need no columns.
//
// The rows are taken in their natural order, in tiles. A tile has one ascending list of offsets,
// its steps, and each row has a mask of the steps that are its entries. A row with no mask is not
// here but in the slices, so an odd row spoils nothing but itself.

#include <cstdint>

#include "core/portable.hpp"
#include "core/summation.hpp"
#include "device/indices.hpp"
#include "matrix/layout/narrow_numbers.hpp"
#include "windrow/array.hpp"

namespace windrow::sparse {

inline constexpr int tile_rows = 256;
/// A row is then one run, whatever steps it lacks.
inline constexpr int most_diagonals = run_length;
static_assert(most_diagonals == 32, "a mask is one word");

/// Their values, with what is stored between them, are then counted in 32 bits.
inline constexpr std::int64_t most_diagonal_slots = 4'000'000'000;

inline constexpr std::int8_t no_partner = -1;

WINDROW_INLINE bool has_step(std::uint32_t steps, int step) { return (steps >> step & 1) != 0; }

struct DiagonalsView {
  std::int32_t tiles;
  std::int32_t width;
  std::int32_t mask_bytes;
  const std::uint32_t* used;    ///< For each tile, the steps that any of its rows has.
  const std::int32_t* offsets;  ///< `width` for each tile.
  /// Beside each offset below the diagonal: the step that has its opposite, in the one or two tiles
  /// whose rows are its columns.
  const std::int8_t* partners;
  const std::uint8_t* masks;  ///< For whole tiles.

  WINDROW_INLINE std::int64_t rows() const { return std::int64_t{tiles} * tile_rows; }
  WINDROW_INLINE std::int64_t index(std::int64_t tile, int step) const {
    return tile * width + step;
  }
  WINDROW_INLINE std::uint32_t mask(std::int64_t row) const {
    return load_narrow(masks + row * mask_bytes, mask_bytes);
  }
};

struct Diagonals {
  std::int64_t entries = 0;
  std::int64_t slots = 0;  ///< The rows of each tile times its used steps.
  int width = 0;           ///< The most steps of any tile.

  Array<std::uint32_t> used;
  Array<std::int32_t> offsets;
  Array<std::int8_t> partners;
  Array<std::uint8_t> masks;

  std::int64_t tiles() const { return used.size(); }
  int mask_bytes() const { return bytes_to_hold((std::uint64_t{1} << width) - 1); }

  DiagonalsView view() const {
    return {static_cast<std::int32_t>(tiles()),
            width,
            mask_bytes(),
            used.data(),
            offsets.data(),
            partners.data(),
            masks.data()};
  }

  std::int64_t bytes() const {
    return bytes_of(used) + bytes_of(offsets) + bytes_of(partners) + bytes_of(masks);
  }
};

/// Calls `visit(step)` for each of `steps`, in ascending order.
template <class Visit>
WINDROW_INLINE void for_each_step(std::uint32_t steps, const Visit& visit) {
  for (; steps != 0; steps &= steps - 1) visit(trailing_zeros(steps));
}

/// Where in its row an entry is.
WINDROW_INLINE int position_of_step(std::uint32_t mask, int step) {
  return count_bits(mask & ((1U << step) - 1));
}

}  // namespace windrow::sparse
