#pragma once

// Lays a sorted pattern out in slices and pieces.

#include <cstdint>
#include <utility>

#include "sparse/arrange_rows.hpp"
#include "sparse/check_indices.hpp"
#include "sparse/for_each_slot.hpp"
#include "sparse/layout.hpp"
#include "sparse/running_sums.hpp"
#include "sparse/sort_pattern.hpp"

namespace windrow::sparse {

template <class Executor>
void cut_long_rows(const Executor& exec, Layout& layout, int long_row) {
  if (layout.longest_row <= long_row) return;
  const int height = layout.height;
  const auto pieces_in = [=,
                          offsets = layout.row_offsets.reader()] WINDROW_LAMBDA(std::int64_t row) {
    const std::int64_t length = offsets[row + 1] - offsets[row];
    return length > long_row ? divide_up(runs_in(length), height) : 0;
  };
  layout.long_rows =
      exec.sum(layout.rows, [=] WINDROW_LAMBDA(std::int64_t row) { return pieces_in(row) > 0; });

  const Array<std::int64_t> first_piece = running_sums(exec, layout.rows, pieces_in);
  layout.pieces = {exec.device(), fetch(exec.device(), first_piece, layout.rows), uninitialized};
  exec.for_each(layout.rows, [first = first_piece.data(),
                              pieces = layout.pieces.data()] WINDROW_LAMBDA(std::int64_t row) {
    const auto count = static_cast<std::int32_t>(first[row + 1] - first[row]);
    for (std::int32_t i = 0; i < count; ++i) {
      pieces[first[row] + i] = {static_cast<std::int32_t>(row), i, count};
    }
  });
}

template <class Executor>
void place_slots(const Executor& exec, Layout& layout) {
  const LayoutView view = layout.view();
  const auto length_of = [offsets = layout.row_offsets.reader()] WINDROW_LAMBDA(std::int32_t row) {
    return row < 0 ? 0 : offsets[row + 1] - offsets[row];
  };
  const auto slots_in = [=] WINDROW_LAMBDA(std::int64_t part) {
    if (part >= view.slice_count) {
      const Piece piece = view.pieces[part - view.slice_count];
      const std::int64_t runs_left =
          runs_in(length_of(piece.row)) - std::int64_t{piece.index} * view.height;
      return smaller<std::int64_t>(runs_left, view.height) * run_length;
    }
    std::int64_t width = 0;
    for (int lane = 0; lane < view.height; ++lane) {
      width = larger(width, length_of(view.row_at(part * view.height + lane)));
    }
    return width * view.height;
  };
  const std::int64_t parts = std::int64_t{view.slice_count} + view.piece_count;
  layout.offsets = running_sums(exec, parts, slots_in);
  layout.slice_slots = fetch(exec.device(), layout.offsets, view.slice_count);
  layout.slots = fetch(exec.device(), layout.offsets, parts);
}

template <class Executor>
void list_wide_slices(const Executor& exec, Layout& layout, int resident_threads) {
  const std::int64_t slices = layout.slice_count();
  const auto width_of = [offsets = layout.offsets.data(),
                         height = layout.height] WINDROW_LAMBDA(std::int64_t slice) {
    return static_cast<int>(offsets[slice + 1] - offsets[slice]) / height;
  };
  layout.widest_slice = static_cast<int>(exec.maximum(slices, width_of));
  layout.narrow_width = widest_possible_slice;
  if (resident_threads > 0) {
    layout.narrow_width = exec.device().state().tuning.narrow.value_or(
        choose_narrow_width(layout.slots, resident_threads));
  }
  if (layout.widest_slice <= layout.narrow_width) return;

  const Array<std::int64_t> wide_before = running_sums(
      exec, slices, [=, narrow = layout.narrow_width] WINDROW_LAMBDA(std::int64_t slice) {
        return width_of(slice) > narrow;
      });
  layout.wide_slices = {exec.device(), fetch(exec.device(), wide_before, slices), uninitialized};
  exec.for_each(slices, [before = wide_before.data(),
                         out = layout.wide_slices.data()] WINDROW_LAMBDA(std::int64_t slice) {
    if (before[slice + 1] > before[slice]) out[before[slice]] = static_cast<std::int32_t>(slice);
  });
}

template <class Executor>
bool is_scattered(const Executor& exec, const Layout& layout) {
  constexpr int sample_stride = 122;  // Even, so that a pair never spans two steps of a slice.
  const std::int64_t samples = layout.slots / sample_stride;
  const std::int64_t far =
      exec.sum(samples, [columns = layout.columns.data()] WINDROW_LAMBDA(std::int64_t i) {
        const std::int32_t a = columns[i * sample_stride];
        const std::int32_t b = columns[i * sample_stride + 1];
        return a >= 0 && b >= 0 && larger(a - b, b - a) > far_columns;
      });
  return far * scattered_one_in > samples;
}

template <class Executor>
Layout build_layout(const Executor& exec, SortedPattern pattern, LayoutTarget target) {
  Layout layout;
  layout.rows = pattern.rows;
  layout.cols = pattern.cols;
  layout.entries = pattern.entries;
  layout.height = target.height;
  layout.longest_row =
      exec.maximum(pattern.rows, [offsets = pattern.row_offsets.reader()] WINDROW_LAMBDA(
                                     std::int64_t row) { return offsets[row + 1] - offsets[row]; });

  Arrangement arrangement = arrange_rows(exec, pattern, layout.longest_row, target);
  layout.window = arrangement.window;
  layout.order = std::move(arrangement.order);
  layout.row_offsets = std::move(pattern.row_offsets);
  cut_long_rows(exec, layout, arrangement.long_row);
  place_slots(exec, layout);
  list_wide_slices(exec, layout, target.resident_threads);

  layout.columns = {exec.device(), layout.slots + spare_slots, uninitialized};
  for_each_slot(exec, layout,
                [columns = pattern.columns, out = layout.columns.data()] WINDROW_LAMBDA(
                    std::int64_t slot, std::int32_t /*row*/, std::int64_t entry) {
                  out[slot] = entry == no_entry ? padding_column
                                                : static_cast<std::int32_t>(columns[entry]);
                });
  layout.scattered = is_scattered(exec, layout);
  return layout;
}

}  // namespace windrow::sparse
