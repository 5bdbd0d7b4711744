#pragma once

// A *crew* takes a few systems through a whole job, in a *room* of memory of its own. Its *workers*
// share the rows, and each worker has the systems in its *lanes*. On a CPU, a crew is one thread.

#include <type_traits>

#include "cpu/compiled_for.hpp"
#include "cpu/threads.hpp"
#include "krylov/batched/systems.hpp"
#include "vector/cpu/tile.hpp"

/// What is built on crews differs between the devices, and so has a namespace for each.
#define WINDROW_CREWS on_cpu

namespace windrow::batch::on_cpu {

template <class N>
struct Crew {
  static constexpr int lanes = group_size;
  /// From one element of a vector to the next.
  using Stride = std::integral_constant<int, group_size>;
  static constexpr Stride stride{};

  std::int64_t first_system;
  N* room;

  static int worker() { return 0; }
  static int workers() { return 1; }
  /// After it, each worker sees what the others have stored.
  static void sync() {}
  /// Whether it holds for any of the crew's threads. All workers have the same answer.
  static bool any(bool holds) { return holds; }

  template <class Body>
  WINDROW_INLINE static void in_lanes(const Body& body) {
    // That keeps the loop until it is vectorised, and then lets both halves stay in registers.
    WINDROW_ELEMENTWISE
#pragma GCC unroll 2
    for (int lane = 0; lane < lanes; ++lane) body(lane);
  }
};

/// Calls `job(crew)` for all systems. Each needs so many numbers of `room`, and has about so much
/// work that its workers can share at a time.
template <class N, class Job>
void run_crews(const OnCpu& exec, const Systems<N>& A, std::int64_t room, std::int64_t /*width*/,
               const Job& job) {
  const Device& device = exec.device();
  const std::int64_t groups = divide_up(A.count, group_size);
  const auto threads = static_cast<int>(smaller<std::int64_t>(
      cpu::threads_for(device, A.count * (A.entries + room)), larger<std::int64_t>(groups, 1)));
  // Whole pages, since a core prefetches as far as that.
  const std::int64_t each = divide_up(room * group_size, 1024) * 1024;
  N* const rooms = state_of(device).scratch<N>(threads * each);
  cpu::run_team(threads, [&](cpu::Worker worker) {
    cpu::run_compiled_for<false>(cpu::isa_of(device), [&] {
      const Job own = job;
      const cpu::Range share = worker.share(groups);
      for (std::int64_t group = share.begin; group < share.end; ++group)
        own(Crew<N>{group * group_size, rooms + worker.index * each});
    });
  });
}

template <class Holds>
std::int64_t count_where(const OnCpu& exec, std::int64_t count, const Holds& holds,
                         std::int64_t* /*room*/) {
  return exec.sum(count, holds);
}

}  // namespace windrow::batch::on_cpu
