#pragma once

// When an encoding pays.

#include <cstdint>

#include "matrix/layout/layout.hpp"

namespace windrow::sparse {

/// A matrix with fewer entries is read from the cache, and what counts is how many trips to memory
/// follow each other.
inline std::int64_t cached_entries(LayoutTarget target) {
  return target.is_gpu() ? 2'000'000 : 20'000;
}

/// Shared offsets take a few more instructions for every entry of the matrix.
inline bool sharing_pays(const Layout& layout, std::int64_t saved_bytes, LayoutTarget target) {
  if (!layout.block.is_single()) return true;
  // Short rows on a GPU wait for memory more than they fill it.
  if (target.is_gpu() && layout.slots < 6 * layout.sliced_rows) return false;
  return layout.entries >= cached_entries(target) && 2 * saved_bytes >= layout.slots;
}

/// What a part must save by sharing offsets.
struct SharingPrice {
  int bytes = 1;
  int percent = 0;

  WINDROW_INLINE bool is_met(std::int64_t shared, std::int64_t each) const {
    return each - shared >= larger<std::int64_t>(bytes, each * percent / 100);
  }
};

/// A CPU takes another loop for such a part, which is slow to start and to enter a stretch.
inline SharingPrice sharing_price(LayoutTarget target) {
  return target.is_gpu() ? SharingPrice{} : SharingPrice{96, 55};
}

/// A tile's list is the offsets that so many of its sample rows have.
inline constexpr int voting_rows = 16;
inline constexpr int least_votes = 3;

inline constexpr int fewest_rows_for_diagonals = 4 * tile_rows;
/// The share of its slots that a tile must fill. Where the matrix does so as a whole, the tiles at
/// the corners of its grid need only the second.
inline constexpr int good_fill_percent = 85;
inline constexpr int corner_fill_percent = 33;

/// The other rows take a launch of their own on a GPU.
inline bool diagonals_pay(std::int64_t their_entries, std::int64_t entries, bool leave_rows,
                          LayoutTarget target) {
  if (leave_rows && target.is_gpu() && entries < 2 * cached_entries(target)) return false;
  return 4 * their_entries >= entries;
}

/// A core reads one stream twice as fast as a stream for each of 27 diagonals.
inline bool prefers_one_stream(LayoutTarget target) { return !target.is_gpu(); }

/// A matrix is scattered if one pair of neighbouring rows in this many has columns this far apart,
/// which is more of x than the nearer caches hold.
inline constexpr int scattered_one_in = 50;
inline int far_columns(LayoutTarget target) { return target.is_gpu() ? 65536 : 524288; }

/// Columns are ranked if copying x is a small part of a product, and as many as fit the nearest
/// cache then hold a good share of the entries.
inline constexpr int entries_per_ranked_column = 8;
inline constexpr int popular_columns = 32768;
inline constexpr int popular_percent = 30;

/// An encoding that is fitted to the values makes updates dearer, so it must save this much.
inline constexpr int fitted_saving_percent = 15;
inline bool fitting_pays(std::int64_t fitted_bytes, std::int64_t plain_bytes) {
  return 100 * fitted_bytes <= (100 - fitted_saving_percent) * plain_bytes;
}

/// Decoding values costs a CPU more than reading them from its caches would.
inline std::int64_t fewest_coded_slots(LayoutTarget target) {
  return target.is_gpu() ? cached_entries(target) : 4'000'000;
}

/// Only plain values are multiplied as jobs, which gain more for short or skewed rows than coding
/// does.
inline bool is_faster_plain(const Layout& layout) {
  return layout.jobs.size() > 0 &&
         (layout.slots <= 8 * layout.rows || layout.ranked_columns.size() > 0);
}

/// A CPU widens a vector of singles at once, but looks codes up one by one.
inline bool prefers_singles(LayoutTarget target) { return !target.is_gpu(); }

inline constexpr int value_samples = 4096;

}  // namespace windrow::sparse
