#pragma once

// The teams of exec/cpu_team.hpp on a GPU, where each is a lane group or an even share of one.

#include <bit>
#include <cstddef>
#include <cstdint>

#include "exec/executor.hpp"
#include "gpu/kernel.hpp"

namespace windrow {
namespace gpu {

inline constexpr int threads_for_teams = 128;

struct TeamPlan {
  std::int64_t items;
  int lane_bits;
  std::int64_t scratch_bytes;
  std::byte* scratch;  ///< Null if it is in shared memory.
};

}  // namespace gpu

template <>
class TeamOn<Side::gpu> {
 public:
  static constexpr bool is_thread = false;

  /// `scratch` is that of its whole block.
  WINDROW_ON_GPU TeamOn(const gpu::TeamPlan& plan, std::byte* scratch)
      : items_(plan.items),
        lane_bits_(plan.lane_bits),
        scratch_(scratch + index_in_block() * plan.scratch_bytes) {}

  WINDROW_ON_GPU int lane() const { return gpu::thread_index() & (lanes() - 1); }
  WINDROW_ON_GPU int lanes() const { return 1 << lane_bits_; }
  template <class T>
  WINDROW_ON_GPU T* scratch() const {
    return reinterpret_cast<T*>(scratch_);
  }

  template <class Visit>
  WINDROW_ON_GPU void for_each_item(const Visit& visit) const {
    const std::int64_t teams = std::int64_t{gpu::block_count()} * teams_in_block();
    for (std::int64_t item = index(); item - index_in_block() < items_; item += teams)
      visit(item, item < items_);
  }

  WINDROW_ON_GPU static bool any(bool holds) { return gpu::ballot(holds) != 0; }
  WINDROW_ON_GPU static void sync() { gpu::group_barrier(); }

  /// Batcher's bitonic sort, in the form whose exchanges all point one way, so that any count will
  /// do. It overwrites the keys.
  WINDROW_ON_GPU void sort(std::int32_t* keys, int count, std::int32_t* sorted) const {
    for (int half = 1; any(half < count); half *= 2) {
      for (int apart = half; apart > 0; apart /= 2) {
        for (int pair = lane(); 2 * pair - (pair & (apart - 1)) < count; pair += lanes()) {
          const int low = 2 * pair - (pair & (apart - 1));
          const int high = apart == half ? low ^ (2 * half - 1) : low + apart;
          if (high >= count || keys[low] < keys[high]) continue;
          const std::int32_t lower = keys[high];
          keys[high] = keys[low];
          keys[low] = lower;
        }
        sync();
      }
    }
    for (int i = lane(); i < count; i += lanes()) sorted[i] = keys[i];
  }

  // Only lanes that may race need these. Each returns what was there before.

  WINDROW_ON_GPU static int add_one(int* counter) { return gpu::atomic_add(counter, 1); }
  WINDROW_ON_GPU static int replace_if(int* place, int expected, int value) {
    return gpu::atomic_replace_if(place, expected, value);
  }

 private:
  WINDROW_ON_GPU int teams_in_block() const { return gpu::threads_for_teams >> lane_bits_; }
  WINDROW_ON_GPU int index_in_block() const { return gpu::thread_index() >> lane_bits_; }
  WINDROW_ON_GPU std::int64_t index() const {
    return std::int64_t{gpu::block_index()} * teams_in_block() + index_in_block();
  }

  std::int64_t items_;
  int lane_bits_;
  std::byte* scratch_;
};

namespace gpu {

/// Only such a body may ask for more than shared memory holds.
template <class Body>
concept NeedsMuchScratch = Body::needs_much_scratch;

template <class Body>
struct RunTeams : KernelDefaults {
  using Shared = SizedAtLaunch;
  static constexpr int most_threads = threads_for_teams;

  TeamPlan plan;
  Body body;

  WINDROW_ON_GPU void operator()(std::byte* shared) const {
    // Apart, so that the compiler knows which memory each uses.
    if constexpr (NeedsMuchScratch<Body>) {
      const std::int64_t bytes = (most_threads >> plan.lane_bits) * plan.scratch_bytes;
      if (plan.scratch != nullptr)
        return body(OnGpu::Team(plan, plan.scratch + block_index() * bytes));
    }
    body(OnGpu::Team(plan, shared));
  }
};

}  // namespace gpu

template <>
template <class Body>
void OnGpu::run_teams(const TeamWork& work, const Body& body) const {
  if (work.items == 0) return;
  constexpr std::int64_t most_shared = 24 << 10;  // It leaves room for several blocks and a cache.
  constexpr std::int64_t most_scratch = 32 << 20;
  const gpu::driver::Properties& gpu = gpu::properties_of(device_);
  const std::int64_t bytes = divide_up(work.scratch_bytes, 16) * 16;

  int lanes = 1;
  const auto shared_bytes = [&] { return gpu::threads_for_teams / lanes * bytes; };
  while (lanes < gpu.lanes && (lanes < work.width || shared_bytes() > most_shared)) lanes *= 2;
  // A block for every few items would take longer to start than to run.
  const std::int64_t threads = smaller<std::int64_t>(work.items * lanes, 8 * gpu.resident_threads);
  std::int64_t blocks = divide_up(threads, gpu::threads_for_teams);

  Arena::Scope scope = temporaries();
  const bool is_shared = !gpu::NeedsMuchScratch<Body> || shared_bytes() <= gpu.most_shared_bytes;
  if (!is_shared) blocks = smaller(blocks, divide_up(most_scratch, shared_bytes()));
  const gpu::TeamPlan plan{work.items, std::countr_zero(static_cast<unsigned>(lanes)), bytes,
                           is_shared ? nullptr : scope.take<std::byte>(blocks * shared_bytes())};
  gpu::launch(device_, blocks, gpu::RunTeams<Body>{{}, plan, body}, gpu::threads_for_teams,
              is_shared ? static_cast<unsigned>(shared_bytes()) : 0);
}

}  // namespace windrow
