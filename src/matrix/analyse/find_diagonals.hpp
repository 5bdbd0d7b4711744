#pragma once

// Finds the rows that share their offsets from the diagonal.

#include <bit>
#include <cstdint>

#include "csr/sort_pattern.hpp"
#include "device/device_state.hpp"
#include "matrix/layout/diagonals.hpp"
#include "matrix/layout/encoding_tuning.hpp"

namespace windrow::sparse {

/// Ends a list that is not full. No entry has this offset.
inline constexpr std::int32_t end_of_offsets = INT32_MAX;

struct RowsToMatch {
  std::int64_t count;
  Indices offsets;
  Indices columns;

  WINDROW_INLINE std::int32_t offset_at(std::int64_t row, std::int64_t entry) const {
    return static_cast<std::int32_t>(columns[entry] - row);
  }

  /// The steps of `list` that are the row's entries, or 0 if it has any other.
  WINDROW_INLINE std::uint32_t mask_in(std::int64_t row, const std::int32_t* list) const {
    if (row >= count) return 0;
    std::uint32_t mask = 0;
    int step = 0;
    for (std::int64_t entry = offsets[row], end = offsets[row + 1]; entry < end; ++entry, ++step) {
      const std::int32_t offset = offset_at(row, entry);
      while (step < most_diagonals && list[step] < offset) ++step;
      if (step == most_diagonals || list[step] != offset) return 0;
      mask |= 1U << step;
    }
    return mask;
  }
};

/// Merges the offsets of some rows in and around a tile, and lists those that enough of them have.
/// The neighbours vote too, since a tile may hold just one row of a grid's next line.
WINDROW_INLINE void vote_for_offsets(const RowsToMatch& rows, std::int64_t tile,
                                     std::int32_t* list) {
  const std::int64_t reach = smaller<std::int64_t>(3 * tile_rows, rows.count);
  const std::int64_t first =
      smaller(larger<std::int64_t>(tile - 1, 0) * tile_rows, rows.count - reach);
  struct Voter {
    std::int64_t row;
    std::int64_t entry;
    int left;
    std::int32_t offset;
  } voters[voting_rows];
  const auto read_next = [&](Voter& voter) {
    voter.offset = voter.left-- > 0 ? rows.offset_at(voter.row, voter.entry++) : end_of_offsets;
  };
  for (int i = 0; i < voting_rows; ++i) {
    // Uneven gaps, so that no grid has them all on its boundary.
    const std::int64_t row = first + (reach * i / voting_rows + i * i * 7 % 31) % reach;
    const std::int64_t length = rows.offsets[row + 1] - rows.offsets[row];
    voters[i] = {row, rows.offsets[row], length <= most_diagonals ? static_cast<int>(length) : 0,
                 0};
    read_next(voters[i]);
  }

  int steps = 0;
  while (steps <= most_diagonals) {
    std::int32_t least = end_of_offsets;
    for (const Voter& voter : voters) least = smaller(least, voter.offset);
    if (least == end_of_offsets) break;
    int votes = 0;
    for (Voter& voter : voters) {
      if (voter.offset != least) continue;
      ++votes;
      read_next(voter);
    }
    if (votes < least_votes) continue;
    if (steps < most_diagonals) list[steps] = least;
    ++steps;
  }
  for (int step = steps > most_diagonals ? 0 : steps; step < most_diagonals; ++step) {
    list[step] = end_of_offsets;
  }
}

/// The rows of a tile that fit its list.
struct TileSurvey {
  std::uint32_t used = 0;
  std::int32_t entries = 0;
  std::int32_t members = 0;
  std::int32_t rows = 0;  ///< Whether they fit or not.

  WINDROW_INLINE void merge(const TileSurvey& other) {
    used |= other.used;
    entries += other.entries;
    members += other.members;
    rows += other.rows;
  }
  WINDROW_INLINE int slots() const { return count_bits(used) * rows; }
  /// Nothing, unless its entries fill so much of its slots.
  WINDROW_INLINE TileSurvey if_filled(int percent) const {
    return 100 * entries >= percent * slots() ? *this : TileSurvey{};
  }
};

/// Totals over the tiles that are full enough.
struct TileTotals {
  int fill_percent;
  std::int64_t entries;
  std::int64_t slots;
};

template <class Executor>
TileTotals total_tiles(const Executor& exec, const Array<TileSurvey>& surveys, int percent) {
  const TileSurvey* survey = surveys.data();
  return {percent,
          exec.sum(surveys.size(),
                   [=] WINDROW_LAMBDA(std::int64_t tile) {
                     return survey[tile].if_filled(percent).entries;
                   }),
          exec.sum(surveys.size(), [=] WINDROW_LAMBDA(std::int64_t tile) {
            return survey[tile].if_filled(percent).slots();
          })};
}

/// The tiles that hold the rows whose numbers are the columns of a step. The second is the first if
/// the offset is a whole number of tiles, and either may lie before the matrix.
struct MirrorTiles {
  std::int64_t tile[2];
  int shift;  ///< The row, in the first of them, that mirrors the step's first.

  WINDROW_INLINE MirrorTiles(std::int64_t of_tile, std::int32_t offset)
      : shift(offset & (tile_rows - 1)) {
    tile[0] = of_tile + (std::int64_t{offset} - shift) / tile_rows;
    tile[1] = tile[0] + (shift > 0 ? 1 : 0);
  }
};

WINDROW_INLINE std::int8_t find_partner(const DiagonalsView& diagonals, std::int64_t tile,
                                        int step) {
  const std::int32_t offset = diagonals.offsets[diagonals.index(tile, step)];
  if (offset >= 0 || !has_step(diagonals.used[tile], step)) return no_partner;
  const MirrorTiles mirror(tile, offset);
  for (int partner = 0; partner < diagonals.width; ++partner) {
    int matches = 0;
    int clashes = 0;
    for (const std::int64_t other : mirror.tile) {
      if (other < 0 || !has_step(diagonals.used[other], partner)) continue;
      ++(diagonals.offsets[diagonals.index(other, partner)] == -offset ? matches : clashes);
    }
    if (matches > 0) return clashes == 0 ? static_cast<std::int8_t>(partner) : no_partner;
  }
  return no_partner;
}

/// Keeps the tiles that are full enough, in no more steps and bytes than they need.
template <class Executor>
Diagonals pack_diagonals(const Executor& exec, const TileTotals& totals,
                         const Array<TileSurvey>& surveys, const Array<std::int32_t>& lists,
                         const Array<std::uint32_t>& masks) {
  const Device& device = exec.device();
  const std::int64_t tiles = surveys.size();
  const auto used_in = [survey = surveys.data(), percent = totals.fill_percent] WINDROW_LAMBDA(
                           std::int64_t tile) { return survey[tile].if_filled(percent).used; };
  Diagonals found;
  found.entries = totals.entries;
  found.slots = totals.slots;
  found.width =
      static_cast<int>(std::bit_width(static_cast<std::uint64_t>(exec.maximum(tiles, used_in))));
  found.used = {device, tiles, uninitialized};
  found.offsets = {device, tiles * found.width, uninitialized};
  found.partners = {device, tiles * found.width, uninitialized};
  found.masks = {device, masks.size() * found.mask_bytes(), uninitialized};
  const DiagonalsView view = found.view();

  exec.for_each(tiles, [=, list = lists.data(), used = found.used.data(),
                        offsets = found.offsets.data()] WINDROW_LAMBDA(std::int64_t tile) {
    used[tile] = used_in(tile);
    for (int step = 0; step < view.width; ++step) {
      offsets[view.index(tile, step)] =
          has_step(used[tile], step) ? list[tile * most_diagonals + step] : 0;
    }
  });
  exec.for_each(masks.size(), [=, mask = masks.data(),
                               out = found.masks.data()] WINDROW_LAMBDA(std::int64_t row) {
    store_narrow(out + row * view.mask_bytes, view.mask_bytes,
                 mask[row] & view.used[row / tile_rows]);
  });
  exec.for_each(found.partners.size(),
                [=, out = found.partners.data()] WINDROW_LAMBDA(std::int64_t i) {
                  out[i] = find_partner(view, i / view.width, static_cast<int>(i % view.width));
                });
  return found;
}

template <class Executor>
Diagonals find_diagonals(const Executor& exec, const SortedPattern& pattern, LayoutTarget target) {
  const Device& device = exec.device();
  const Tuning& tuning = state_of(device).tuning;
  if (pattern.entries == 0 ||
      !tuning.uses(Encoding::diagonals, pattern.rows >= fewest_rows_for_diagonals)) {
    return {};
  }
  const RowsToMatch rows{pattern.rows, pattern.row_offsets.reader(), pattern.columns};
  const std::int64_t tiles = divide_up(pattern.rows, tile_rows);
  Array<std::int32_t> lists(device, tiles * most_diagonals, uninitialized);
  std::int32_t* const list = lists.data();
  exec.for_each_lane(tiles, 1, nullptr, [=] WINDROW_LAMBDA(std::int64_t tile, int /*lane*/) {
    vote_for_offsets(rows, tile, list + tile * most_diagonals);
  });

  Array<std::uint32_t> masks(device, tiles * tile_rows, uninitialized);
  const Array<TileSurvey> surveys = exec.template summarise<TileSurvey>(
      tiles, tile_rows, nullptr,
      [=, out = masks.data()] WINDROW_LAMBDA(std::int64_t tile, int lane, TileSurvey& survey) {
        const std::int64_t row = tile * tile_rows + lane;
        const std::uint32_t mask = rows.mask_in(row, list + tile * most_diagonals);
        out[row] = mask;
        survey.merge({mask, count_bits(mask), mask != 0, row < rows.count});
      });

  const bool forced = tuning.uses(Encoding::diagonals, false);
  TileTotals totals = total_tiles(exec, surveys, forced ? 0 : corner_fill_percent);
  if (!forced && 100 * totals.entries < good_fill_percent * totals.slots) {
    totals = total_tiles(exec, surveys, good_fill_percent);
  }
  if (totals.entries == 0 || totals.slots > most_diagonal_slots) return {};
  const std::int64_t members =
      exec.sum(tiles, [survey = surveys.data(), percent = totals.fill_percent] WINDROW_LAMBDA(
                          std::int64_t tile) { return survey[tile].if_filled(percent).members; });
  if (!forced && !diagonals_pay(totals.entries, pattern.entries, members < pattern.rows, target)) {
    return {};
  }
  return pack_diagonals(exec, totals, surveys, lists, masks);
}

}  // namespace windrow::sparse
