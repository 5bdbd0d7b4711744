#include "harness/report.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstdio>
#include <nlohmann/json.hpp>

namespace windrow::bench {
namespace {

double rounded(double value) { return std::round(value * 1000) / 1000; }

}  // namespace

void print_table_header() {
  fmt::print("{:<34} {:<14} {:>10} {:>10} {:>10} {:>10} {:>7}  {}\n", "case", "type", "entries",
             "floor us", "ours us", "peer us", "speedup", "fastest peer");
}

void print_table_row(const Result& result) {
  fmt::print("{:<34} {:<14} {:>10} {:>10.1f} {:>10.1f} ", result.name, result.type, result.entries,
             result.floor_us, result.ours_us);
  if (const auto* peer = result.best_peer()) {
    fmt::print("{:>10.1f} {:>7}  {}", peer->second,
               result.is_race() ? fmt::format("{:.2f}", peer->second / result.ours_us) : "-",
               peer->first);
  } else {
    fmt::print("{:>10} {:>7}  none", "-", "-");
  }
  fmt::print("{}\n", result.tuning.empty() ? "" : "  [" + result.tuning + "]");
  if (!result.remark.empty()) fmt::print("    {}\n", result.remark);
  std::fflush(stdout);
}

std::string to_json(const Result& result, const Device& device, double bytes_per_second) {
  const auto* peer = result.best_peer();
  nlohmann::ordered_json line{{"suite", result.suite},
                              {"case", result.name},
                              {"device", device.name()},
                              {"ours_us", rounded(result.ours_us)},
                              {"peer", nullptr},
                              {"peer_us", nullptr},
                              {"floor_us", rounded(result.floor_us)},
                              {"hardware", device.description()},
                              {"read_gb_per_s", rounded(bytes_per_second / 1e9)},
                              {"type", result.type},
                              {"tuning", result.tuning},
                              {"entries", result.entries},
                              {"layout", result.layout}};
  if (peer != nullptr) {
    line["peer"] = peer->first;
    line["peer_us"] = rounded(peer->second);
  }
  for (const auto& [name, value] : result.extras) line[name] = rounded(value);
  for (const auto& [name, share] : result.encodings) line["encodings"][name] = rounded(share);
  for (const auto& [name, time] : result.peers_us) line["peers_us"][name] = rounded(time);
  return line.dump();
}

}  // namespace windrow::bench
