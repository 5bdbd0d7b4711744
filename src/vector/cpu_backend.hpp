#pragma once

#include <cstdint>

#include "core/pairwise.hpp"
#include "cpu/compiled_for.hpp"
#include "cpu/threads.hpp"
#include "vector/backend.hpp"
#include "vector/cpu_tile.hpp"

namespace windrow::vector {

/// How threads share an operation.
struct CpuPlan {
  CpuPlan(const Device& device, const Work& work) : isa(cpu::isa_of(device)) {
    // An element costs a fraction of what an entry of a matrix does.
    constexpr int elements_per_entry = 4;
    constexpr int default_cached = 4 << 20;
    const std::int64_t elements = work.length * work.items * work.vectors_per_item;
    tiles = divide_up(work.length, tile_length);
    threads = cpu::threads_for(device, elements / elements_per_entry);
    uncached = elements > device.state().tuning.cached.value_or(default_cached);
  }

  cpu::Isa isa;
  std::int64_t tiles;
  int threads;
  bool uncached;
};

template <class Operation>
void OnCpu::map(const Device& device, const Work& work, const Operation& operation) {
  const CpuPlan plan(device, work);
  const bool streamed = plan.uncached && !work.in_place && !work.chained;
  const int together = work.chained ? work.items : work.together;
  cpu::run_team(plan.threads, [&](cpu::Worker worker) {
    const cpu::Range tiles = worker.share(plan.tiles);
    cpu::run_compiled_for(plan.isa, [&] {
      for (int first = 0; first < work.items; first += together) {
        for (std::int64_t tile = tiles.begin; tile < tiles.end; ++tile) {
          operation(CpuTile(tile, work.length, plan.uncached, streamed), {first, first + together});
        }
      }
    });
    if (streamed) cpu::finish_streaming();
  });
}

/// A thread sums a part of so many tiles at a time, for so many items.
inline constexpr int tiles_per_part = 16;
inline constexpr int items_per_pass = 32;

/// Leaves each item's sum over one part in `sums`, `stride` apart.
template <class Operation, class Sum>
WINDROW_INLINE void sum_part(const Operation& operation, const Work& work, const CpuPlan& plan,
                             std::int64_t part, Items items, Sum* sums, std::int64_t stride) {
  Sum of_tile[items_per_pass][tiles_per_part];
  const std::int64_t first = part * tiles_per_part;
  const auto count = static_cast<int>(smaller<std::int64_t>(plan.tiles - first, tiles_per_part));
  for (int i = 0; i < count; ++i) {
    operation(CpuTile(first + i, work.length, plan.uncached), items,
              [&](int item, Sum sum) { of_tile[item - items.begin][i] = sum; });
  }
  for (int item = items.begin; item < items.end; ++item) {
    sums[item * stride] = add_pairwise(of_tile[item - items.begin], count);
  }
}

template <class Operation>
void OnCpu::reduce(const Device& device, const Work& work, const Operation& operation) {
  using Sum = typename Operation::Sum;
  const CpuPlan plan(device, work);
  const std::int64_t parts = divide_up(plan.tiles, tiles_per_part);
  Sum* const sums = device.state().scratch<Sum>(parts * work.items);
  const int together = smaller(work.together, items_per_pass);
  cpu::run_team(parts > 1 ? plan.threads : 1, [&](cpu::Worker worker) {
    const cpu::Range own = worker.share(parts);
    cpu::run_compiled_for(plan.isa, [&] {
      for (int group = 0; group < work.items; group += work.together) {
        const int end = group + work.together;
        for (std::int64_t part = own.begin; part < own.end; ++part) {
          for (int first = group; first < end; first += together) {
            const Items items{first, smaller(first + together, end)};
            sum_part(operation, work, plan, part, items, sums + part, parts);
          }
        }
      }
    });
  });
  for (int item = 0; item < work.items; ++item) {
    operation.finish(item, parts > 0 ? add_pairwise(sums + item * parts, parts) : operation.none());
  }
}

}  // namespace windrow::vector
