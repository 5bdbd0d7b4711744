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
inline constexpr int piece_cost(int height) { return height * run_length / 4; }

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

/// Pieces cost more than wide slices do, so those may take several times their share. With x on
/// chip, a single lane group takes each.
inline int choose_widest_slice(const Layout& layout, std::int64_t entries, int resident_threads) {
  if (resident_threads == 0) return widest_possible_slice;
  if (layout.keeps_x_on_chip) return widest_possible_slice / 2;
  return groups_per_block * steps_for(4 * entries / resident_threads);
}

/// A smaller matrix is done before one lane group has summed such a slice.
inline bool x_on_chip_pays(std::int64_t entries, int resident_threads) {
  return entries >= std::int64_t{28} * resident_threads;
}
/// Of a multiprocessor's shared memory. The cache has the rest.
inline constexpr int percent_for_x_on_chip = 70;

inline constexpr int shortest_batch = 4;
inline constexpr int usual_batch_for(int value_bytes) {
  return value_bytes == 16 ? shortest_batch : 8;
}

inline std::int64_t threads_for(const Layout& layout) {
  return (layout.part_count() + layout.wide_slices.size() * (groups_per_block - 1)) * layout.height;
}

/// A matrix too small to fill the GPU is fastest with the fewest trips to memory. In a large one,
/// rows too short to fill a batch of 8, and the largest values, do better with the threads that 4
/// allows.
inline int choose_batch(const Layout& layout, int value_bytes, int resident_threads) {
  const std::int64_t threads = threads_for(layout);
  const int usual = usual_batch_for(value_bytes);
  if (threads <= resident_threads / 4 && layout.longest_row > usual) return 2 * usual;
  return threads > 4 * resident_threads && layout.slots <= 8 * layout.sliced_rows ? shortest_batch
                                                                                  : usual;
}

inline constexpr int slices_prefetched_ahead = 4096;
inline constexpr int column_bytes_prefetched_ahead = 1 << 20;

/// Longer rows fill the memory system as they are, and lose by it.
inline bool prefetching_pays(const Layout& layout, int resident_threads) {
  return threads_for(layout) > 4 * resident_threads && !layout.shares_offsets() &&
         2 * layout.slots <= 11 * layout.sliced_rows;
}

}  // namespace windrow::sparse
