#pragma once

// Between the parallel regions of a program that uses OpenMP itself, its threads spin and keep the
// cores from a team's helpers. They can then stand in for the helpers, as long as they come at
// once.

#include <omp.h>

#include <algorithm>
#include <ctime>
#include <thread>
#include <vector>

#include "cpu/helper.hpp"

namespace windrow::cpu {

class OpenMpStandIn {
 public:
  bool takes(const SharedJob& job) const { return job.count <= threads_; }

  void run(const SharedJob& job) {
    const Clock::time_point start = Clock::now();
    bool is_late = false;
    // Always as many, since OpenMP ends the threads that a smaller region leaves idle.
#pragma omp parallel num_threads(threads_) reduction(|| : is_late)
    {
      is_late = Clock::now() - start > longest_delay;
      for (int index = omp_get_thread_num(); index < job.count; index += omp_get_num_threads())
        job.run_share(job.context, index, job.count);
    }
    if (!is_late) return;
    // They have no cores either. Each such find costs a wait, so it is made ever more seldom.
    threads_ = 0;
    const Clock::time_point now = Clock::now();
    pause_ = now - hired_at_ > pause_ ? shortest_pause : 2 * pause_;
    watch_ = {now + pause_};
  }

  /// Stands in from now on if the helpers mostly miss their shares, while other threads of this
  /// process keep the cores busy.
  void note(const SharedJob& job, bool was_helped) {
    watch_.misses += was_helped ? -1 : 1;
    if (was_helped) return;
    const Clock::time_point now = Clock::now();
    if (now < watch_.start + watch_length) return;
    const std::clock_t processor_time = std::clock();
    const double busy_cores = static_cast<double>(processor_time - watch_.processor_time) /
                              CLOCKS_PER_SEC /
                              std::chrono::duration<double>(now - watch_.start).count();
    const int threads = std::max(job.count, omp_get_max_threads());
    if (watch_.processor_time > 0 && watch_.misses > 0 && busy_cores > 0.25 + 0.75 * threads &&
        can_start(threads - 1)) {
      threads_ = threads;
      hired_at_ = now;
    }
    watch_ = {now, processor_time};
  }

 private:
  static constexpr std::chrono::milliseconds longest_delay{1};
  static constexpr std::chrono::milliseconds watch_length{20};
  static constexpr std::chrono::milliseconds shortest_pause{50};

  struct Watch {
    Clock::time_point start;
    std::clock_t processor_time = 0;
    std::int64_t misses = 0;  ///< Less the jobs that were helped with.
  };

  /// The busy threads may not be OpenMP's, and OpenMP ends the process if it is refused its own.
  static bool can_start(int count) {
    try {
      std::vector<std::jthread> started;
      while (std::ssize(started) < count) started.emplace_back([] {});
      return true;
    } catch (const std::exception&) {
      return false;
    }
  }

  int threads_ = 0;  ///< 0 while the helpers do the work.
  Watch watch_;
  Clock::time_point hired_at_;
  Clock::duration pause_ = shortest_pause;
};

}  // namespace windrow::cpu
