#include "harness/targets.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <set>

namespace windrow::bench {
namespace {

class GeometricMean {
 public:
  void add(double ratio) {
    logarithms_ += std::log(ratio);
    ++count_;
  }
  int count() const { return count_; }
  double value() const { return std::exp(logarithms_ / count_); }

 private:
  double logarithms_ = 0;
  int count_ = 0;
};

void at_most(const std::string& what, double measured, double limit) {
  fmt::print("{:<7}{}: {:.3f}, at most {}\n", measured <= limit ? "met" : "MISSED", what, measured,
             limit);
}

void at_least(const std::string& what, double measured, double limit) {
  fmt::print("{:<7}{}: {:.3f}, at least {}\n", measured >= limit ? "met" : "MISSED", what, measured,
             limit);
}

void print_means(const std::vector<Result>& results) {
  std::map<std::string, GeometricMean> means;
  for (const Result& result : results) {
    const auto* peer = result.best_peer();
    if (peer == nullptr || !result.is_race() || !result.tuning.empty()) continue;
    const std::string type = result.suite == "real" ? "" : ", " + result.type;
    means[result.suite + type + (result.large ? ", large" : ", small")].add(peer->second /
                                                                            result.ours_us);
  }
  for (const auto& [group, mean] : means) {
    fmt::print("{} cases: {:.2f} x the fastest peer (geometric mean of {})\n", group, mean.value(),
               mean.count());
  }
}

void mean_at_least(const std::string& what, const GeometricMean& mean, double limit) {
  if (mean.count() == 0) return;
  at_least(fmt::format("{}, geometric mean of {}", what, mean.count()), mean.value(), limit);
}

/// The results of a suite with no tuning, if it ran at the full sizes, for which the targets are.
std::vector<Result> untuned(std::vector<Result> results, const char* suite) {
  std::erase_if(results, [&](const Result& r) { return r.suite != suite || !r.tuning.empty(); });
  if (std::none_of(results.begin(), results.end(), [](const Result& r) { return r.large; }))
    return {};
  return results;
}

/// 0 if there is no peer.
double speed_over_best(const Result& result) {
  return result.best_peer() != nullptr ? result.best_peer()->second / result.ours_us : 0;
}

/// 0 if the peer is not cuSPARSE.
double speed_over_cusparse(const Result& result) {
  const auto* peer = result.best_peer();
  return peer != nullptr && peer->first.starts_with("cuSPARSE") ? peer->second / result.ours_us : 0;
}

/// The constant stencil gains so much that it would hide the others. The mean's targets were set
/// without the routers.
bool counts_in_mean(const Result& result) {
  return result.large && result.name != "stencil27-const" && result.name != "routers";
}

void judge_sparse_on_gpu(const std::vector<Result>& sparse) {
  const std::map<std::string, double> least_speedups{
      {"stencil7", 1.4},      {"stencil7-sym", 2.0}, {"stencil27", 1.4}, {"stencil27-sym", 2.1},
      {"stencil27-const", 8}, {"mesh", 1.35},        {"mesh-3dof", 1.4}, {"elastic-3dof", 1.4},
      {"rmat", 1.6},          {"circuit", 1.6},      {"routers", 1.05},  {"small", 1.15}};
  std::map<std::string, GeometricMean> by_type;
  for (const Result& result : sparse) {
    const double speedup = speed_over_cusparse(result);
    if (speedup == 0) continue;
    if (result.type == "double") {
      at_least(result.name + ", speed over cuSPARSE's best", speedup,
               least_speedups.at(result.name));
    }
    if (counts_in_mean(result)) by_type[result.type].add(speedup);
  }
  mean_at_least("double, speed over cuSPARSE's best", by_type["double"], 1.8);
  for (const std::string type : {"float", "complex-double"})
    mean_at_least(type + ", speed over cuSPARSE's best", by_type[type], 1.3);
}

void judge_sparse_on_cpu(const std::vector<Result>& sparse) {
  std::map<std::string, GeometricMean> by_peer;
  for (const Result& result : sparse) {
    if (result.type != "double" || result.best_peer() == nullptr || result.on_gpu) continue;
    at_least(result.name + ", speed over the best peer's", speed_over_best(result), 0.95);
    if (!counts_in_mean(result)) continue;
    for (const auto& [peer, time] : result.peers_us) by_peer[peer].add(time / result.ours_us);
  }
  mean_at_least("speed over MKL's", by_peer["MKL"], 1.35);
  mean_at_least("speed over Eigen's", by_peer["Eigen"], 1.3);
}

void judge_memory(const std::vector<Result>& sparse) {
  double memory = 0;
  double building = 0;
  for (const Result& result : sparse) {
    if (result.type != "double" || !result.large) continue;
    const double held = result.extras.at("memory_over_csr");
    memory = std::max(memory, held);
    for (const auto& [name, peak] : result.extras) {
      if (name.starts_with("peak")) building = std::max(building, peak - held);
    }
  }
  if (memory == 0) return;
  at_most("memory of a Matrix over CSR's, worst case", memory, 1.2);
  at_most("more memory while building, over CSR's, worst case", building, 1);
}

/// Each matrix counts once, in double precision.
void judge_real(const std::vector<Result>& real) {
  std::set<std::string> seen;
  GeometricMean tiled;
  GeometricMean as_they_are;
  std::pair<double, std::string> slowest{INFINITY, ""};
  for (const Result& result : real) {
    const double speedup = speed_over_best(result);
    if (speedup == 0 || !result.type.ends_with("double") || !seen.insert(result.name).second)
      continue;
    (result.name.ends_with("-tiled") ? tiled : as_they_are).add(speedup);
    slowest = std::min(slowest, {speedup, result.name});
  }
  if (seen.empty()) return;
  const bool on_gpu = real.front().on_gpu;
  mean_at_least("real matrices tiled, speed over the best peer's", tiled, on_gpu ? 1.45 : 1.3);
  mean_at_least("real matrices as they are, the same", as_they_are, on_gpu ? 1.1 : 1.3);
  at_least("the slowest of them, " + slowest.second, slowest.first, on_gpu ? 1.05 : 0.95);
}

void judge_short_rows(const std::vector<Result>& results) {
  for (const Result& result : results) {
    if (!result.on_gpu || !result.large || result.type != "double" ||
        static_cast<double>(result.entries) > 8 * result.extras.at("rows"))
      continue;
    at_most(result.name + ", time over that of its own bytes",
            result.ours_us / result.extras.at("own_floor_us"), 1.1);
  }
}

void judge_numbering(const std::vector<Result>& numbering) {
  for (const Result& result : numbering) {
    if (!result.name.ends_with("/mesher")) continue;
    at_most(result.name + ", a solve's time over that with no renumbering",
            result.extras.at("solve_us") / result.extras.at("solve_as_numbered_us"), 1.02);
  }
}

void judge_several(const std::vector<Result>& multi) {
  for (const Result& result : multi) {
    const double vectors = result.extras.at("vectors");
    if (result.best_peer() != nullptr) {
      at_least(result.name + ", speed over the best peer's", speed_over_best(result),
               result.on_gpu && vectors <= 8 ? 2 : 1.3);
    }
    if (result.on_gpu && vectors == 8)
      at_most(result.name + ", in single products", result.ours_us / result.extras.at("single_us"),
              3.5);
  }
}

void judge_batches(const std::vector<Result>& batch) {
  for (const Result& result : batch) {
    if (result.best_peer() == nullptr) continue;
    at_least("batch " + result.name + ", speed over the peer's", speed_over_best(result),
             result.extras.at("order") <= 10 ? 1
             : result.on_gpu                 ? 3
                                             : 5);
  }
}

void judge_setup(const std::vector<Result>& setup) {
  for (const Result& result : setup) {
    if (result.type != "double") continue;
    const auto limit = [&](const char* what, const char* key, double most) {
      at_most(fmt::format("{}, {}", result.name, what), result.extras.at(key), most);
    };
    limit("set-up time for ten times the entries", "time_growth", 12);
    limit("peak memory for ten times the entries", "memory_growth", 12);
    const auto* peer = result.best_peer();
    if (peer == nullptr || peer->first == "Eigen") continue;
    limit("set-up in the peer's products", "setup_products", result.on_gpu ? 50 : 25);
    limit("update in the peer's products", "update_products", 4);
    limit("the same if values change often", "changing_update_products", 4);
  }
}

void judge_views(const std::vector<Result>& results) {
  const std::map<std::string, double> limits_us{{"circuit/sell16", 700}, {"rmat/sell16", 1200}};
  GeometricMean csr_time;
  for (const Result& result : results) {
    const auto* peer = result.best_peer();
    if (result.suite != "views" || result.type != "double" || !result.tuning.empty() ||
        !result.large || peer == nullptr) {
      continue;
    }
    if (!result.on_gpu && result.name.ends_with("/csr"))
      at_least(result.name + ", speed over the best peer's", speed_over_best(result), 0.95);
    if (!peer->first.starts_with("cuSPARSE")) continue;
    if (result.name.ends_with("/csr")) {
      csr_time.add(result.ours_us / peer->second);
      continue;
    }
    at_most(result.name + ", time over cuSPARSE's", result.ours_us / peer->second, 1);
    if (limits_us.contains(result.name)) {
      at_most(result.name + ", microseconds on an H100", result.ours_us, limits_us.at(result.name));
    }
  }
  if (csr_time.count() > 0) {
    at_most("CsrView, geometric mean of time over cuSPARSE's", csr_time.value(), 1.1);
  }
}

/// Each order of a shape is held against the peer's better order.
void judge_blocks(const std::vector<Result>& results) {
  const auto shape_of = [](const Result& result) {
    return result.name.substr(0, result.name.find('/')) + result.type;
  };
  std::vector<const Result*> judged;
  std::map<std::string, double> best_peer_us;
  for (const Result& result : results) {
    const bool skewed = result.name.find('-') != std::string::npos;
    if (result.suite != "block" || !result.large || !result.tuning.empty() || skewed) continue;
    judged.push_back(&result);
    if (const auto* peer = result.best_peer()) {
      double& best = best_peer_us.try_emplace(shape_of(result), peer->second).first->second;
      best = std::min(best, peer->second);
    }
  }
  GeometricMean speedup;
  for (const Result* result : judged) {
    if (result->type == "double") {
      at_most(result->name + ", view over the floor", result->ours_us / result->floor_us,
              result->on_gpu ? 1.15 : 1.2);
      at_most(result->name + ", Matrix over the floor",
              result->extras.at("matrix_us") / result->floor_us, result->on_gpu ? 1.12 : 1.2);
    }
    if (!best_peer_us.contains(shape_of(*result))) continue;
    const double peer_us = best_peer_us.at(shape_of(*result));
    at_most(result->name + ", " + result->type + ", view over the best peer",
            result->ours_us / peer_us, 1);
    if (result->on_gpu && result->type == "double") speedup.add(peer_us / result->ours_us);
  }
  mean_at_least("square blocks, the view's speed over cuSPARSE's", speedup, 1.3);
}

void judge_packed(const std::vector<Result>& results) {
  for (const Result& result : results) {
    if (result.suite != "packed" || !result.type.starts_with("complex") || !result.tuning.empty())
      continue;
    const std::string name = result.name + ", " + result.type;
    const double n = result.extras.at("n");
    const bool is_batch = result.extras.at("count") > 1;
    const auto over_floor = [&](double limit) {
      at_most(name + ", time over the floor", result.ours_us / result.floor_us, limit);
    };
    double least_speedup = 0;
    if (is_batch) {
      if (result.on_gpu && result.large) over_floor(1.3);
    } else if (result.on_gpu) {
      if (n >= 16'384) over_floor(result.type == "complex-double" ? 1.15 : 1.3);
      least_speedup = n >= 1024 ? 3 : n >= 256 ? 2 : 0;
    } else {
      if (n == 8192) over_floor(1.25);
      least_speedup = n == 8192 ? 2 : 1;
    }
    if (const auto* peer = result.best_peer(); peer != nullptr && least_speedup > 0) {
      at_least(name + ", speed over the best peer's", peer->second / result.ours_us, least_speedup);
    }
    if (n >= 8192)
      at_most(name + ", scratch, % of the matrix", result.extras.at("scratch_percent"), 3);
  }
}

void judge_vectors(const std::vector<Result>& results) {
  for (const Result& result : results) {
    if (result.suite != "vector" || result.type != "double" || !result.tuning.empty()) continue;
    const auto* peer = result.best_peer();
    if (!result.on_gpu) {
      if (!result.large) continue;
      at_most(result.name + ", time over plain loops'",
              result.ours_us / result.extras.at("plain_loops_us"), 1.1);
      if (peer != nullptr)
        at_most(result.name + ", time over SUNDIALS's", result.ours_us / peer->second, 1);
    } else if (result.entries == 10'000) {
      at_most(result.name + ", microseconds on an H100", result.ours_us, 8);
    } else if (result.large && result.extras.at("vectors") >= 8) {
      at_most(result.name + ", time over the floor", result.ours_us / result.floor_us,
              result.extras.at("outputs") > 1 ? 1.15 : 1.1);
    } else if (result.large && result.name.starts_with("norm/")) {
      at_most(result.name + ", time over the floor", result.ours_us / result.floor_us, 1.15);
    } else if (result.name == "dot_multi/1000000" && peer != nullptr) {
      at_least(result.name + ", speed over 8 cuBLAS dots'", peer->second / result.ours_us, 3);
    }
  }
}

/// The time of the fastest peer whose name ends in `kind`, over ours; 0 if there is none.
double speed_over(const Result& result, const char* kind) {
  double fastest = INFINITY;
  for (const auto& [peer, time] : result.peers_us) {
    if (peer.ends_with(kind)) fastest = std::min(fastest, time);
  }
  return std::isinf(fastest) ? 0 : fastest / result.ours_us;
}

void judge_solvers(const std::vector<Result>& solve) {
  for (const Result& result : solve) {
    const auto over = [&](const char* kind, const char* what, double least) {
      const double speedup = speed_over(result, kind);
      if (speedup > 0)
        at_least(fmt::format("{}, speed over {}", result.name, what), speedup, least);
    };
    over("host scalars", "the usual loop's", result.large ? 1.9 : 5);
    over("graph", "that loop's at its best", 1.4);
    over("gemv", "cuSPARSE and gemv's", 1.3);
    if (result.large) over("Eigen", "Eigen's", 1.8);
  }
}

void judge_multigrid_peers(const Result& result) {
  const auto speed_over = [&](bool is_pyamg, const char* name, double least) {
    double best = INFINITY;
    for (const auto& [peer, time] : result.peers_us) {
      if (peer.starts_with("PyAMG") == is_pyamg) best = std::min(best, time);
    }
    if (std::isfinite(best))
      at_least(result.name + ", speed over " + name, best / result.ours_us, least);
  };
  speed_over(false, "the best of hypre and GAMG", 2);
  speed_over(true, "PyAMG's", 4);
}

void judge_multigrid(const std::vector<Result>& results) {
  const std::map<std::string, std::pair<double, double>> h200_ms{
      {"poisson3d:160", {12, 50}}, {"bracket-poisson", {11, 40}}, {"bracket-elastic", {14, 55}}};
  const auto plain = std::ranges::find(results, "poisson3d:160", &Result::name);
  for (const Result& result : results) {
    const auto& found = result.extras;
    const auto limit = [&](const char* what, double measured, double most) {
      at_most(result.name + ", " + what, measured, most);
    };
    if (result.name.starts_with("anisotropic") || result.name.starts_with("jumps")) {
      if (plain != results.end())
        limit("iterations over plain Poisson's",
              found.at("iterations") / plain->extras.at("iterations"), 3);
      continue;
    }
    limit("peak memory over CSR's", found.at("peak_over_csr"), 4);
    if (found.contains("time_growth")) {
      limit("iterations for ten times the unknowns", found.at("iteration_growth"), 1.3);
      limit("set-up time for ten times the unknowns", found.at("time_growth"), 12);
      limit("peak memory for ten times the unknowns", found.at("memory_growth"), 12);
    }
    if (!h200_ms.contains(result.name)) continue;
    limit("eight solves in single ones", found.at("eight_solves_us") / found.at("next_solve_us"),
          4);
    limit("refresh over set-up", found.at("refresh_us") / found.at("setup_us"), 0.4);
    if (!result.on_gpu) {
      judge_multigrid_peers(result);
      continue;
    }
    limit("ms to solve, on an H200", found.at("solve_us") / 1e3, h200_ms.at(result.name).first);
    limit("ms to set up and solve, on an H200", result.ours_us / 1e3,
          h200_ms.at(result.name).second);
  }
}

void judge_factors(const std::vector<Result>& ilu) {
  GeometricMean applying;
  GeometricMean factoring;
  for (const Result& result : ilu) {
    if (speed_over_cusparse(result) == 0) continue;
    applying.add(speed_over_cusparse(result));
    factoring.add(result.extras.at("peer_setup_us") / result.extras.at("setup_us"));
  }
  mean_at_least("applying ILU(0), speed over a pair of SpSV", applying, 2);
  mean_at_least("analysis and factoring, speed over csrilu02's", factoring, 1.5);
}

}  // namespace

void print_summary(const std::vector<Result>& results) {
  fmt::print("\n");
  print_means(results);
  const std::vector<Result> sparse = untuned(results, "sparse");
  judge_sparse_on_gpu(sparse);
  judge_sparse_on_cpu(sparse);
  judge_memory(sparse);
  judge_real(untuned(results, "real"));
  judge_short_rows(sparse);
  judge_short_rows(untuned(results, "real"));
  judge_numbering(untuned(results, "numbering"));
  judge_several(untuned(results, "multi"));
  judge_batches(untuned(results, "batch"));
  judge_setup(untuned(results, "setup"));
  judge_views(results);
  judge_blocks(results);
  judge_packed(results);
  judge_vectors(results);
  judge_solvers(untuned(results, "solve"));
  judge_multigrid(untuned(results, "amg"));
  judge_factors(untuned(results, "ilu"));
  for (const Result& result : results) {
    if (result.suite != "busy") continue;
    at_most(result.name + " on a busy machine, time over one thread's",
            result.ours_us / result.best_peer()->second, 1.5);
  }
}

}  // namespace windrow::bench
