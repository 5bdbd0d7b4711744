#pragma once

// Fills in the columns of a layout whose slots have been placed.

#include <cstdint>

#include "sparse/check_indices.hpp"
#include "sparse/for_each_slot.hpp"
#include "sparse/running_sums.hpp"

namespace windrow::sparse {

/// The sorted columns of a matrix: one for each entry, or if there are `block_offsets`, as in BSR.
struct ColumnSource {
  Indices columns;
  Indices block_offsets = {};

  WINDROW_INLINE std::int32_t first_column(const Lane& lane, std::uint32_t block,
                                           BlockSize size) const {
    const std::int64_t entry = lane.row_begin + std::int64_t{block} * size.cols;
    if (entry >= lane.row_end) return padding_column;
    return static_cast<std::int32_t>(
        block_offsets ? columns[block_offsets[lane.row / size.rows] + block] * size.cols
                      : columns[entry]);
  }
};

template <class Executor>
void store_each_column(const Executor& exec, Layout& layout, Indices columns) {
  layout.columns = {exec.device(), layout.stored_values(), uninitialized};
  for_each_slot(
      exec, layout,
      [=, out = layout.columns.data()] WINDROW_LAMBDA(std::int64_t slot, std::int64_t entry) {
        out[slot] = entry == no_entry ? padding_column : static_cast<std::int32_t>(columns[entry]);
      });
}

WINDROW_INLINE std::uint64_t find_leaders(const LayoutView& view, std::int64_t slice,
                                          int block_rows) {
  std::uint64_t leaders = 0;
  std::int32_t previous = 0;
  for (int lane = 0; lane < view.height; ++lane) {
    const std::int32_t row = view.row_at(slice * view.height + lane);
    const std::int32_t block_row = row < 0 ? -1 : row / block_rows;
    if (lane == 0 || block_row != previous) leaders |= std::uint64_t{1} << lane;
    previous = block_row;
  }
  return leaders;
}

/// Returns how many columns the lists hold.
template <class Executor>
std::int64_t place_lists(const Executor& exec, Layout& layout) {
  const LayoutView view = layout.view();
  const BlockSize size = layout.block;
  const std::int64_t parts = std::int64_t{view.slice_count} + view.piece_count;
  // The rows of a block row are equally long, so their pieces follow each other. The first has the
  // list.
  const auto owner_of = [=] WINDROW_LAMBDA(std::int64_t part) {
    if (part < view.slice_count) return part;
    const Piece piece = view.pieces[part - view.slice_count];
    return part - piece.index - std::int64_t{piece.row % size.rows} * piece.count;
  };
  const Array<std::int64_t> firsts =
      running_sums(exec, parts, [=] WINDROW_LAMBDA(std::int64_t part) -> std::int64_t {
        if (part < view.slice_count) {
          const std::int64_t width = (view.offsets[part + 1] - view.offsets[part]) / view.height;
          return divide_up(width, size.cols) * count_bits(find_leaders(view, part, size.rows));
        }
        if (owner_of(part) != part) return 0;
        const std::int64_t end = part + view.pieces[part - view.slice_count].count;
        return divide_up(view.offsets[end] - view.offsets[part], size.cols);
      });
  layout.lists = {exec.device(), parts, uninitialized};
  exec.for_each(parts, [=, first = firsts.data(),
                        out = layout.lists.data()] WINDROW_LAMBDA(std::int64_t part) {
    out[part] = {first[owner_of(part)],
                 part < view.slice_count ? find_leaders(view, part, size.rows) : 1};
  });
  return fetch(exec.device(), firsts, parts);
}

template <class Executor>
void store_block_columns(const Executor& exec, Layout& layout, ColumnSource source) {
  layout.columns = {exec.device(), place_lists(exec, layout), uninitialized};
  for_each_lane(
      exec, layout,
      [=, view = layout.view(), size = layout.block, slots = layout.slots,
       out = layout.columns.data()] WINDROW_LAMBDA(const Lane& lane) {
        if (lane.first_slot >= slots) return;
        const ColumnLists lists = view.lists[lane.part];
        const bool in_slice = lane.part < view.slice_count;
        if (in_slice ? (lists.leaders >> lane.index & 1) == 0 : lane.row % size.rows != 0) return;
        // The blocks that start in this lane.
        const std::int64_t end = divide_up(std::int64_t{lane.position} + lane.steps, size.cols);
        for (std::int64_t block = divide_up(std::int64_t{lane.position}, size.cols); block < end;
             ++block) {
          out[lists.first + block * lists.count() + lists.list_of(lane.index)] =
              static_cast<std::int32_t>(source.first_column(lane, block, size) - block * size.cols);
        }
      });
}

}  // namespace windrow::sparse
