#pragma once

// Lays a sorted pattern out in diagonals, slices and pieces.

#include <cstdint>
#include <utility>

#include "csr/locality.hpp"
#include "csr/sort_pattern.hpp"
#include "device/fetch_index.hpp"
#include "exec/compact.hpp"
#include "matrix/analyse/arrange_rows.hpp"
#include "matrix/analyse/deal_jobs.hpp"
#include "matrix/analyse/find_diagonals.hpp"
#include "matrix/analyse/mirror_triangle.hpp"
#include "matrix/analyse/rank_columns.hpp"
#include "matrix/analyse/store_columns.hpp"
#include "matrix/layout/target.hpp"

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
    layout.narrow_width =
        state_of(exec.device())
            .tuning.narrow.value_or(choose_narrow_width(layout.slots, resident_threads));
  }
  if (layout.widest_slice <= layout.narrow_width) return;

  layout.wide_slices = compact<std::int32_t>(
      exec, slices, [=, narrow = layout.narrow_width] WINDROW_LAMBDA(std::int64_t slice) {
        return width_of(slice) > narrow;
      });
}

/// Lists the rows that the diagonals leave, and returns them as a pattern without columns.
template <class Executor>
SortedPattern list_rest(const Executor& exec, const SortedPattern& pattern, Layout& layout) {
  const Device& device = exec.device();
  const DiagonalsView diagonals = layout.diagonals.view();
  const auto is_left = [=] WINDROW_LAMBDA(std::int64_t row) { return diagonals.mask(row) == 0; };
  const std::int64_t rows = exec.sum(pattern.rows, is_left);
  if (rows == 0) return {};
  layout.rest = compact<std::int32_t>(exec, pattern.rows, is_left);
  const std::int32_t* const rest = layout.rest.data();
  const Array<std::int64_t> starts = running_sums(
      exec, rows, [=, offsets = pattern.row_offsets.reader()] WINDROW_LAMBDA(std::int64_t i) {
        return offsets[rest[i] + 1] - offsets[rest[i]];
      });
  return {rows,
          pattern.cols,
          pattern.entries - layout.diagonals.entries,
          IndexArray(device, starts),
          {},
          {}};
}

template <class Executor>
Layout build_layout(const Executor& exec, SortedPattern pattern, LayoutTarget target,
                    BlockSize block, bool is_irregular = false) {
  Layout layout;
  layout.block = block;
  layout.rows = pattern.rows;
  layout.cols = pattern.cols;
  layout.entries = pattern.entries;
  layout.height = target.height;
  layout.longest_row =
      exec.maximum(pattern.rows, [offsets = pattern.row_offsets.reader()] WINDROW_LAMBDA(
                                     std::int64_t row) { return offsets[row + 1] - offsets[row]; });

  if (pattern.rows == pattern.cols)
    layout.fresh_share = fresh_share_of(exec, pattern.columns, pattern.entries, pattern.cols);
  if (!is_irregular) layout.diagonals = find_diagonals(exec, pattern, target);
  SortedPattern rest;
  const bool has_diagonals = layout.diagonals.tiles() > 0;
  if (has_diagonals) {
    rest = list_rest(exec, pattern, layout);
  } else {
    layout.scattered = is_scattered(exec, pattern, target);
    layout.ranked_columns = rank_columns(exec, pattern, layout.scattered);
  }
  const SortedPattern& sliced = has_diagonals ? rest : pattern;
  layout.sliced_rows = sliced.rows;

  Arrangement arrangement = arrange_rows(exec, sliced, layout, target, is_irregular);
  layout.window = arrangement.window;
  layout.order = std::move(arrangement.order);
  layout.row_offsets = std::move(pattern.row_offsets);
  cut_long_rows(exec, layout, arrangement.long_row);
  place_slots(exec, layout);
  list_wide_slices(exec, layout, target.resident_threads);
  const Tuning& tuning = state_of(exec.device()).tuning;
  const bool has_jobs = target.is_gpu() && !has_diagonals && layout.slots > 0 &&
                        layout.slots < Job::most_slots &&
                        (tuning.stretches || (!tuning.batch && jobs_pay(layout, target)));
  layout.bundled_steps = has_jobs ? most_bundled_steps : 0;
  layout.job_steps = has_jobs ? choose_job_steps(layout, target) : 0;
  store_columns(exec, layout, pattern.columns, target);
  if constexpr (!is_cpu<Executor>) {
    if (has_jobs) deal_jobs(exec, layout, pattern.columns, target);
  }
  return layout;
}

/// The entries that a pattern of blocks stands for. The layout finds the blocks again.
template <class Executor>
SortedPattern expand_blocks(const Executor& exec, const SortedPattern& blocks, std::int64_t rows,
                            std::int64_t cols, BlockSize size) {
  const std::int64_t overhang = blocks.cols * size.cols - cols;
  const Indices offsets = blocks.row_offsets.reader();
  const Indices columns = blocks.columns;
  const Array<std::int64_t> starts =
      running_sums(exec, rows, [=, last = blocks.cols - 1] WINDROW_LAMBDA(std::int64_t row) {
        const std::int64_t end = offsets[row / size.rows + 1];
        const std::int64_t count = end - offsets[row / size.rows];
        return count * size.cols - (count > 0 && columns[end - 1] == last ? overhang : 0);
      });
  const std::int64_t entries = fetch(exec.device(), starts, rows);
  const std::int64_t* const start = starts.data();
  SortedPattern pattern{rows,
                        cols,
                        entries,
                        tabulate(exec, rows + 1, entries,
                                 [=] WINDROW_LAMBDA(std::int64_t row) { return start[row]; }),
                        {},
                        IndexArray(exec.device(), entries, cols)};
  exec.for_each(
      blocks.entries, [=, block_rows = blocks.rows,
                       out = pattern.own_columns.writer()] WINDROW_LAMBDA(std::int64_t block) {
        const std::int64_t block_row = row_holding(offsets, block_rows, block);
        const std::int64_t position = (block - offsets[block_row]) * size.cols;
        const std::int64_t first = columns[block] * size.cols;
        for (std::int64_t row = block_row * size.rows;
             row < smaller(rows, (block_row + 1) * size.rows); ++row) {
          for (std::int64_t j = 0; j < smaller<std::int64_t>(size.cols, cols - first); ++j) {
            out.set(start[row] + position + j, first + j);
          }
        }
      });
  pattern.columns = pattern.own_columns.reader();
  return pattern;
}

template <class Executor>
Layout analyse(const Executor& exec, const GivenPattern& given, Symmetry symmetry, InputMap& map) {
  const BlockSize size{static_cast<std::int32_t>(given.block.rows),
                       static_cast<std::int32_t>(given.block.cols)};
  SortedPattern pattern = sort_pattern(exec, given, map);
  if (given.format == GivenPattern::Format::bsr && !size.is_single()) {
    SortedPattern blocks =
        std::exchange(pattern, expand_blocks(exec, pattern, given.rows, given.cols, size));
    map.given *= given.block.rows * given.block.cols;
    map.order = given.block.order;
    map.block_offsets = std::move(blocks.row_offsets);
  }
  if (symmetry != Symmetry::general)
    pattern = mirror_triangle(exec, std::move(pattern), size, given.base, map);
  return build_layout(exec, std::move(pattern), target_of(exec), size, given.is_irregular);
}

}  // namespace windrow::sparse
