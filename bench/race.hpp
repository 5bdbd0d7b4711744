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
std::vector<double> time_in_turn(const Run& run, Resident<T>& on,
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

/// A result for each of `ours`, which go with the run's tunings, against the same peers.
template <class T>
std::vector<Result> race(const Run& run, Resident<T>& on, const Result& blank,
                         std::vector<Contender> ours, const std::vector<Contender>& peers) {
  std::vector<Result> results(ours.size(), blank);
  ours.insert(ours.end(), peers.begin(), peers.end());
  const std::vector<double> times = time_in_turn(run, on, ours);
  for (std::size_t i = 0; i < results.size(); ++i) {
    results[i].tuning = run.tunings[i];
    results[i].ours_us = times[i];
    for (std::size_t peer = 0; peer < peers.size(); ++peer) {
      results[i].peers_us[peers[peer].name] = times[results.size() + peer];
    }
  }
  return results;
}

}  // namespace windrow::bench
