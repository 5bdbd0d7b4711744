#pragma once

// A team is the lanes that work on one item, such as a row of a sparse product. On a CPU it is one
// thread, so that the code that is written for teams becomes a plain loop.

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "cpu/threads.hpp"
#include "exec/executor.hpp"

namespace windrow {

template <>
class TeamOn<Side::cpu> {
 public:
  /// It has one lane, and scratch memory to spare.
  static constexpr bool is_thread = true;

  /// Items differ too much for equal shares, so threads take a stretch of them at a time.
  struct Queue {
    std::int64_t items;
    std::int64_t stretch;
    std::atomic<std::int64_t> next = 0;
  };

  TeamOn(Queue& queue, std::byte* scratch) : queue_(queue), scratch_(scratch) {}

  static int lane() { return 0; }
  static int lanes() { return 1; }
  template <class T>
  T* scratch() const {
    return reinterpret_cast<T*>(scratch_);
  }

  /// Calls `visit(item, is_real)` for the team's items. On a GPU, teams keep in step with their
  /// neighbours, and so also visit items that are not real.
  template <class Visit>
  void for_each_item(const Visit& visit) const {
    for (std::int64_t item = 0; (item = queue_.next.fetch_add(queue_.stretch)) < queue_.items;) {
      for (const std::int64_t end = smaller(item + queue_.stretch, queue_.items); item < end;
           ++item)
        visit(item, true);
    }
  }

  // All lanes of all teams must make these calls alike.

  /// Whether it holds in any lane that is in step with this one. Loops that `sync` end by it.
  static bool any(bool holds) { return holds; }
  /// After it, a lane sees what the team has stored.
  static void sync() {}
  /// For distinct keys.
  static void sort(const std::int32_t* keys, int count, std::int32_t* sorted) {
    // Counting the smaller keys has no branch to mispredict.
    constexpr int most_counted = 96;
    if (count > most_counted) return std::sort(sorted, std::copy_n(keys, count, sorted));
    for (int i = 0; i < count; ++i) {
      int rank = 0;
      for (int j = 0; j < count; ++j) rank += keys[j] < keys[i] ? 1 : 0;
      sorted[rank] = keys[i];
    }
  }

 private:
  Queue& queue_;
  std::byte* scratch_;
};

template <>
template <class Body>
void OnCpu::run_teams(const TeamWork& work, const Body& body) const {
  if (work.items == 0) return;
  const int threads = cpu::threads_for(device_, work.items * work.cost);
  Team::Queue queue{work.items, divide_up(work.items, 16 * threads)};
  constexpr int line = 128;
  const std::int64_t stride = divide_up(work.scratch_bytes, line) * line;
  Arena::Scope scope = temporaries();
  std::byte* const scratch = stride > 0 ? scope.take<std::byte>(threads * stride) : nullptr;
  cpu::run_team(threads, [&](cpu::Worker worker) {
    const Body own = body;
    own(Team(queue, scratch + worker.index * stride));
  });
}

}  // namespace windrow
