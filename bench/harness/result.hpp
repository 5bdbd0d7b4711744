#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>

#include "windrow/matrix.hpp"

namespace windrow::bench {

/// One row of the table. Times are in microseconds.
struct Result {
  std::string suite;
  std::string name;
  std::string type;
  std::string tuning;
  bool large = false;  ///< Several times the last-level cache.
  bool on_gpu = false;
  std::int64_t entries = 0;
  double ours_us = 0;
  double floor_us = 0;
  std::map<std::string, double> peers_us;
  std::string layout;                       ///< What Windrow chose, for people.
  std::map<std::string, double> encodings;  ///< Each one's share of the entries.
  std::string remark;                       ///< For the table alone.
  /// What else the suite measures, by its name in the JSON.
  std::map<std::string, double> extras;

  /// Whether Windrow and the peers do the same work. Set-up is only counted in their products.
  bool is_race() const { return suite != "setup"; }

  /// The fastest peer's name and time; null if there is no peer.
  const std::pair<const std::string, double>* best_peer() const {
    const auto best = std::min_element(peers_us.begin(), peers_us.end(),
                                       [](auto& a, auto& b) { return a.second < b.second; });
    return best == peers_us.end() ? nullptr : &*best;
  }
};

}  // namespace windrow::bench
