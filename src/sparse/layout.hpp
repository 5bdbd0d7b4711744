#pragma once

// Sliced ELLPACK with sorted windows.
//
// A slice holds `height` rows, one to a lane, stored step by step: lane l's j-th entry is in slot
// offsets[slice] + j height + l. To keep padding small, the rows of each window are sorted by
// falling length before they are dealt to slices.
//
// Long rows are left out of the slices. Each is cut into pieces of up to `height` runs, one run to
// a lane. A piece is stored like a slice of width `run_length`, whose height is its number of runs.
//
// A matrix of blocks has the same slots, but far fewer columns. The lanes of a slice whose rows are
// in one block row share a list, which holds for each block what to add to an entry's position in
// its row to get its column. A slice's lists are stored block by block. All pieces of a block row
// share one.

#include <cstdint>

#include "core/indices.hpp"
#include "core/portable.hpp"
#include "sparse/summation.hpp"
#include "windrow/array.hpp"

namespace windrow::sparse {

/// Negative, and 0 without its sign bit, so that a CPU can mask it without a branch.
inline constexpr std::int32_t padding_column = INT32_MIN;
inline constexpr std::uint16_t no_row = 0xFFFF;
inline constexpr int widest_possible_slice = 512;
inline constexpr int largest_window = 32768;
inline constexpr int cpu_slice_height = 8;
/// Padding after the last slot, since a CPU loads whole vectors even from a low piece.
inline constexpr int spare_slots = cpu_slice_height;

struct Piece {
  std::int32_t row;
  std::int32_t index;  ///< Among the pieces of its row, which are consecutive.
  std::int32_t count;  ///< Of the pieces of its row.
};

/// Where the lists of a slice or a piece are, in a matrix of blocks.
struct alignas(16) ColumnLists {
  std::int64_t first;
  std::uint64_t leaders;  ///< The lanes that have another list than the lane before.

  WINDROW_INLINE int count() const { return count_bits(leaders); }
  WINDROW_INLINE int list_of(int lane) const { return count_bits(leaders << (63 - lane)) - 1; }
};

/// A GPU counts blocks in fixed point, which is exact for so wide a block over the widest slice.
inline constexpr int fraction_bits = 21;
inline constexpr int widest_counted_block = 1024;

/// The rows and columns of a block.
struct BlockSize {
  std::int32_t rows = 1;
  std::int32_t cols = 1;

  bool is_single() const { return rows == 1 && cols == 1; }
};

/// What a kernel takes.
struct LayoutView {
  std::int32_t rows;
  std::int32_t cols;
  std::int32_t block_cols;
  std::uint32_t block_fraction;  ///< The part of a block that one step crosses.
  std::int32_t height;
  std::int32_t window;
  std::int32_t slice_count;
  std::int32_t piece_count;
  const std::int64_t* offsets;  ///< The first slot of each slice, then of each piece, then the end.
  const std::int32_t* columns;
  const std::uint16_t* order;  ///< Each lane's row, counted in its window. Null for natural order.
  const Piece* pieces;
  const ColumnLists* lists;  ///< Of each slice, then of each piece. Null without blocks.

  /// The row in lane `position % height` of slice `position / height`, or -1.
  WINDROW_INLINE std::int32_t row_at(std::uint32_t position) const {
    if (order == nullptr)
      return position < static_cast<std::uint32_t>(rows) ? static_cast<std::int32_t>(position) : -1;
    const std::uint16_t in_window = order[position];
    return in_window == no_row ? -1 : static_cast<std::int32_t>((position & -window) + in_window);
  }

  /// The column of the entry at `position` in a row of blocks, whose last may overhang the matrix.
  WINDROW_INLINE std::int32_t column_at(std::int32_t listed, std::uint32_t position) const {
    const std::uint32_t column = listed + position;
    return column < static_cast<std::uint32_t>(cols) ? static_cast<std::int32_t>(column)
                                                     : padding_column;
  }

  WINDROW_INLINE const std::int64_t* piece_offsets() const { return offsets + slice_count; }
};

/// How a device wants its matrices laid out.
struct LayoutTarget {
  int height;
  /// The threads that a GPU holds at once. 0 on the CPU, where one kernel serves every width.
  int resident_threads;
};

/// The pattern of a Matrix. Its values are an array of the same slots.
struct Layout {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::int64_t entries = 0;
  std::int64_t slots = 0;
  std::int64_t slice_slots = 0;  ///< Those that are not in pieces.
  std::int64_t longest_row = 0;
  std::int64_t long_rows = 0;
  BlockSize block;
  int widest_slice = 0;
  int height = 0;
  int window = 0;          ///< 0 for natural order.
  int narrow_width = 0;    ///< Slices wider than this are listed in `wide_slices`.
  bool scattered = false;  ///< Many reads of x are far from their neighbours'.

  Array<std::int64_t> offsets;
  Array<std::int32_t> columns;
  Array<std::uint16_t> order;
  Array<Piece> pieces;
  Array<ColumnLists> lists;
  Array<std::int32_t> wide_slices;
  IndexArray row_offsets;  ///< As in CSR. They tie slots to entries; products do not read them.

  std::int64_t stored_values() const { return slots + spare_slots; }
  std::int64_t slice_count() const { return divide_up(rows, height); }

  LayoutView view() const {
    return {static_cast<std::int32_t>(rows),
            static_cast<std::int32_t>(cols),
            block.cols,
            divide_up(1U << fraction_bits, smaller(block.cols, widest_counted_block)),
            height,
            window,
            static_cast<std::int32_t>(slice_count()),
            static_cast<std::int32_t>(pieces.size()),
            offsets.data(),
            columns.data(),
            order.data(),
            pieces.data(),
            lists.data()};
  }

  std::int64_t bytes_read_by_product() const {
    return bytes_of(offsets) + bytes_of(columns) + bytes_of(order) + bytes_of(pieces) +
           bytes_of(lists) + bytes_of(wide_slices);
  }
  std::int64_t bytes() const { return bytes_read_by_product() + row_offsets.bytes(); }
};

}  // namespace windrow::sparse
