#pragma once

#include <cstdint>

#include "core/pairwise.hpp"
#include "cpu/compiled_for.hpp"
#include "cpu/threads.hpp"
#include "vector/cpu/accumulators.hpp"
#include "vector/passes.hpp"

namespace windrow::vector {

inline std::int64_t elements_moved(const Work& work) {
  return work.length * work.items * work.vectors_per_item;
}

inline int threads_for(const Device& device, const Work& work) {
  constexpr int elements_per_entry = 4;  // An entry of a matrix costs as much.
  return cpu::threads_for(device, elements_moved(work) / elements_per_entry);
}

inline bool outgrows_caches(const Device& device, const Work& work) {
  constexpr int default_cached = 4 << 20;
  return elements_moved(work) > state_of(device).tuning.cached.value_or(default_cached);
}

/// The elements of a CpuTile in a map.
inline constexpr int map_step = 32;

/// A core reads eight vectors side by side at half the speed of four, so an operation that
/// `takes_many` stays with each for longer.
inline constexpr int most_streams = 4;
inline constexpr int long_map_step = 256;

template <class Operation>
void map(const OnCpu& exec, const Work& work, const Operation& operation) {
  const Device& device = exec.device();
  if (is_skipped(operation)) return;
  const cpu::Isa isa = cpu::isa_of(device);
  // Streaming to 8 outputs at once is faster than the cache on Zen 4, and slower on Zen 3.
  const int most_streamed = isa == cpu::Isa::avx512 ? 8 : 4;
  const bool is_large = outgrows_caches(device, work);
  const Traffic traffic{
      is_large, is_large && !work.in_place && !work.chained && work.together <= most_streamed};
  const int together = work.chained ? work.items : work.together;
  const bool has_many_streams = is_large && together * work.vectors_per_item > most_streams + 1;
  cpu::run_team(threads_for(device, work), [&](cpu::Worker worker) {
    const cpu::Range steps = worker.share(divide_up(work.length, map_step));
    const std::int64_t end = smaller(steps.end * map_step, work.length);
    cpu::run_compiled_for(isa, [&] {
      for (int first = 0; first < work.items; first += together) {
        const auto visit = [&](const auto& tile, std::int64_t /*at*/) WINDROW_FLATTENED {
          operation(tile, Items{first, first + together});
        };
        std::int64_t at = steps.begin * map_step;
        if constexpr (requires { Operation::takes_many; }) {
          for (; has_many_streams && at + long_map_step <= end; at += long_map_step)
            visit(CpuTile<long_map_step>(at, traffic), at);
        }
        for_each_step<map_step>(at, end, traffic, visit);
      }
    });
    if (traffic.streams_outputs) cpu::finish_streaming();
  });
}

/// A thread sums a part of so many elements at a time, for so many items.
inline constexpr int tiles_per_part = 32;
inline constexpr int part_length = tiles_per_part * tile_length;
inline constexpr int items_per_pass = 16;

/// Leaves each item's sum over elements [first, end) in `sums`, `stride` apart.
template <class Operation, class Sum>
WINDROW_FLATTENED void sum_part(const Operation& operation, std::int64_t first, std::int64_t end,
                                Traffic traffic, Items items, Sum* sums, std::int64_t stride) {
  const int count = items.end - items.begin;
  Accumulators<Sum> running[items_per_pass];
  Sum of_tile[items_per_pass][tiles_per_part];
  int tiles = 0;
  for (; first < end; first += tile_length, ++tiles) {
    for (int i = 0; i < count; ++i) running[i].clear(operation.none());
    for_each_step<reduce_step>(first, smaller(first + tile_length, end), traffic,
                               [&](const auto& tile, std::int64_t at) WINDROW_FLATTENED {
                                 if constexpr (Updates<Operation>) {
                                   if (items.begin == 0) operation.update(tile);
                                 }
                                 operation(tile, items,
                                           [&](int item, const auto& step) WINDROW_FLATTENED {
                                             running[item - items.begin].add(tile, at, step);
                                           });
                               });
    for (int i = 0; i < count; ++i) of_tile[i][tiles] = running[i].total();
  }
  for (int i = 0; i < count; ++i)
    sums[(items.begin + i) * stride] = add_pairwise(of_tile[i], tiles);
}

template <class Operation>
void reduce(const OnCpu& exec, const Work& work, const Operation& operation) {
  const Device& device = exec.device();
  if (is_skipped(operation)) return;
  using Sum = typename Operation::Sum;
  const std::int64_t parts = divide_up(work.length, part_length);
  const bool is_large = outgrows_caches(device, work);
  // An update reads the vectors of all items anyway.
  const bool limits_streams = is_large && work.items > 1 && !Updates<Operation>;
  const Traffic traffic{.prefetches = is_large && !limits_streams};
  const int per_pass = limits_streams ? most_streams / 2 : items_per_pass;
  const int together = work.together > 1 ? work.together : per_pass;
  Sum* const sums = state_of(device).scratch<Sum>(parts * work.items);
  const cpu::Isa isa = cpu::isa_of(device);
  cpu::run_team(parts > 1 ? threads_for(device, work) : 1, [&](cpu::Worker worker) {
    const cpu::Range own = worker.share(parts);
    cpu::run_compiled_for(isa, [&] {
      for (int group = 0; group < work.items; group += together) {
        const int group_end = smaller(group + together, work.items);
        for (std::int64_t part = own.begin; part < own.end; ++part) {
          const std::int64_t end = smaller((part + 1) * part_length, work.length);
          for (int first = group; first < group_end; first += per_pass) {
            const Items items{first, smaller(first + per_pass, group_end)};
            sum_part(operation, part * part_length, end, traffic, items, sums + part, parts);
          }
        }
      }
    });
  });
  for (int item = 0; item < work.items; ++item) {
    operation.finish(item, parts > 0 ? add_pairwise(sums + item * parts, parts) : operation.none());
  }
}

/// Finishes a reduction with one item, of which a product has summed each tile. It may overwrite
/// those sums.
template <class Operation>
void add_tiles(const OnCpu& /*exec*/, std::int64_t tiles, typename Operation::Sum* sums,
               const Operation& operation) {
  if (!is_skipped(operation)) operation.finish(0, add_pairwise(sums, tiles));
}

}  // namespace windrow::vector
