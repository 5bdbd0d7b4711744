#pragma once

// The costs by which a layout is chosen, in slots read. docs/architecture.md has the measurements.

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "sparse/layout.hpp"

namespace windrow::sparse {

struct WindowChoice {
  int rows;  ///< Raised to the slice height.
  /// What sorting costs, as a share of the entries: it scatters y, and neighbouring lanes share
  /// less of x.
  double locality_cost;
};

inline constexpr std::array window_choices{WindowChoice{1, 0.0}, WindowChoice{256, 0.02},
                                           WindowChoice{2048, 0.10},
                                           WindowChoice{largest_window, 0.16}};

/// The lengths above which rows may be taken out of the slices.
inline constexpr std::array long_row_choices{widest_possible_slice, 256, 128, 64, 32};

/// A sorted layout reads two more bytes for each row.
inline constexpr double order_cost_per_row = 2.0 / 12;

/// A piece takes a whole lane group, however few runs it has, and ends with a sum across lanes.
inline constexpr int piece_cost(int height) { return height * run_length / 4; }

/// A matrix is scattered if one pair of neighbouring slots in this many has columns this far apart,
/// which is more of x than a core's level 2 cache holds.
inline constexpr int scattered_one_in = 50;
inline constexpr int far_columns = 65536;

// The rest is for GPUs. A lane's steps follow one another, so a product lasts at least as long as
// its longest lane, and no lane should have much more than its share of the whole matrix.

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

/// Pieces cost more than wide slices do, so those may take several times their share.
inline int choose_widest_slice(std::int64_t entries, int resident_threads) {
  if (resident_threads == 0) return widest_possible_slice;
  return groups_per_block * steps_for(4 * entries / resident_threads);
}

/// A matrix too small to fill the GPU is fastest with the fewest trips to memory. In a large one,
/// rows too short to fill a batch of 8, and the largest values, do better with the threads that 4
/// allows.
inline int choose_batch(const Layout& layout, int value_bytes, int resident_threads) {
  const std::int64_t groups = layout.slice_count() + layout.pieces.size() +
                              layout.wide_slices.size() * (groups_per_block - 1);
  const std::int64_t threads = groups * layout.height;
  const int usual = value_bytes == 16 ? 4 : 8;
  if (threads <= resident_threads / 4 && layout.longest_row > usual) return 2 * usual;
  return threads > 4 * resident_threads && layout.slots <= 4 * layout.rows ? 4 : usual;
}

}  // namespace windrow::sparse
