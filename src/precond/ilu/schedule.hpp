#pragma once

// Puts rows in an order in which a sweep can take many at once.

#include <bit>
#include <cstdint>

#include "exec/compact.hpp"
#include "precond/ilu/sweep.hpp"

namespace windrow::factor {

template <class Executor>
Levels find_levels(const Executor& exec, const Half& half) {
  Levels found{{exec.device(), half.blocks.rows, uninitialized}};
  std::int32_t* const levels = found.of_node.data();
  assign_levels(exec, half, levels);
  found.count = exec.maximum(half.blocks.rows,
                             [=] WINDROW_LAMBDA(std::int64_t node) { return levels[node] + 1; });
  return found;
}

template <class Executor>
void reverse_levels(const Executor& exec, Levels& levels) {
  exec.for_each(
      levels.of_node.size(),
      [level = levels.of_node.data(),
       last = static_cast<std::int32_t>(levels.count - 1)] WINDROW_LAMBDA(std::int64_t node) {
        level[node] = last - level[node];
      });
}

template <class Executor>
Schedule make_schedule(const Executor& exec, const Half& half, const Levels& levels,
                       bool of_nodes) {
  constexpr int level_shift = 3;
  constexpr int lane_mask = (1 << level_shift) - 1;
  const Device& device = exec.device();
  const int in_node = of_nodes ? 1 : half.block_size;
  const std::int64_t count = half.blocks.rows * in_node;
  Array<std::uint64_t> keys(device, count, uninitialized);
  Array<std::int64_t> rows(device, count, uninitialized);
  exec.for_each(count, [=, level = levels.of_node.data(), key = keys.data(),
                        out = rows.data()] WINDROW_LAMBDA(std::int64_t row) {
    const std::int32_t node = static_cast<std::int32_t>(row) / in_node;
    const std::int64_t terms =
        std::int64_t{half.length(node)} * (half.block_size * half.block_size / in_node);
    key[row] = static_cast<std::uint64_t>(level[node]) << level_shift | lane_bits_for(terms);
    out[row] = row;
  });
  exec.sort_by_key(
      keys, rows,
      level_shift + static_cast<int>(std::bit_width(static_cast<std::uint64_t>(levels.count))));

  const std::uint64_t* const key = keys.data();
  const int most_rows = rows_in_batch(exec);
  Schedule schedule{{device, count, uninitialized}, {}, {}, levels.count};
  exec.for_each(count, [row = rows.data(), order = schedule.order.data()] WINDROW_LAMBDA(
                           std::int64_t i) { order[i] = static_cast<std::int32_t>(row[i]); });
  schedule.firsts = compact<std::int32_t>(exec, count + 1, [=] WINDROW_LAMBDA(std::int64_t i) {
    if (i == 0 || i == count) return true;
    if (most_rows == 0) return key[i] >> level_shift != key[i - 1] >> level_shift;
    return key[i] != key[i - 1] || (i & ((most_rows >> (key[i] & lane_mask)) - 1)) == 0;
  });
  if (most_rows == 0) return schedule;
  schedule.lane_bits = {device, schedule.firsts.size() - 1, uninitialized};
  exec.for_each(
      schedule.lane_bits.size(),
      [=, firsts = schedule.firsts.data(), out = schedule.lane_bits.data()] WINDROW_LAMBDA(
          std::int64_t batch) { out[batch] = key[firsts[batch]] & lane_mask; });
  return schedule;
}

}  // namespace windrow::factor
