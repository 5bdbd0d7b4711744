#pragma once

#include <algorithm>
#include <cstdint>

#include "core/portable.hpp"
#include "cpu/team.hpp"
#include "device/device_state.hpp"

namespace windrow::cpu {

/// A half-open range of items.
struct Range {
  std::int64_t begin;
  std::int64_t end;
};

/// Whichever thread does share `index` of a job that is cut into `count`.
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

/// Runs `job(worker)`, which must not throw, for each of `threads` workers. One thread may do the
/// shares of several, so none may wait for another: work in phases is one call for each phase.
template <class Job>
void run_team(int threads, const Job& job) {
  const auto run_share = [](const void* context, int index, int count) {
    (*static_cast<const Job*>(context))(Worker{index, count});
  };
  if (threads > 1) return run_on_team({run_share, &job, threads});
  job(Worker{0, 1});
}

}  // namespace windrow::cpu
