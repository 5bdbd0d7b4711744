#pragma once

// Chooses how each step of each tile stores its values, and stores them.

#include <cstdint>

#include "device/fetch_index.hpp"
#include "exec/executor.hpp"
#include "exec/running_sums.hpp"
#include "matrix/analyse/find_diagonals.hpp"
#include "matrix/cpu/diagonal_values.hpp"
#include "matrix/layout/given_values.hpp"
#include "matrix/layout/stored_values.hpp"

namespace windrow::sparse {

/// For each step of each tile, the value of the first row that has it.
template <class Executor, class V>
void copy_first_values(const Executor& exec, const DiagonalsView& diagonals,
                       const GivenValues<V>& given, V* out) {
  exec.for_each(diagonals.index(diagonals.tiles, 0), [=] WINDROW_LAMBDA(std::int64_t i) {
    const std::int64_t tile = i / diagonals.width;
    const auto step = static_cast<int>(i % diagonals.width);
    out[i] = V{};
    if (!has_step(diagonals.used[tile], step)) return;
    auto row = static_cast<std::int32_t>(tile * tile_rows);
    while (!has_step(diagonals.mask(row), step)) ++row;
    out[i] = given.at(row, position_of_step(diagonals.mask(row), step));
  });
}

/// The steps of a tile at which some value differs from another, and from that one's conjugate.
struct Differences {
  std::uint32_t plain = 0;
  std::uint32_t conjugated = 0;

  WINDROW_INLINE void merge(const Differences& other) {
    plain |= other.plain;
    conjugated |= other.conjugated;
  }
  template <class V>
  WINDROW_INLINE void compare(int step, V value, V other) {
    if (!has_same_bits(value, other)) plain |= 1U << step;
    if (!has_same_bits(value, conjugate_if(true, other))) conjugated |= 1U << step;
  }
  WINDROW_INLINE std::uint32_t either_way() const { return plain & conjugated; }
};

template <class Executor, class V>
void mark_uniform(const Executor& exec, const DiagonalsView& diagonals, const GivenValues<V>& given,
                  TileValues* tiles) {
  // Not scratch memory, which holds the given values if they came from the host.
  Array<V> table(exec.device(), diagonals.index(diagonals.tiles, 0), uninitialized);
  V* const firsts = table.data();
  copy_first_values(exec, diagonals, given, firsts);
  const Array<Differences> differences = exec.template summarise<Differences>(
      diagonals.tiles, tile_rows, nullptr,
      [=] WINDROW_LAMBDA(std::int64_t tile, int lane, Differences& found) {
        const auto row = static_cast<std::int32_t>(tile * tile_rows + lane);
        const std::uint32_t mask = diagonals.mask(row);
        if ((mask & ~found.plain) == 0) return;
        const V* const first = firsts + diagonals.index(tile, 0);
        given.read_row(row, 0, [&](const auto& next) {
          for_each_step(mask, [&](int step) {
            // A GPU multiplies a uniform value by zero for the rows that lack it.
            const V value = next();
            found.plain |= has_same_bits(value, first[step]) && is_finite(value) ? 0 : 1U << step;
          });
        });
      });
  exec.for_each(diagonals.tiles, [=, found = differences.data()] WINDROW_LAMBDA(std::int64_t tile) {
    tiles[tile].uniform = tiles[tile].used & ~found[tile].plain;
  });
}

/// The steps of a tile whose opposites have strips, and that need one themselves.
WINDROW_INLINE std::uint32_t mirrorable_steps(const DiagonalsView& diagonals,
                                              const TileValues* tiles, std::int64_t tile) {
  std::uint32_t steps = 0;
  for_each_step(tiles[tile].used & ~tiles[tile].uniform, [&](int step) {
    const std::int8_t partner = diagonals.partners[diagonals.index(tile, step)];
    if (partner == no_partner) return;
    const MirrorTiles mirror(tile, diagonals.offsets[diagonals.index(tile, step)]);
    for (const std::int64_t other : mirror.tile) {
      if (other >= 0 && has_step(tiles[other].uniform, partner)) return;
    }
    steps |= 1U << step;
  });
  return steps;
}

template <class Executor, class V>
Array<Differences> compare_with_mirrors(const Executor& exec, const DiagonalsView& diagonals,
                                        const GivenValues<V>& given, const TileValues* tiles) {
  if constexpr (is_cpu<Executor>) {
    if (given.is_sorted_csr()) {
      return compare_csr_with_mirrors(exec.device(), diagonals, tiles, given.order.offsets,
                                      given.values);
    }
  }
  // Neighbouring lanes take neighbouring entries, so that a cache has few rows to hold at a time.
  constexpr int lanes = 32;
  return exec.template summarise<Differences>(
      diagonals.tiles, lanes, nullptr,
      [=] WINDROW_LAMBDA(std::int64_t tile, int lane, Differences& found) {
        const std::uint32_t steps = tiles[tile].mirrored;
        int width = 1;
        while (steps >> (width - 1) > 1) ++width;
        const int rows_at_a_time = lanes / width;
        const int step = lane % width;
        if (lane >= rows_at_a_time * width || !has_step(steps, step)) return;
        const std::int32_t offset = diagonals.offsets[diagonals.index(tile, step)];
        const std::int8_t partner = diagonals.partners[diagonals.index(tile, step)];
        for (int place = lane / width; place < tile_rows && !has_step(found.either_way(), step);
             place += rows_at_a_time) {
          const auto row = static_cast<std::int32_t>(tile * tile_rows + place);
          const std::uint32_t mask = diagonals.mask(row);
          if (!has_step(mask, step)) continue;
          const std::uint32_t other_mask = diagonals.mask(row + offset);
          if (!has_step(other_mask, partner)) return found.merge({1U << step, 1U << step});
          found.compare(step, given.at(row, position_of_step(mask, step)),
                        given.at(row + offset, position_of_step(other_mask, partner)));
        }
      });
}

template <class Executor, class V>
void mark_mirrored(const Executor& exec, const DiagonalsView& diagonals,
                   const GivenValues<V>& given, TileValues* tiles) {
  exec.for_each(diagonals.tiles, [=] WINDROW_LAMBDA(std::int64_t tile) {
    tiles[tile].mirrored = mirrorable_steps(diagonals, tiles, tile);
  });
  const Array<Differences> differences = compare_with_mirrors(exec, diagonals, given, tiles);
  const bool is_hermitian = is_complex<V> && given.symmetry == Symmetry::hermitian;
  exec.for_each(diagonals.tiles, [=, found = differences.data()] WINDROW_LAMBDA(std::int64_t tile) {
    tiles[tile].mirrored &= ~found[tile].either_way();
    // A declaration holds for later values too, which may not be as real as these.
    tiles[tile].conjugated = tiles[tile].mirrored & (is_hermitian ? ~0U : found[tile].plain);
  });
}

template <class Executor>
void unmark_conjugated(const Executor& exec, Array<TileValues>& tiles) {
  exec.for_each(tiles.size(), [kinds = tiles.data()] WINDROW_LAMBDA(std::int64_t tile) {
    kinds[tile].conjugated = 0;
  });
}

template <class Executor>
void mark_plain(const Executor& exec, const DiagonalsView& diagonals, TileValues* tiles) {
  exec.for_each(diagonals.tiles, [=] WINDROW_LAMBDA(std::int64_t tile) {
    tiles[tile] = {diagonals.used[tile], 0, 0, 0};
  });
}

/// The order of the strips: a sequence for each step, or one for all that goes tile by tile.
struct StripOrder {
  std::int64_t tiles;
  int width;
  bool by_tiles;

  WINDROW_INLINE int sequences() const { return by_tiles ? 1 : width; }
  WINDROW_INLINE int sequence_of(int step) const { return by_tiles ? 0 : step; }
  WINDROW_INLINE std::int64_t start_of(int sequence) const {
    return tiles * width / sequences() * sequence;
  }
  WINDROW_INLINE std::int64_t rank(std::int64_t tile, int step) const {
    return by_tiles ? tile * width + step : step * tiles + tile;
  }
  WINDROW_INLINE bool has_strip(const TileValues* kinds, std::int64_t at_rank) const {
    return by_tiles
               ? has_step(kinds[at_rank / width].with_strips(), static_cast<int>(at_rank % width))
               : has_step(kinds[at_rank % tiles].with_strips(), static_cast<int>(at_rank / tiles));
  }
};

/// Where the strips are, from how many come before each in their order.
struct StripPlaces {
  DiagonalsView diagonals;
  StripOrder order;
  const std::int64_t* strips_before;

  WINDROW_INLINE std::int64_t table_size() const {
    return divide_up(diagonals.index(diagonals.tiles, 0), tile_rows) * tile_rows;
  }
  WINDROW_INLINE std::int64_t gap_before(int sequence) const {
    return table_size() + sequence * strip_gap +
           strips_before[order.start_of(sequence)] * tile_rows;
  }
  WINDROW_INLINE std::int64_t strip(std::int64_t tile, int step) const {
    return table_size() + (order.sequence_of(step) + 1) * strip_gap +
           strips_before[order.rank(tile, step)] * tile_rows;
  }

  WINDROW_INLINE std::int64_t first_value(const TileValues& kinds, std::int64_t tile,
                                          int step) const {
    const std::int64_t index = diagonals.index(tile, step);
    if (has_step(kinds.uniform, step)) return index;
    if (!has_step(kinds.mirrored, step)) return strip(tile, step);
    const MirrorTiles mirror(tile, diagonals.offsets[index]);
    const std::int8_t partner = diagonals.partners[index];
    if (mirror.tile[0] >= 0 && has_step(diagonals.used[mirror.tile[0]], partner)) {
      return strip(mirror.tile[0], partner) + mirror.shift;
    }
    return strip(mirror.tile[1], partner) + mirror.shift - tile_rows;
  }
};

/// For tiles whose steps are marked. Returns how many values the array of strips holds.
template <class Executor>
std::int64_t place_strips(const Executor& exec, const DiagonalsView& diagonals, LayoutTarget target,
                          StoredValues& values) {
  const Device& device = exec.device();
  const TileValues* const tiles = values.tiles.data();
  const std::int64_t steps = diagonals.index(diagonals.tiles, 0);
  const auto mirrored_in = [=] WINDROW_LAMBDA(std::int64_t tile) { return tiles[tile].mirrored; };
  const StripOrder order{
      diagonals.tiles, diagonals.width,
      prefers_one_stream(target) && exec.maximum(diagonals.tiles, mirrored_in) == 0};
  const Array<std::int64_t> before = running_sums(
      exec, steps, [=] WINDROW_LAMBDA(std::int64_t rank) { return order.has_strip(tiles, rank); });
  const StripPlaces places{diagonals, order, before.data()};
  values.strips_by_tiles = order.by_tiles;
  values.steps = {device, steps, uninitialized};
  values.gaps = {device, order.sequences() + 1, uninitialized};
  exec.for_each(steps + 1, [=, out = values.steps.data(),
                            gaps = values.gaps.data()] WINDROW_LAMBDA(std::int64_t i) {
    if (i <= order.sequences())
      gaps[i] = static_cast<std::uint32_t>(places.gap_before(static_cast<int>(i)));
    if (i == steps) return;
    const std::int64_t tile = i / diagonals.width;
    const std::int64_t first =
        places.first_value(tiles[tile], tile, static_cast<int>(i % diagonals.width));
    out[i] = {diagonals.offsets[i], static_cast<std::uint32_t>(first)};
  });
  return places.table_size() + values.gaps.size() * strip_gap + values.strip_count * tile_rows;
}

struct StripCounts {
  std::int64_t plain;
  std::int64_t as_marked;
};

/// Both fit in one sum, which spares a GPU a trip to the host.
template <class Executor>
StripCounts count_strips(const Executor& exec, const Array<TileValues>& tiles) {
  const std::int64_t both =
      exec.sum(tiles.size(), [kinds = tiles.data()] WINDROW_LAMBDA(std::int64_t tile) {
        return std::int64_t{count_bits(kinds[tile].used)} << 32 |
               count_bits(kinds[tile].with_strips());
      });
  return {both >> 32, both & UINT32_MAX};
}

/// With `fits` or a declared symmetry, steps store less than a strip where that is exact, if it
/// pays.
template <class Executor, class V>
void plan_diagonal_values(const Executor& exec, const Diagonals& pattern,
                          const GivenValues<V>& given, bool fits, LayoutTarget target,
                          ValuePlan& plan) {
  if (pattern.tiles() == 0) return;
  const Tuning& tuning = state_of(exec.device()).tuning;
  const DiagonalsView diagonals = pattern.view();
  StoredValues& values = plan.values;
  values.tiles = {exec.device(), pattern.tiles(), uninitialized};
  TileValues* const tiles = values.tiles.data();
  mark_plain(exec, diagonals, tiles);
  if (fits && tuning.uses(Encoding::uniform, true)) mark_uniform(exec, diagonals, given, tiles);
  if ((fits || given.symmetry != Symmetry::general) && tuning.uses(Encoding::mirrored, true))
    mark_mirrored(exec, diagonals, given, tiles);

  const auto [plain, fitted] = count_strips(exec, values.tiles);
  const bool pays = fitted < plain && (tuning.encodings || fitting_pays(fitted, plain));
  if (fitted < plain && !pays) mark_plain(exec, diagonals, tiles);
  values.strip_count = pays ? fitted : plain;
  values.fitted = values.fitted || (fits && pays);
  plan.strip_bytes = place_strips(exec, diagonals, target, values) * sizeof(V);
}

template <class Executor, class V>
void store_diagonal_values(const Executor& exec, const Diagonals& pattern,
                           const GivenValues<V>& given, StoredValues& values) {
  if (pattern.tiles() == 0) return;
  const DiagonalsView diagonals = pattern.view();
  V* const out = reinterpret_cast<V*>(values.strips.data());
  // The table of uniform values ends within a strip's length of the first gap.
  exec.for_each((values.gaps.size() + 1) * strip_gap,
                [=, gaps = values.gaps.data()] WINDROW_LAMBDA(std::int64_t i) {
                  const std::int64_t gap = i / strip_gap - 1;
                  if (gap >= 0) out[gaps[gap] + i % strip_gap] = V{};
                  if (i < tile_rows) out[gaps[0] - 1 - i] = V{};
                });
  copy_first_values(exec, diagonals, given, out);
  if (values.strip_count == 0) return;
  if constexpr (is_cpu<Executor>) {
    if (given.is_sorted_csr()) {
      return copy_csr_to_diagonals(exec.device(), diagonals, given.order.offsets, given.values,
                                   values);
    }
  }

  exec.for_each_lane(diagonals.tiles, tile_rows, nullptr,
                     [=, view = values.view<V>()] WINDROW_LAMBDA(std::int64_t tile, int lane) {
                       const auto row = static_cast<std::int32_t>(tile * tile_rows + lane);
                       const std::uint32_t mask = diagonals.mask(row);
                       const std::uint32_t own = view.tiles[tile].with_strips();
                       const TileDiagonal* const steps = view.steps + diagonals.index(tile, 0);
                       V* const of_row = out + lane;
                       for_each_step(own & ~mask,
                                     [&](int step) { of_row[steps[step].first] = V{}; });
                       if ((own & mask) == 0) return;
                       const int first = trailing_zeros(own & mask);
                       given.read_row(row, position_of_step(mask, first), [&](const auto& next) {
                         for_each_step(mask >> first << first, [&](int step) {
                           const V value = next();
                           if (has_step(own, step)) of_row[steps[step].first] = value;
                         });
                       });
                     });
}

}  // namespace windrow::sparse
