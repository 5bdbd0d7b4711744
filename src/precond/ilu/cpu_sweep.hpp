#pragma once

// A *sweep* visits rows so that each comes after those that it needs. The lanes that work on a row
// are its *crew*. On a CPU that is one thread, and the threads share each level that is wide
// enough.

#include <cstdint>

#include "core/scalars.hpp"
#include "cpu/threads.hpp"
#include "exec/executor.hpp"
#include "precond/ilu/setup.hpp"

namespace windrow::factor {

struct CpuCrew {
  std::int64_t position;
  /// On a GPU, crews keep in step with their neighbours, and so some have no row.
  static constexpr bool is_real = true;
  static constexpr int copy = 0;

  // These four are as for a team.
  static int lane() { return 0; }
  static int lanes() { return 1; }
  static bool any(bool holds) { return holds; }
  static void sync() {}

  /// Rows hand each other numbers through these two, in memory that `mark_unwritten` has prepared.
  template <class N>
  static void publish(N* place, N value) {
    *place = value;
  }
  template <class N>
  static N await(const N* place) {
    return *place;
  }

  /// The sum of values[i] × x[columns[i]], in the order of `lane_bits_for`. The first lane gets it.
  template <class N, class X>
  WINDROW_INLINE static X dot(const N* values, const std::int32_t* columns, int length,
                              const X* x) {
    if (length <= 4) return dot_in<1>(values, columns, length, x);
    if (length <= 8) return dot_in<2>(values, columns, length, x);
    if (length <= 16) return dot_in<4>(values, columns, length, x);
    if (length <= 32) return dot_in<8>(values, columns, length, x);
    return length <= 64 ? dot_in<16>(values, columns, length, x)
                        : dot_in<32>(values, columns, length, x);
  }

 private:
  template <int count, class N, class X>
  WINDROW_INLINE static X dot_in(const N* values, const std::int32_t* columns, int length,
                                 const X* x) {
    X sums[count]{};
    int first = 0;
    for (; first + count <= length; first += count) {
      for (int i = 0; i < count; ++i) sums[i] = sums[i] + values[first + i] * x[columns[first + i]];
    }
    for (int i = 0; i < count - 1 && first + i < length; ++i)
      sums[i] = sums[i] + values[first + i] * x[columns[first + i]];
    for (int half = count / 2; half > 0; half /= 2) {
      for (int i = 0; i < half; ++i) sums[i] = sums[i] + sums[i + half];
    }
    return sums[0];
  }
};

/// For what a sweep will publish, and for its `ticket`. It writes whole aligned chunks of 16 bytes.
inline void mark_unwritten(const OnCpu& /*exec*/, void* /*words*/, std::int64_t /*bytes*/) {}

/// If a usual level has too little work to share, one thread does better to go through memory in
/// order. It then takes the rows as they come, with their own numbers as positions, and returns
/// true.
template <class Body>
bool sweep_alone(const OnCpu& exec, const Schedule& schedule, std::int64_t cost, const Body& body) {
  if (cpu::threads_for(exec.device(), schedule.order.size() / schedule.levels * cost) > 1)
    return false;
  for (std::int64_t row = 0; row < schedule.order.size(); ++row) body(CpuCrew{row});
  return true;
}

/// Calls `body(crew)` for each position. `cost` is as for `for_each`. The body says whether it
/// `waits_in_turn` for the rows that it needs, or for all at once. A GPU can run several copies
/// of a sweep together, and tells each crew its `copy`.
template <class Body>
void sweep(const OnCpu& exec, const Schedule& schedule, std::int64_t cost, void* /*ticket*/,
           const Body& body, int /*copies*/ = 1) {
  const auto run = [&](std::int64_t begin, std::int64_t end) {
    Body own = body;
    for (std::int64_t position = begin; position < end; ++position) own(CpuCrew{position});
  };
  const auto threads_for = [&](std::int64_t rows) {
    return cpu::threads_for(exec.device(), rows * cost);
  };
  const std::int64_t count = schedule.order.size();
  const std::int64_t least_shared =
      partition_point(count + 1, [&](std::int64_t rows) { return threads_for(rows) == 1; });

  std::int64_t done = 0;
  for (std::int64_t level = 0; level < schedule.levels; ++level) {
    const std::int64_t first = schedule.firsts.data()[level];
    const std::int64_t rows = schedule.firsts.data()[level + 1] - first;
    if (rows < least_shared) continue;
    if (done < first) run(done, first);
    cpu::run_team(threads_for(rows), [&](cpu::Worker worker) {
      const auto [begin, end] = worker.share(rows);
      run(first + begin, first + end);
    });
    done = first + rows;
  }
  run(done, count);
}

/// The rows of a batch, if they have one lane each. A CPU's batches are whole levels.
inline int rows_in_batch(const OnCpu& /*exec*/) { return 0; }

inline void assign_levels(const OnCpu& /*exec*/, const Half& half, std::int32_t* levels) {
  for (std::int64_t i = 0; i < half.blocks.rows; ++i) {
    const std::int64_t node = half.is_upper ? half.blocks.rows - 1 - i : i;
    std::int32_t level = 0;
    for (int k = 0, length = half.length(node); k < length; ++k)
      level = larger(level, levels[half.blocks.columns[half.entry(node, k)]] + 1);
    levels[node] = level;
  }
}

}  // namespace windrow::factor
