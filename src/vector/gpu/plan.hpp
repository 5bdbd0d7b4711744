#pragma once

// How the blocks of a GPU share a map or a reduction. None of it changes a result.

#include <cstdint>

#include "core/portable.hpp"
#include "device/device_state.hpp"
#include "gpu/device.hpp"
#include "vector/work.hpp"

namespace windrow::vector {

/// A block takes a part of the elements, for a group of the items.
struct GpuPlan {
  std::int64_t length;
  int items;
  int items_per_block;
  int tiles_per_block;
  int tiles_updated_at_once = 1;  ///< By a reduction that updates.

  WINDROW_INLINE int groups() const { return divide_up(items, items_per_block); }
  WINDROW_INLINE Items items_of(int group) const {
    return {group * items_per_block, smaller((group + 1) * items_per_block, items)};
  }
  /// An empty vector still has one, whose block finishes a reduction.
  std::int64_t parts() const {
    return larger<std::int64_t>(divide_up(length, tiles_per_block * tile_length), 1);
  }
  std::int64_t tiles() const { return parts() * groups() * tiles_per_block; }
};

/// The tiles at work that keep a GPU's memory busy.
inline std::int64_t tiles_to_fill(const Device& device) {
  return gpu::properties_of(device).resident_threads / accumulators / 4;
}

/// Items that share an input part ways only if their vectors are too short to fill the GPU, and so
/// are in its cache.
inline void spread_items(const Device& device, GpuPlan& plan) {
  if (const auto& forced = state_of(device).tuning.items) {
    plan.items_per_block = smaller(plan.items, *forced);
    return;
  }
  while (plan.items_per_block > 1 && plan.tiles() < tiles_to_fill(device)) {
    plan.items_per_block = divide_up(plan.items_per_block, 2);
  }
}

inline constexpr int map_threads = 128;

inline GpuPlan plan_map(const Device& device, const Work& work) {
  GpuPlan plan{work.length, work.items, work.chained ? work.items : work.together,
               map_threads / accumulators};
  if (!work.chained) spread_items(device, plan);
  return plan;
}

inline constexpr int reduce_threads = 256;
inline constexpr int reduce_teams = reduce_threads / accumulators;
/// A block keeps a sum for each of its tiles and items.
constexpr int most_sums_per_block(bool updates) { return updates ? most_updating_items : 256; }

inline GpuPlan plan_reduce(const Device& device, const Work& work) {
  constexpr int most_items = most_sums_per_block(false) / reduce_teams;
  GpuPlan plan{work.length, work.items, smaller(work.items, most_items), reduce_teams};
  spread_items(device, plan);
  plan.items_per_block = smaller(plan.items_per_block, most_items);

  // A block that reads little would spend much of its life on arriving.
  constexpr int worthwhile_loads = 32;
  const auto& forced = state_of(device).tuning.tiles;
  const auto wants_more = [&] {
    if (forced) return plan.tiles_per_block < *forced;
    return plan.tiles_per_block * plan.items_per_block * work.vectors_per_item < worthwhile_loads &&
           plan.parts() * plan.groups() * reduce_teams > 8 * tiles_to_fill(device);
  };
  while (2 * plan.tiles_per_block * plan.items_per_block <= most_sums_per_block(false) &&
         wants_more()) {
    plan.tiles_per_block *= 2;
  }
  return plan;
}

/// Blocks that wait to be counted keep others from starting, which matters once they do not all fit
/// at once. On an H200, a norm of 16 million elements takes 34 µs in two launches and 38 in one.
inline bool adds_in_second_launch(const Device& device, const Work& work) {
  return work.items == 1 &&
         work.length * work.vectors_per_item > 16 * tiles_to_fill(device) * tile_length;
}

/// One block takes all items of its tiles.
inline GpuPlan plan_update_and_reduce(const Device& device, const Work& work) {
  constexpr int usual_tiles = 8;
  GpuPlan plan{work.length, work.items, work.items, 1};
  const auto& forced = state_of(device).tuning.tiles;
  const auto wants_more = [&] {
    if (forced) return plan.tiles_per_block < *forced;
    return plan.tiles_per_block < usual_tiles && plan.parts() > 2 * tiles_to_fill(device);
  };
  while (2 * plan.tiles_per_block * work.items <= most_sums_per_block(true) && wants_more()) {
    plan.tiles_per_block *= 2;
  }
  constexpr int most_sums_at_once = 2 * reduce_teams;
  while (plan.tiles_updated_at_once < plan.tiles_per_block &&
         2 * plan.tiles_updated_at_once * work.items <= most_sums_at_once) {
    plan.tiles_updated_at_once *= 2;
  }
  return plan;
}

}  // namespace windrow::vector
