#pragma once

// Everything that fills or reads a layout, products aside, goes through these.

#include <cstdint>

#include "sparse/layout.hpp"

namespace windrow::sparse {

inline constexpr std::int64_t no_entry = -1;

/// One lane of a slice or a piece.
struct Lane {
  std::int64_t part;  ///< Slices come first, then pieces.
  int index;
  std::int32_t row;  ///< -1 if it has none.
  std::int64_t first_slot;
  int stride;
  int steps;
  std::uint32_t position;  ///< Of its first step, in the row.
  std::int64_t row_begin;  ///< Entries are numbered as in sorted CSR.
  std::int64_t row_end;

  WINDROW_INLINE std::int64_t slot(int step) const { return first_slot + step * stride; }
  WINDROW_INLINE std::int64_t entry(int step) const {
    const std::int64_t number = row_begin + position + step;
    return number < row_end ? number : no_entry;
  }

  WINDROW_INLINE std::int32_t column(const LayoutView& layout, int step) const {
    if (layout.lists == nullptr) return layout.columns[slot(step)];
    const ColumnLists lists = layout.lists[part];
    const std::uint32_t block = (position + step) / layout.block_cols;
    return layout.column_at(
        layout.columns[lists.first + std::int64_t{block} * lists.count() + lists.list_of(index)],
        position + step);
  }
};

template <class Executor, class Visit>
void for_each_lane_after_slices(const Executor& exec, const Layout& layout, const Visit& visit) {
  const LayoutView view = layout.view();
  const Indices row_offsets = layout.row_offsets.reader();

  exec.for_each_lane(
      view.piece_count, view.height, view.piece_offsets(),
      [=] WINDROW_LAMBDA(std::int64_t index, int lane) {
        const std::int64_t begin = view.piece_offsets()[index];
        const int runs = static_cast<int>(view.piece_offsets()[index + 1] - begin) / run_length;
        if (lane >= runs) return;
        const Piece piece = view.pieces[index];
        const std::uint32_t run = piece.index * view.height + lane;
        visit(Lane{view.slice_count + index, lane, piece.row, begin + lane, runs, run_length,
                   run * run_length, row_offsets[piece.row], row_offsets[piece.row + 1]});
      });

  // The spare slots are a lane without a row.
  exec.for_each(1, [=, slots = layout.slots] WINDROW_LAMBDA(std::int64_t /*only*/) {
    visit(Lane{0, 0, -1, slots, 1, spare_slots, 0, 0, 0});
  });
}

template <class Executor, class Visit>
void for_each_lane(const Executor& exec, const Layout& layout, const Visit& visit) {
  const LayoutView view = layout.view();
  const Indices row_offsets = layout.row_offsets.reader();

  exec.for_each_lane(
      view.slice_count, view.height, view.offsets,
      [=] WINDROW_LAMBDA(std::int64_t slice, int lane) {
        const std::int32_t row = view.row_at(slice * view.height + lane);
        const std::int64_t begin = view.offsets[slice];
        const int width = static_cast<int>(view.offsets[slice + 1] - begin) / view.height;
        visit(Lane{slice, lane, row, begin + lane, view.height, width, 0,
                   row < 0 ? 0 : row_offsets[row], row < 0 ? 0 : row_offsets[row + 1]});
      });
  for_each_lane_after_slices(exec, layout, visit);
}

/// Calls `visit(slot, entry)` for every slot. Padding has `no_entry`.
template <class Executor, class Visit>
void for_each_slot(const Executor& exec, const Layout& layout, const Visit& visit) {
  for_each_lane(exec, layout, [=] WINDROW_LAMBDA(const Lane& lane) {
    for (int step = 0; step < lane.steps; ++step) visit(lane.slot(step), lane.entry(step));
  });
}

/// Calls `visit(entry, row, column, slot)` for every entry.
template <class Executor, class Visit>
void for_each_entry(const Executor& exec, const Layout& layout, const Visit& visit) {
  for_each_lane(exec, layout, [=, view = layout.view()] WINDROW_LAMBDA(const Lane& lane) {
    for (int step = 0; step < lane.steps && lane.entry(step) != no_entry; ++step) {
      visit(lane.entry(step), lane.row, lane.column(view, step), lane.slot(step));
    }
  });
}

}  // namespace windrow::sparse
