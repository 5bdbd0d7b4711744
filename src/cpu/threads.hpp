#pragma once

#include <algorithm>
#include <cstdint>

#include "core/device_state.hpp"
#include "core/portable.hpp"

#ifdef _OPENMP
#include <omp.h>
#endif

namespace windrow::cpu {

/// A half-open range of items.
struct Range {
  std::int64_t begin;
  std::int64_t end;
};

/// One thread of a team.
struct Worker {
  int index;
  int count;

  /// This worker's equal share of `items`.
  Range share(std::int64_t items) const { return {cut(items, index), cut(items, index + 1)}; }

  /// Its share when item i costs offsets[i + 1] - offsets[i] + `overhead`.
  template <class Offsets>
  Range share(std::int64_t items, const Offsets& offsets, std::int64_t overhead) const {
    if (count == 1 || items == 0) return share(items);
    const auto cost_before = [&](std::int64_t i) { return offsets[i] - offsets[0] + overhead * i; };
    const auto first_item = [&](int worker) {
      const std::int64_t cost = cut(cost_before(items), worker);
      return partition_point(items, [&](std::int64_t i) { return cost_before(i) < cost; });
    };
    return {first_item(index), index + 1 == count ? items : first_item(index + 1)};
  }

  /// Waits for the whole team.
  void barrier() const {
#ifdef _OPENMP
    // A lone worker may be inside a parallel region of the caller's, whose barrier this is not.
    if (count > 1) {
#pragma omp barrier
    }
#endif
  }

 private:
  std::int64_t cut(std::int64_t total, int worker) const {
    return total / count * worker + total % count * worker / count;
  }
};

/// A few microseconds of work, which is about what waking a thread costs.
inline constexpr std::int64_t default_grain = 4096;

/// As many of the Device's threads as `work`, counted in entries, keeps busy.
inline int threads_for(const Device& device, std::int64_t work) {
  const std::int64_t grain = state_of(device).tuning.grain.value_or(default_grain);
  return static_cast<int>(std::clamp<std::int64_t>(work / grain, 1, device.threads()));
}

/// Runs `job(worker)`, which must not throw, on a team of at most `threads`.
template <class Job>
void run_team([[maybe_unused]] int threads, const Job& job) {
#ifdef _OPENMP
  if (threads > 1) {
#pragma omp parallel num_threads(threads)
    job(Worker{omp_get_thread_num(), omp_get_num_threads()});
    return;
  }
#endif
  job(Worker{0, 1});
}

inline int default_threads() {
#ifdef _OPENMP
  return omp_get_max_threads();
#else
  return 1;
#endif
}

}  // namespace windrow::cpu
