#include "cpu/team.hpp"

#ifndef _OPENMP

namespace windrow::cpu {

void run_on_team(const SharedJob& job) noexcept {
  for (int index = 0; index < job.count; ++index) job.run_share(job.context, index, job.count);
}

int default_threads() { return 1; }

}  // namespace windrow::cpu

#else

#include <omp.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <memory>
#include <new>
#include <vector>

#include "cpu/helper.hpp"
#include "cpu/openmp_standin.hpp"

namespace windrow::cpu {
namespace {

/// The processors on which OpenMP would put thread `index` of a team, if OMP_PROC_BIND is set.
/// OpenMP has then pinned the calling thread, and a new thread would inherit that one place.
std::vector<int> processors_for(int index) {
  const int places = omp_get_num_places();
  if (omp_get_proc_bind() == omp_proc_bind_false || places == 0) return {};
  const bool spreads = omp_get_proc_bind() == omp_proc_bind_spread;
  const int step = spreads ? std::max(places / omp_get_max_threads(), 1) : 1;
  const int place = (std::max(omp_get_place_num(), 0) + index * step) % places;
  std::vector<int> processors(omp_get_place_num_procs(place));
  omp_get_place_proc_ids(place, processors.data());
  return processors;
}

/// The helpers of one calling thread at a time. Teams and helpers last as long as the process, so
/// exit handlers may still use them.
class Team {
 public:
  /// Returns null if all are busy and there is no memory for another.
  static Team* take() {
    for (Team* team = newest; team != nullptr; team = team->older_) {
      if (!team->is_taken_.exchange(true, std::memory_order_acquire)) return team;
    }
    auto* const team = new (std::nothrow) Team;
    while (team != nullptr && !newest.compare_exchange_weak(team->older_, team)) {
    }
    return team;
  }

  void give_back() { is_taken_.store(false, std::memory_order_release); }

  /// The child of a fork has none of their threads, and starts its own. OpenMP would wait for
  /// the threads that it had.
  static void forget_all() {
    newest = nullptr;
    is_forked = true;
  }

  void run(const SharedJob& job) {
    if (!is_forked && stand_in.takes(job)) return stand_in.run(job);
    const int helped = hire(job.count - 1);
    for (int i = 0; i < helped; ++i) helpers_[i]->offer(job, i + 1);
    std::atomic_thread_fence(std::memory_order_seq_cst);
    for (int i = 0; i < helped; ++i) helpers_[i]->wake_if_asleep();

    job.run_share(job.context, 0, job.count);
    int taken_back = 0;
    for (int index = job.count - 1; index > 0; --index) {
      if (index <= helped && !helpers_[index - 1]->take_back()) continue;
      job.run_share(job.context, index, job.count);
      ++taken_back;
    }
    for (int i = 0; i < helped; ++i) helpers_[i]->wait_until_done();
    // With several teams, it is their callers that keep the cores busy.
    if (!is_forked && helped == job.count - 1 && older_ == nullptr && newest == this)
      stand_in.note(job, 2 * taken_back <= helped);
  }

 private:
  /// Returns how many of the `wanted` helpers there are.
  int hire(int wanted) noexcept {
    try {
      while (std::ssize(helpers_) < wanted && Clock::now() >= next_try_) {
        helpers_.reserve(wanted);
        helpers_.push_back(Helper::start(processors_for(static_cast<int>(helpers_.size()) + 1)));
      }
    } catch (const std::exception&) {
      next_try_ = Clock::now() + std::chrono::seconds(1);  // Asking costs more than a small job.
    }
    return std::min(wanted, static_cast<int>(helpers_.size()));
  }

  static inline std::atomic<Team*> newest = nullptr;
  static inline bool is_forked = false;
  /// OpenMP keeps other threads for each caller.
  static inline thread_local OpenMpStandIn stand_in;

  Team* older_ = nullptr;
  std::atomic<bool> is_taken_ = true;
  std::vector<Helper*> helpers_;
  Clock::time_point next_try_;
};

const bool watches_for_forks = pthread_atfork(nullptr, nullptr, Team::forget_all) == 0;

/// Then the threads of the caller's own parallel region fill the cores.
bool is_nested() { return omp_get_active_level() >= omp_get_max_active_levels(); }

}  // namespace

void run_on_team(const SharedJob& job) noexcept {
  if (Team* const team = watches_for_forks && !is_nested() ? Team::take() : nullptr) {
    team->run(job);
    return team->give_back();
  }
  for (int index = 0; index < job.count; ++index) job.run_share(job.context, index, job.count);
}

int default_threads() { return omp_get_max_threads(); }

}  // namespace windrow::cpu

#endif
