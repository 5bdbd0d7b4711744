#pragma once

#include <algorithm>
#include <vector>

#include "peers.hpp"
#include "run.hpp"
#include "timing.hpp"

namespace windrow::bench {

inline double microseconds(const Run& run, const std::function<void()>& call) {
  constexpr double budget_seconds = 0.02;
  return 1e6 * cli::median_seconds(run.device, call, budget_seconds);
}

/// Checks each contender, then times them in turn for several rounds, so that a drift in the
/// machine's speed falls on all alike. Returns each one's median.
template <class T>
std::vector<double> race(const Run& run, Resident<T>& on,
                         const std::vector<Contender>& contenders) {
  const Reference<T> reference(on.problem);
  const Array<T> poison(on.device, std::vector<T>(on.y.size(), T(1e30F)));
  for (const Contender& contender : contenders) {
    on.y.copy_from(poison);
    contender.multiply();
    reference.check(contender.name, on.y.to_host());
  }

  // A GPU is steady; a CPU is shared with whatever else runs.
  const int round_count = run.quick ? 1 : run.device.kind() == DeviceKind::cpu ? 7 : 3;
  std::vector<std::vector<double>> rounds(contenders.size());
  for (int round = 0; round < round_count; ++round) {
    for (std::size_t i = 0; i < contenders.size(); ++i) {
      rounds[i].push_back(microseconds(run, contenders[i].multiply));
    }
  }
  std::vector<double> medians;
  for (auto& times : rounds) {
    std::sort(times.begin(), times.end());
    medians.push_back(times[round_count / 2]);
  }
  return medians;
}

}  // namespace windrow::bench
