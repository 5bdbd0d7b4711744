#pragma once

// The one way to reach a device. Code that must run on every device is a template over an Executor.
// Its header only declares it. Its source file includes exec/here.hpp and instantiates it for
// `Here`, and src/CMakeLists.txt has that file compiled once for each device. Callers `dispatch`.

#include <cstdint>
#include <type_traits>

#include "device/device_state.hpp"
#include "device/indices.hpp"
#include "exec/arena.hpp"
#include "windrow/array.hpp"

namespace windrow {

enum class Side { cpu, gpu };

/// Lanes that work on one item at a time. exec/cpu_team.hpp says what they can do.
template <Side side>
class TeamOn;

struct TeamWork {
  std::int64_t items;
  /// So many lanes would have work on a usual item.
  std::int64_t width;
  std::int64_t cost;  ///< Of an item, as for `for_each`.
  /// For each team. A GPU's may have 4 KB, or any amount if the body says `needs_much_scratch`.
  std::int64_t scratch_bytes = 0;
};

/// A Device whose kind the compiler knows, with the primitives that set-up code is written in.
/// exec/cpu_executor.hpp and exec/gpu_executor.hpp define them.
template <Side side>
class ExecutorFor {
 public:
  using Team = TeamOn<side>;

  explicit ExecutorFor(const Device& device) : device_(device), arena_(device) {}

  const Device& device() const { return device_; }
  /// For temporaries, whose memory the Executor keeps for the next until it ends.
  Arena::Scope temporaries() const { return Arena::Scope(arena_); }

  /// Calls `body(i)` for each i in [0, count), in any order. `cost` is roughly the entries of a
  /// matrix that take as long as one call. A CPU chooses its number of threads by it.
  template <class Body>
  void for_each(std::int64_t count, const Body& body, std::int64_t cost = 1) const;

  /// Calls `body(group, lane)` for groups whose sizes `offsets` gives, or that are alike if it is
  /// null. A CPU's threads divide the groups as a product does, so each page is first touched by
  /// the thread that will read it.
  template <class Body>
  void for_each_lane(std::int64_t groups, int lanes, const std::int64_t* offsets,
                     const Body& body) const;

  /// For each such group, what `visit(group, lane, summary)` gathers over its lanes. They may be
  /// divided among several summaries, which start empty and `merge` in any order.
  template <class Summary, class Visit>
  Array<Summary> summarise(std::int64_t groups, int lanes, const std::int64_t* offsets,
                           const Visit& visit) const;

  /// Calls `body(team)` in each lane of some teams, which share the items.
  template <class Body>
  void run_teams(const TeamWork& work, const Body& body) const;

  /// How often each number below `bins` is among the first `count` keys.
  Array<std::uint32_t> histogram(Indices keys, std::int64_t count, std::int64_t bins) const;

  /// The sum of `term(i)`, none of which is negative.
  template <class Term>
  std::int64_t sum(std::int64_t count, const Term& term, std::int64_t cost = 1) const {
    return reduce<false>(count, term, cost);
  }

  /// The largest `term(i)`, or 0.
  template <class Term>
  std::int64_t maximum(std::int64_t count, const Term& term, std::int64_t cost = 1) const {
    return reduce<true>(count, term, cost);
  }

  /// Replaces each element by the sum of those before it.
  void exclusive_scan(Array<std::int64_t>& values) const;

  /// Sorts stably by the low `bits` bits of the keys, and moves the payload along.
  void sort_by_key(Array<std::uint64_t>& keys, Array<std::int64_t>& payload, int bits) const;

  /// For each window of keys, their positions in it, sorted stably by falling key.
  Array<std::uint16_t> sort_in_windows(const Array<std::uint16_t>& keys, int largest_key,
                                       int window) const;

 private:
  template <bool take_maximum, class Term>
  std::int64_t reduce(std::int64_t count, const Term& term, std::int64_t cost) const;

  const Device& device_;
  mutable Arena arena_;
};

using OnCpu = ExecutorFor<Side::cpu>;
using OnGpu = ExecutorFor<Side::gpu>;

template <class Executor>
inline constexpr bool is_cpu = std::is_same_v<Executor, OnCpu>;

#if WINDROW_CPU_KERNELS
/// Only host sources dispatch. These are compiled without knowing whether there is a GPU.
template <class Job>
void dispatch(const Device& device, const Job& job) = delete;
#else
/// Returns `job(executor)`. A build without a GPU never names the GPU's functions.
template <class Job>
decltype(auto) dispatch(const Device& device, const Job& job) {
#if WINDROW_GPU
  if (state_of(device).is_gpu()) return job(OnGpu(device));
#endif
  return job(OnCpu(device));
}
#endif

}  // namespace windrow
