#pragma once

// Cuts the cost of reading x where a few columns, scattered over all of it, hold many entries. Once
// they are side by side, each line of a cache holds several of them instead of one.

#include <cstdint>

#include "csr/sort_pattern.hpp"
#include "device/device_state.hpp"
#include "matrix/layout/encoding_tuning.hpp"

namespace windrow::sparse {

/// Compares some entries with the one as far along the next row, or else with the next in their
/// own.
template <class Executor>
bool is_scattered(const Executor& exec, const SortedPattern& pattern, LayoutTarget target) {
  const int far_apart = far_columns(target);
  if (pattern.cols <= far_apart) return false;
  constexpr int samples = 8192;
  const std::int64_t far = exec.sum(
      pattern.entries > 1 ? samples : 0,
      [=, offsets = pattern.row_offsets.reader(), columns = pattern.columns, rows = pattern.rows,
       entries = pattern.entries] WINDROW_LAMBDA(std::int64_t i) {
        const std::int64_t entry = sample_of(entries - 1, i, samples);
        const std::int64_t row = row_holding(offsets, rows, entry);
        const std::int64_t below = offsets[row + 1] + (entry - offsets[row]);
        const bool has_below = row + 1 < rows && below < offsets[row + 2];
        const std::int64_t other = has_below ? below : smaller(entry + 1, offsets[row + 1] - 1);
        const std::int64_t distance = columns[entry] - columns[other];
        return larger(distance, -distance) > far_apart;
      });
  return far * scattered_one_in > samples;
}

/// If it pays, returns the columns in use, the most used first, and renumbers the pattern to match.
/// Its entries keep their order.
template <class Executor>
Array<std::int32_t> rank_columns(const Executor& exec, SortedPattern& pattern, bool scattered) {
  const Device& device = exec.device();
  const Tuning& tuning = state_of(device).tuning;
  const std::int64_t cols = pattern.cols;
  if (pattern.entries == 0 ||
      !tuning.uses(Encoding::ranked,
                   scattered && pattern.entries >= entries_per_ranked_column * cols)) {
    return {};
  }
  const Indices columns = pattern.columns;
  Array<std::uint32_t> counts = exec.histogram(columns, pattern.entries, cols);
  std::uint32_t* const count = counts.data();

  // Counts within a factor of two are alike, so such columns keep their order, and its locality.
  Array<std::uint64_t> keys(device, cols, uninitialized);
  Array<std::int64_t> by_rank(device, cols, uninitialized);
  exec.for_each(cols,
                [=, key = keys.data(), out = by_rank.data()] WINDROW_LAMBDA(std::int64_t column) {
                  key[column] = 31;
                  for (std::uint32_t left = count[column]; left != 0; left /= 2) --key[column];
                  out[column] = column;
                });
  exec.sort_by_key(keys, by_rank, 5);
  const std::int64_t* const column_at = by_rank.data();
  const std::int64_t popular =
      exec.sum(smaller<std::int64_t>(cols, popular_columns),
               [=] WINDROW_LAMBDA(std::int64_t rank) { return count[column_at[rank]]; });
  if (!tuning.uses(Encoding::ranked, 100 * popular >= popular_percent * pattern.entries)) return {};

  const std::int64_t in_use =
      exec.sum(cols, [=] WINDROW_LAMBDA(std::int64_t column) { return count[column] > 0; });
  Array<std::int32_t> ranked(device, in_use, uninitialized);
  std::uint32_t* const rank_of = count;
  exec.for_each(in_use, [=, out = ranked.data()] WINDROW_LAMBDA(std::int64_t rank) {
    out[rank] = static_cast<std::int32_t>(column_at[rank]);
    rank_of[column_at[rank]] = static_cast<std::uint32_t>(rank);
  });
  pattern.own_columns =
      tabulate(exec, pattern.entries, cols,
               [=] WINDROW_LAMBDA(std::int64_t entry) { return rank_of[columns[entry]]; });
  pattern.columns = pattern.own_columns.reader();
  return ranked;
}

}  // namespace windrow::sparse
