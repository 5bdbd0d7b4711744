#pragma once

#include <algorithm>
#include <cstdint>

#include "vector/gpu/plan.hpp"
#include "vector/gpu/tree.hpp"
#include "vector/passes.hpp"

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
  /// Several generations of GPU hold no more than 16, however small.
  static constexpr int resident_blocks = smaller(resident_threads<Operation>() / threads, 16);
  static constexpr bool launches_early = true;
};

template <class Operation>
struct Map : VectorKernel<Operation, map_threads> {
  GpuPlan plan;
  int parts;
  Operation operation;

  /// Blocks that run at the same time work on the same few vectors.
  WINDROW_ON_GPU void operator()() const {
    if (is_skipped(operation)) return;
    const int group = gpu::block_index() / parts;
    const std::int64_t part = gpu::block_index() - group * parts;
    operation(TeamTile(part * plan.tiles_per_block + team_index(), plan.length),
              plan.items_of(group));
  }
};

template <class Operation>
void map(const OnGpu& exec, const Work& work, const Operation& operation) {
  const Device& device = exec.device();
  const GpuPlan plan = plan_map(device, work);
  gpu::launch(device, plan.parts() * plan.groups(),
              Map<Operation>{{}, plan, static_cast<int>(plan.parts()), operation});
}

/// Each block sums its part, for its group of the items.
template <class Operation>
struct Reduce : VectorKernel<Operation, reduce_threads> {
  using Sum = typename Operation::Sum;

  struct Shared {
    Sum of_tile[most_sums_per_block(Updates<Operation>)];
    bool is_last;
  };

  GpuPlan plan;
  SumTree<Operation, reduce_teams> tree;
  Operation operation;
  Sum* of_parts = nullptr;  ///< If not null, it leaves the sums of its one item to another launch.

  WINDROW_ON_GPU void operator()(Shared& shared) const {
    if (is_skipped(operation)) return;
    const Items items = plan.items_of(tree.group());
    const std::int64_t first_tile = std::int64_t{tree.part()} * plan.tiles_per_block;
    if constexpr (Updates<Operation>) {
      update_and_sum_tiles(first_tile, shared.of_tile);
    } else {
      sum_tiles(first_tile, items, shared.of_tile);
    }
    gpu::block_barrier();
    const auto lane_sum = [&](int item) {
      const int at = (item - items.begin) * plan.tiles_per_block + team_lane();
      return team_lane() < plan.tiles_per_block ? shared.of_tile[at] : operation.none();
    };
    if (of_parts == nullptr) return tree.climb(operation, items, shared.is_last, lane_sum);
    if (first_team_in_step() != 0) return;
    const Sum total = gpu::sum_lanes<accumulators>(lane_sum(0));
    if (gpu::thread_index() == 0) of_parts[gpu::block_index()] = total;
  }

  /// A team takes a tile through all items.
  WINDROW_ON_GPU void sum_tiles(std::int64_t first_tile, Items items, Sum* sums) const {
    WINDROW_NO_UNROLL
    for (int i = team_index(); i < plan.tiles_per_block; i += reduce_teams) {
      const TeamTile tile(first_tile + i, plan.length);
      operation(tile, items, [&](int item, const auto& step) {
        const Sum sum = tile.fold(operation.none(), step);
        if (team_lane() == 0) sums[(item - items.begin) * plan.tiles_per_block + i] = sum;
      });
    }
  }

  /// The whole block updates a few tiles, and its teams share their sums. So little is then at work
  /// that they find in the cache what the update has read, the more so as they go backwards.
  WINDROW_ON_GPU void update_and_sum_tiles(std::int64_t first_tile, Sum* sums) const {
    const int at_once = plan.tiles_updated_at_once;
    WINDROW_NO_UNROLL
    for (int done = 0; done < plan.tiles_per_block; done += at_once) {
      WINDROW_NO_UNROLL
      for (int i = done; i < done + at_once; ++i)
        operation.update(GpuTile<reduce_threads>(first_tile + i, plan.length));
      gpu::block_barrier();
      WINDROW_NO_UNROLL
      for (int last = at_once * plan.items - 1; last >= first_team_in_step();
           last -= reduce_teams) {
        // A team that has nothing left keeps in step with its neighbour.
        const int job = larger(last - team_index(), 0);
        const int i = done + job % at_once;
        const TeamTile tile(first_tile + i, plan.length);
        operation(tile, Items{job / at_once, job / at_once + 1}, [&](int item, const auto& step) {
          const Sum sum = tile.fold(operation.none(), step);
          if (team_lane() == 0 && last >= team_index()) sums[item * plan.tiles_per_block + i] = sum;
        });
      }
    }
  }
};

/// Each block adds so many consecutive sums for each of its threads.
template <class Operation>
struct AddSums : VectorKernel<Operation, 512> {
  using Sum = typename Operation::Sum;
  static constexpr int per_thread = 4;

  struct Shared {
    Sum of_team[accumulators];
    bool is_last;
  };

  std::int64_t count;
  SumTree<Operation, teams_in_step> tree;
  Operation operation;
  const Sum* sums = nullptr;

  /// It leaves so many sums `spare` at the start of the scratch memory.
  AddSums(const Device& device, std::int64_t how_many, std::int64_t spare, const Operation& of)
      : count(how_many), tree(device, blocks(), 1, 1, spare), operation(of) {}

  std::int64_t blocks() const { return divide_up(count, per_thread * this->most_threads); }
  void launch(const Device& device, const Sum* given) {
    sums = given;
    constexpr int in_step = teams_in_step * accumulators;
    const std::int64_t threads = divide_up(count, per_thread * in_step) * in_step;
    gpu::launch(device, blocks(), *this,
                std::clamp<std::int64_t>(threads, in_step, this->most_threads));
  }

  WINDROW_ON_GPU void operator()(Shared& shared) const {
    const std::int64_t first =
        (std::int64_t{tree.part()} * this->most_threads + gpu::thread_index()) * per_thread;
    const Sum own = add_unrolled<per_thread>(
        0, [&](int i) { return first + i < count ? sums[first + i] : operation.none(); });
    // Only now, so that all loads are one trip to memory.
    if (is_skipped(operation)) return;
    const Sum of_team = gpu::sum_lanes<accumulators>(own);
    if (team_lane() == 0) shared.of_team[team_index()] = of_team;
    gpu::block_barrier();
    tree.climb(operation, {0, 1}, shared.is_last, [&](int /*item*/) {
      const bool exists = team_lane() < gpu::block_threads() / accumulators;
      return exists ? shared.of_team[team_lane()] : operation.none();
    });
  }
};

template <class Operation>
void reduce(const OnGpu& exec, const Work& work, const Operation& operation) {
  const Device& device = exec.device();
  const GpuPlan plan =
      Updates<Operation> ? plan_update_and_reduce(device, work) : plan_reduce(device, work);
  const std::int64_t parts = plan.parts();
  if constexpr (!Updates<Operation>) {
    if (adds_in_second_launch(device, work)) {
      AddSums<Operation> adding(device, parts, parts, operation);
      auto* const of_parts = state_of(device).scratch<typename Operation::Sum>(parts);
      gpu::launch(device, parts,
                  Reduce<Operation>{{}, plan, {device, 1, 1, 1}, operation, of_parts});
      return adding.launch(device, of_parts);
    }
  }
  gpu::launch(device, parts * plan.groups(),
              Reduce<Operation>{{}, plan, {device, parts, plan.groups(), work.items}, operation});
}

/// Finishes a reduction with one item, of which a product has summed each tile. It may overwrite
/// those sums.
template <class Operation>
void add_tiles(const OnGpu& exec, std::int64_t tiles, typename Operation::Sum* sums,
               const Operation& operation) {
  AddSums<Operation>(exec.device(), tiles, 0, operation).launch(exec.device(), sums);
}

}  // namespace windrow::vector
