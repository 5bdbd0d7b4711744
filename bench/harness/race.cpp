#include "harness/race.hpp"

#include <algorithm>

namespace windrow::bench {
namespace {

/// Times them in turn for several rounds, so that a drift in the machine's speed falls on all
/// alike. Returns each one's median.
std::vector<double> time_in_turn(const Run& run, const std::vector<Contender>& contenders,
                                 decltype(Field::time) time) {
  // A GPU is steady; a CPU is shared with whatever else runs.
  const int round_count = run.quick ? 1 : run.device.kind() == DeviceKind::cpu ? 7 : 3;
  std::vector<std::vector<double>> rounds(contenders.size());
  for (int round = 0; round < round_count; ++round) {
    for (std::size_t i = 0; i < contenders.size(); ++i) {
      rounds[i].push_back(time(run, contenders[i].call));
    }
  }
  std::vector<double> medians;
  for (auto& times : rounds) {
    std::sort(times.begin(), times.end());
    medians.push_back(times[round_count / 2]);
  }
  return medians;
}

}  // namespace

std::vector<Result> race(const Run& run, const Result& blank, const Field& field,
                         const std::function<void(const Contender&)>& check) {
  std::vector<Contender> all = field.ours;
  all.insert(all.end(), field.peers.begin(), field.peers.end());
  for (const Contender& contender : all) check(contender);
  all.insert(all.end(), field.extras.begin(), field.extras.end());
  const std::vector<double> times = time_in_turn(run, all, field.time);

  Result common = blank;
  std::size_t next = field.ours.size();
  for (const Contender& peer : field.peers) common.peers_us[peer.name] = times[next++];
  for (const Contender& extra : field.extras) common.extras[extra.name] = times[next++];
  std::vector<Result> results(field.ours.size(), common);
  for (std::size_t i = 0; i < results.size(); ++i) {
    results[i].tuning = run.tunings[i];
    results[i].ours_us = times[i];
  }
  return results;
}

}  // namespace windrow::bench
