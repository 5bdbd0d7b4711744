#pragma once

#include <bit>
#include <cstdint>

#include "vector/backend.hpp"
#include "vector/gpu_plan.hpp"
#include "vector/gpu_tile.hpp"

namespace windrow::vector {

template <class Operation>
concept HoldsMuch = (Operation::held_bytes > 16);

/// Threads that a multiprocessor should hold, so that all of a thread's loads fit in its registers.
template <class Operation>
constexpr int resident_threads() {
  if constexpr (HoldsMuch<Operation>) return Operation::held_bytes <= 24 ? 768 : 512;
  return 1024;
}

template <class Operation, int threads>
struct VectorKernel : gpu::KernelDefaults {
  static constexpr int most_threads = threads;
  static constexpr int resident_blocks = resident_threads<Operation>() / threads;
  static constexpr bool launches_early = true;
};

template <class Operation>
struct Map : VectorKernel<Operation, map_threads> {
  GpuPlan plan;
  int parts;
  Operation operation;

  /// Blocks that run at the same time work on the same few vectors.
  WINDROW_ON_GPU void operator()() const {
    const int group = gpu::block_index() / parts;
    const std::int64_t part = gpu::block_index() - group * parts;
    operation(GpuTile(part * plan.tiles_per_block + team_index(), plan.length),
              plan.items_of(group));
  }
};

template <class Operation>
void OnGpu::map(const Device& device, const Work& work, const Operation& operation) {
  const GpuPlan plan = plan_map(device, work);
  gpu::launch(device, plan.parts() * plan.groups(),
              Map<Operation>{{}, plan, static_cast<int>(plan.parts()), operation});
}

/// Blocks publish their sums in families of up to so many.
inline constexpr int largest_family = 512;

/// Each block sums its part. The last block of a family to arrive adds the family's sums, and takes
/// them one level up the tree, until one block is left.
template <class Operation>
struct Reduce : VectorKernel<Operation, reduce_threads> {
  using Sum = typename Operation::Sum;

  static constexpr int sums_per_lane = largest_family / accumulators;

  struct Shared {
    Sum of_tile[most_sums_per_block];
    bool is_last;
  };

  /// A place in the tree.
  struct Node {
    int index;
    int count;         ///< Of the nodes on this level.
    int first_family;  ///< How many families the levels below have.
  };

  GpuPlan plan;
  int groups;
  int family_bits;
  Sum* published;
  unsigned* arrivals;
  Operation operation;

  /// Blocks that run at the same time take the same part, so the cache serves an input they share.
  WINDROW_ON_GPU void operator()(Shared& shared) const {
    const int group = gpu::block_index() % groups;
    const Items items = plan.items_of(group);
    Node node{gpu::block_index() / groups, gpu::block_count() / groups, 0};

    sum_tiles(node.index, items, shared);
    gpu::block_barrier();
    publish(node, items, [&](int item) {
      const int at = (item - items.begin) * plan.tiles_per_block + team_lane();
      return team_lane() < plan.tiles_per_block ? shared.of_tile[at] : operation.none();
    });

    while (node.count > 1) {
      const int family = family_of(node);
      const int eldest = node.index >> family_bits << family_bits;
      const int size = smaller(node.count - eldest, 1 << family_bits);
      unsigned* const counter = arrivals + std::int64_t{family} * groups + group;
      if (!gpu::arrive_as_block(counter, size, shared.is_last)) return;

      const int parents = ((node.count - 1) >> family_bits) + 1;
      node = {node.index >> family_bits, parents, node.first_family + parents};
      publish(node, items, [&](int item) {
        return sum_published<sums_per_lane>(sums_of(family, item), 0, size);
      });
    }
  }

  WINDROW_ON_GPU void sum_tiles(std::int64_t part, Items items, Shared& shared) const {
    WINDROW_NO_UNROLL
    for (int i = team_index(); i < plan.tiles_per_block; i += reduce_teams) {
      const GpuTile tile(part * plan.tiles_per_block + i, plan.length);
      operation(tile, items, [&](int item, const auto& step) {
        const Sum sum = tile.fold(operation.none(), step);
        if (team_lane() == 0) shared.of_tile[(item - items.begin) * plan.tiles_per_block + i] = sum;
      });
    }
  }

  /// A team adds its lanes' sums for an item, and leaves the total for the level above.
  template <class LaneSum>
  WINDROW_ON_GPU void publish(Node node, Items items, const LaneSum& lane_sum) const {
    WINDROW_NO_UNROLL
    for (int first = items.begin; first < items.end; first += reduce_teams) {
      const int item = first + team_index();
      const bool has_item = item < items.end;
      const Sum total = gpu::sum_lanes<accumulators>(has_item ? lane_sum(item) : operation.none());
      if (!has_item || team_lane() != 0) continue;
      if (node.count == 1) {
        operation.finish(item, total);
      } else {
        // Transposed, so that lanes read neighbouring addresses and add neighbouring sums.
        const int child = node.index & ((1 << family_bits) - 1);
        sums_of(family_of(node),
                item)[child % sums_per_lane * accumulators + child / sums_per_lane] = total;
      }
    }
  }

  template <int count>
  WINDROW_ON_GPU Sum sum_published(const Sum* sums, int first, int size) const {
    if constexpr (count == 1) {
      const bool exists = team_lane() * sums_per_lane + first < size;
      return exists ? gpu::load_published(sums + first * accumulators + team_lane())
                    : operation.none();
    } else {
      return sum_published<count / 2>(sums, first, size) +
             sum_published<count / 2>(sums, first + count / 2, size);
    }
  }

  WINDROW_ON_GPU int family_of(Node node) const {
    return node.first_family + (node.index >> family_bits);
  }
  WINDROW_ON_GPU Sum* sums_of(std::int64_t family, int item) const {
    return published + (family * plan.items + item) * largest_family;
  }
};

template <class Operation>
void OnGpu::reduce(const Device& device, const Work& work, const Operation& operation) {
  detail::DeviceState& state = device.state();
  const GpuPlan plan = plan_reduce(device, work);
  const int family_size = state.tuning.fan_in.value_or(largest_family);
  std::int64_t families = 0;
  for (std::int64_t nodes = plan.parts(); nodes > 1; families += nodes) {
    nodes = divide_up(nodes, family_size);
  }
  const Reduce<Operation> kernel{
      {},
      plan,
      plan.groups(),
      std::countr_zero(static_cast<unsigned>(family_size)),
      state.scratch<typename Operation::Sum>(families * work.items * largest_family),
      state.arrival_counters(families * plan.groups()),
      operation};
  gpu::launch(device, plan.parts() * plan.groups(), kernel);
}

}  // namespace windrow::vector
