#pragma once

// The costs by which a layout is chosen, in slots read.

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "matrix/layout/encoding_tuning.hpp"
#include "matrix/layout/layout.hpp"

namespace windrow::sparse {

struct WindowChoice {
  int rows;  ///< Raised to the slice height.
  /// What sorting costs, as a share of the entries: it scatters y, and neighbouring lanes share
  /// less of x.
  double locality_cost;
  double cost_with_reuse;  ///< The same, where `reuses_x`.
};

inline constexpr std::array window_choices{
    WindowChoice{1, 0.0, 0.0}, WindowChoice{256, 0.02, 0.02}, WindowChoice{1024, 0.07, 0.15},
    WindowChoice{2048, 0.10, 0.25}, WindowChoice{largest_window, 0.16, 0.8}};

/// Multigrid builds many small, irregular matrices. For each, trying other windows than this one
/// takes a GPU as long as a hundred products, and gains about 2% of one.
inline constexpr int usual_window = 256;
inline bool search_pays(std::int64_t entries, LayoutTarget target) {
  return entries >= 2 * cached_entries(target);
}

/// Whether a GPU's level 1 cache serves much of x, for as long as a block's rows are close
/// together.
inline bool reuses_x(const Layout& layout, LayoutTarget target) {
  return target.is_gpu() && layout.entries >= cached_entries(target) &&
         layout.entries > 8 * layout.rows && layout.ranked_columns.size() == 0;
}

/// The lengths above which rows may be taken out of the slices.
inline constexpr std::array long_row_choices{widest_possible_slice, 256, 128, 64, 32};

/// A sorted layout reads two more bytes for each row.
inline constexpr double order_cost_per_row = 2.0 / 12;

/// A piece takes a whole lane group, however few runs it has, and ends with a sum across lanes.
constexpr int piece_cost(int height) { return height * run_length / 4; }

// The rest is for GPUs. A lane's steps follow one another, so a product lasts at least as long as
// its longest lane, and no lane should have much more than its share of the whole matrix.

/// Larger thread blocks are up to 9% slower on regular matrices, on an H100.
inline constexpr int groups_per_block = 4;
inline constexpr int widest_narrow_slice = widest_possible_slice / groups_per_block;

/// The steps that one lane may take: a power of two of runs.
inline int steps_for(std::int64_t share) {
  const std::uint64_t steps = std::bit_floor(static_cast<std::uint64_t>(share));
  return static_cast<int>(std::clamp<std::uint64_t>(steps, run_length, widest_narrow_slice));
}

inline int choose_narrow_width(std::int64_t slots, int resident_threads) {
  return steps_for(slots / resident_threads);
}

/// Pieces cost more than wide slices do, so those may take several times their share. But among
/// short rows, the few long ones that would share a slice have no part of x in common.
inline int choose_widest_slice(std::int64_t rows, std::int64_t entries, int resident_threads) {
  if (resident_threads == 0) return widest_possible_slice;
  if (entries <= 8 * rows) return widest_narrow_slice;
  return groups_per_block * steps_for(4 * entries / resident_threads);
}

/// On each multiprocessor. Where rows are sorted in large windows, more only crowd the caches.
inline constexpr int resident_job_threads = 768;
inline bool wants_more_job_threads(const Layout& layout) { return layout.window <= usual_window; }

/// In steps.
WINDROW_INLINE int job_cost(int steps, int parts) { return steps + parts + 1; }

inline std::int64_t steps_per_group(const Layout& layout, LayoutTarget target) {
  return layout.slots / (resident_job_threads * target.multiprocessors);
}

/// It takes a large matrix. Long rows in their natural order have nothing to gain.
inline bool jobs_pay(const Layout& layout, LayoutTarget target) {
  const bool is_regular = layout.window == 0 && layout.slots > 8 * layout.sliced_rows;
  return steps_per_group(layout, target) >= run_length && !is_regular;
}

/// A power of two of runs, and well short of a lane group's whole work.
inline int choose_job_steps(const Layout& layout, LayoutTarget target) {
  const auto steps = static_cast<std::uint64_t>(steps_per_group(layout, target) / 2);
  return static_cast<int>(
      std::clamp<std::uint64_t>(std::bit_floor(steps), run_length, widest_narrow_slice));
}

/// The stretches of x that each multiprocessor gets. Long ones are read into its cache less often.
/// Short ones keep all multiprocessors within few pages of memory, and even out what they miss.
inline int choose_stretches(const Layout& layout, int multiprocessors) {
  const int usual_columns = layout.window > 1024 ? 7000 : 4500;
  if (layout.ranked_columns.size() > 0) return 64;
  return static_cast<int>(larger<std::int64_t>(layout.cols / multiprocessors / usual_columns,
                                               layout.scattered ? 8 : 2));
}

/// Of a multiprocessor's shared memory, where the columns are ranked. The cache has the rest.
inline constexpr int percent_for_x_on_chip = 85;

inline constexpr int shortest_batch = 4;
constexpr int usual_batch_for(int value_bytes) { return value_bytes == 16 ? shortest_batch : 8; }

inline std::int64_t threads_for(const Layout& layout) {
  return (layout.part_count() + layout.wide_slices.size() * (groups_per_block - 1)) * layout.height;
}

/// A matrix too small to fill the GPU is fastest with the fewest trips to memory.
inline int choose_batch(const Layout& layout, int value_bytes, int resident_threads) {
  const int usual = usual_batch_for(value_bytes);
  const bool is_small = threads_for(layout) <= resident_threads / 4;
  return is_small && layout.longest_row > usual ? 2 * usual : usual;
}

}  // namespace windrow::sparse
