#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <stdexcept>

#include "harness/race.hpp"
#include "peers/ilu_peer.hpp"
#include "suites/amg_problems.hpp"
#include "suites/suites.hpp"
#include "windrow/windrow.hpp"

namespace windrow::bench {
namespace {

struct IluCase {
  const char* name;
  const char* problem;        ///< Null for a file of $WINDROW_DATA/matrices, which is tiled.
  const char* quick_problem;  ///< Null to leave it out of a quick run.
};

constexpr std::array ilu_cases{
    IluCase{"stencil5", "stencil5:2048", "stencil5:64"},
    IluCase{"stencil7", "stencil7:160", "stencil7:16"},
    IluCase{"stencil27", "stencil27:100", "stencil27:12"},
    IluCase{"bracket-poisson", "bracket-poisson", nullptr},
    IluCase{"bracket-elastic", "bracket-elastic", nullptr},
    IluCase{"add32", nullptr, nullptr},
    IluCase{"bcsstk16", nullptr, nullptr},
    IluCase{"cage9", nullptr, nullptr},
    IluCase{"memplus", nullptr, nullptr},
    IluCase{"raefsky1", nullptr, nullptr},
    IluCase{"sherman2", nullptr, nullptr},
};

/// Tiles and stencils have random values. With a diagonal that dominates, no pivot is bad, and so
/// all contenders compute the same factors.
void make_dominant(Problem<double>& A) {
  for (std::int32_t row = 0; row < A.rows; ++row) {
    double sum = 1;
    for (std::int32_t e = A.offsets[row]; e < A.offsets[row + 1]; ++e) sum += std::abs(A.values[e]);
    for (std::int32_t e = A.offsets[row]; e < A.offsets[row + 1]; ++e) {
      if (A.columns[e] == row) A.values[e] = sum;
    }
  }
}

std::optional<Problem<double>> problem_for(const Run& run, const IluCase& recipe) {
  if (recipe.problem == nullptr) {
    const char* const data = std::getenv("WINDROW_DATA");
    const auto file = std::filesystem::path(data != nullptr ? data : "") / "matrices" /
                      fmt::format("{}.mtx.xz", recipe.name);
    if (!std::filesystem::exists(file)) return {};
    Problem<double> tiled =
        tile_diagonally(make_problem<double>(sorted(io::read_matrix<double>(file))), 20'000'000);
    make_dominant(tiled);
    return tiled;
  }
  std::optional<AmgSystem> system =
      make_amg_system(run.quick ? recipe.quick_problem : recipe.problem);
  if (!system) return {};
  const auto rows = static_cast<std::int32_t>(system->rows());
  Problem<double> problem{rows,
                          rows,
                          std::move(system->offsets),
                          std::move(system->columns),
                          std::move(system->values),
                          std::move(system->b)};
  if (std::string_view(recipe.problem).starts_with("stencil")) make_dominant(problem);
  return problem;
}

/// The textbook's ILU(0), and the solve with it.
std::vector<double> reference_solution(const Problem<double>& A) {
  std::vector<double> LU = A.values;
  std::vector<double> x = A.x;
  std::vector<std::int32_t> diagonals(A.rows);
  std::vector<std::int32_t> places(A.rows, -1);
  for (std::int32_t i = 0; i < A.rows; ++i) {
    for (std::int32_t e = A.offsets[i]; e < A.offsets[i + 1]; ++e) places[A.columns[e]] = e;
    diagonals[i] = places[i];
    for (std::int32_t e = A.offsets[i]; e < diagonals[i]; ++e) {
      const std::int32_t k = A.columns[e];
      LU[e] /= LU[diagonals[k]];
      x[i] -= LU[e] * x[k];
      for (std::int32_t u = diagonals[k] + 1; u < A.offsets[k + 1]; ++u) {
        if (places[A.columns[u]] >= A.offsets[i]) LU[places[A.columns[u]]] -= LU[e] * LU[u];
      }
    }
  }
  for (std::int32_t i = A.rows - 1; i >= 0; --i) {
    for (std::int32_t e = diagonals[i] + 1; e < A.offsets[i + 1]; ++e)
      x[i] -= LU[e] * x[A.columns[e]];
    x[i] /= LU[diagonals[i]];
  }
  return x;
}

void time_ilu_case(const Run& run, const char* name, const Problem<double>& problem) {
  Resident<double> on(run.device, problem);
  Result blank;
  blank.suite = "ilu";
  blank.name = name;
  blank.type = "double";
  blank.entries = problem.entries();
  blank.large = !run.quick;
  blank.floor_us = 1e6 * static_cast<double>(problem.floor_bytes()) / run.bytes_per_second;
  const auto keep_least = [&](const char* key, const std::function<void()>& call) {
    double& least = blank.extras[key] = HUGE_VAL;
    for (int i = 0; i < (run.quick ? 1 : 3); ++i)
      least = std::min(least, 1e6 * cli::seconds_of(run.device, call));
  };

  std::vector<Preconditioner<double>> made;  // Freeing one is no part of the next set-up.
  keep_least("setup_us", [&] { made.push_back(ilu(run.device, on.view())); });
  Preconditioner<double> M = made.back();
  made.clear();
  keep_least("refresh_us", [&] { M.refresh(on.view()); });
  blank.extras["depth"] = static_cast<double>(M.factors().value().depth);
  Field field;
  for (const std::string& tuning : run.tunings)
    field.ours.push_back(
        {"Windrow", [&, device = run.sibling(tuning)] { M.apply(device, on.x, on.y); }});
  blank.remark = fmt::format("depth {}, set-up {:.1f} ms, refresh {:.1f} ms", blank.extras["depth"],
                             blank.extras["setup_us"] / 1e3, blank.extras["refresh_us"] / 1e3);
#if WINDROW_BENCH_CUSPARSE
  if (run.device.kind() == DeviceKind::cuda) {
    const CusparseIlu peer = cusparse_ilu(on);
    keep_least("peer_setup_us", peer.analyse_and_factor);
    keep_least("peer_solve_analysis_us", peer.analyse_solves);
    field.peers.push_back({"cuSPARSE SpSV", peer.apply});
    blank.remark += fmt::format("; csrilu02 {:.1f} ms, and {:.1f} ms to analyse SpSV",
                                blank.extras["peer_setup_us"] / 1e3,
                                blank.extras["peer_solve_analysis_us"] / 1e3);
  }
#endif

  const std::vector<double> expected = reference_solution(problem);
  const double most_error = 1e-9 * std::ranges::max(expected);
  const auto check = [&](const Contender& contender) {
    fill(run.device, 1e30, on.y);
    contender.call();
    const auto is_near = [&](double found, double right) {
      return std::abs(found - right) <= most_error;
    };
    if (!std::ranges::equal(on.y.to_host(), expected, is_near))
      throw std::runtime_error(contender.name + " is wrong: its factors give another solution");
  };
  for (const Result& result : race(run, blank, field, check)) run.report(result);
}

}  // namespace

void run_ilu_suite(const Run& run) {
  if (!run.types.empty() && std::count(run.types.begin(), run.types.end(), "double") == 0) return;
  for (const IluCase& recipe : ilu_cases) {
    if (!run.wants(recipe.name) || (run.quick && recipe.quick_problem == nullptr)) continue;
    if (const auto problem = problem_for(run, recipe)) {
      time_ilu_case(run, recipe.name, *problem);
    } else {
      fmt::print("{}: skipped, since WINDROW_DATA does not name a folder that holds it\n",
                 recipe.name);
    }
  }
}

}  // namespace windrow::bench
