#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>
#include <stdexcept>

#include "suites/amg_problems.hpp"
#include "suites/suites.hpp"
#include "timing.hpp"
#include "windrow/windrow.hpp"

namespace windrow::bench {
namespace {

struct AmgCase {
  const char* name;
  const char* quick_problem;  ///< Null to leave it out of a quick run.
  const char* tenth;          ///< A problem with a tenth of the unknowns, or null.
  bool has_peers;
};

constexpr std::array amg_cases{
    AmgCase{"poisson3d:160", "poisson3d:16", "poisson3d:74", true},
    AmgCase{"bracket-poisson", nullptr, nullptr, true},
    AmgCase{"bracket-elastic", nullptr, nullptr, true},
    AmgCase{"tet-poisson:115", "tet-poisson:12", "tet-poisson:52", false},
    AmgCase{"tet-elastic:58", "tet-elastic:8", "tet-elastic:27", false},
    AmgCase{"anisotropic:160", "anisotropic:16", nullptr, false},
    AmgCase{"jumps:160", "jumps:16", nullptr, false},
};

constexpr double solve_tolerance = 1e-8;

double relative_residual(const AmgSystem& system, const std::vector<double>& x) {
  long double of_r = 0;
  long double of_b = 0;
  for (std::int64_t row = 0; row < system.rows(); ++row) {
    long double r = system.b[row];
    for (auto e = system.offsets[row]; e < system.offsets[row + 1]; ++e)
      r -= static_cast<long double>(system.values[e]) * x[system.columns[e]];
    of_r += r * r;
    of_b += system.b[row] * system.b[row];
  }
  return static_cast<double>(std::sqrt(of_r / of_b));
}

/// Times are the least of several runs, as they are for the peers' options.
class TimedSolves {
 public:
  TimedSolves(const Run& run, const AmgSystem& system)
      : run_(run),
        system_(system),
        device_(run.sibling(run.tunings.front())),
        runs_(run.quick ? 1 : 3),
        A_(device_, CsrView<double>{system.rows(), system.rows(), system.offsets, system.columns,
                                    system.values}),
        modes_(device_, system.modes),
        b_(device_, system.b),
        x_(device_, system.rows()) {}

  void time_multigrid(Result& result) {
    // A Device of its own shows the peak of multigrid's memory alone.
    const Device device = run_.sibling(run_.tunings.front());
    std::map<std::string, double>& found = result.extras;
    const auto keep_least = [&](const char* key, const std::function<void()>& call) {
      const double time = 1e6 * cli::seconds_of(device, call);
      found[key] = std::min(found.try_emplace(key, time).first->second, time);
    };
    for (int run = 0; run < runs_; ++run) {
      Preconditioner<double> M;
      keep_least("setup_us", [&] { M = amg(device, A_, {.near_null_space = modes_}); });
      found.try_emplace("peak_over_csr",
                        static_cast<double>(device.memory_usage().peak_bytes) / csr_bytes());
      std::optional<Solver<double>> solver;
      keep_least("solve_us", [&] {
        found["iterations"] = solve_with(solver.emplace(device, Method::cg, A_, M));
      });
      check_x();
      keep_least("next_solve_us", [&] { solve_with(*solver); });
      keep_least("refresh_us", [&] { M.refresh(A_); });
      if (run == 0) time_several(device, *solver, found);
      result.layout.clear();
      found["complexity"] = 0;
      for (const LevelStatistics& level : M.levels()) {
        result.layout += fmt::format("{}{}", result.layout.empty() ? "" : ", ", level.rows);
        found["complexity"] +=
            static_cast<double>(level.entries) / static_cast<double>(A_.entries());
      }
    }
    result.ours_us = found["setup_us"] + found["solve_us"];
  }

  double time_jacobi() {
    const double time = 1e6 * cli::seconds_of(device_, [&] {
                          Solver solver(device_, Method::cg, A_, jacobi(device_, A_));
                          solve_with(solver);
                        });
    check_x();
    return time;
  }

  double csr_bytes() const { return static_cast<double>(12 * A_.entries() + 4 * (A_.rows() + 1)); }

 private:
  double solve_with(Solver<double>& solver) {
    return static_cast<double>(
        solver.solve(b_, x_, {.rtol = solve_tolerance, .start_from_zero = true}).iterations);
  }

  /// Each right-hand side is another multiple of b.
  void time_several(const Device& device, Solver<double>& solver,
                    std::map<std::string, double>& found) {
    constexpr int count = 8;
    const std::int64_t rows = b_.size();
    Array<double> B(device_, count * rows);
    Array<double> X(device_, count * rows);
    for (int j = 0; j < count; ++j) scale(device, j + 1, b_, B.subview(j * rows, rows));
    const auto solve = [&] {
      solver.solve(DenseView{rows, count, StorageOrder::by_columns, B},
                   DenseView{rows, count, StorageOrder::by_columns, X},
                   {.rtol = solve_tolerance, .start_from_zero = true});
    };
    solve();
    scale(device, 1.0 / count, X.subview((count - 1) * rows, rows), x_);
    check_x();
    found["eight_solves_us"] = 1e6 * cli::seconds_of(device, solve);
  }

  void check_x() const {
    const double residual = relative_residual(system_, x_.to_host());
    if (!(residual <= solve_tolerance))
      throw std::runtime_error(fmt::format("Windrow is wrong: its residual is {:.3g}", residual));
  }

  const Run& run_;
  const AmgSystem& system_;
  Device device_;
  int runs_;
  Matrix<double> A_;
  Array<double> modes_;
  Array<double> b_;
  Array<double> x_;
};

/// Each peer is a program of its own, which prints a line of JSON for each set of options.
void time_cpu_peers([[maybe_unused]] const Run& run, const AmgSystem& system, Result& result) {
  const ScratchFile file;
  system.save(file.path);
  const auto take = [&](const char* peers, const std::vector<std::string>& command) {
    const std::optional<std::string> output = output_of(command);
    if (!output) return fmt::print("{}: skipped, since {} failed\n", peers, command.front());
    std::istringstream lines(*output);
    for (std::string line; std::getline(lines, line);) {
      const auto found = nlohmann::json::parse(line);
      // Peers stop by their recurrence, whose residual drifts a little from the true one.
      if (found["residual"] > 2 * solve_tolerance) continue;
      result.peers_us[found["peer"]] =
          found["setup_us"].get<double>() + found["solve_us"].get<double>();
      result.remark +=
          fmt::format("\n    {}: {:.0f} + {:.0f} ms, {} iterations",
                      found["peer"].get<std::string>(), found["setup_us"].get<double>() / 1e3,
                      found["solve_us"].get<double>() / 1e3, found["iterations"].get<int>());
    }
  };
#ifdef WINDROW_BENCH_PETSC_AMG
  take("hypre and GAMG", {WINDROW_BENCH_MPIEXEC, "-n", std::to_string(run.device.threads()),
                          WINDROW_BENCH_PETSC_AMG, file.path});
#else
  fmt::print("hypre and GAMG: skipped, since this build has no PETSc\n");
#endif
  take("PyAMG", {"python3", WINDROW_BENCH_SOURCES "/peers/pyamg_peer.py", file.path});
}

void time_amg_case(const Run& run, const AmgCase& recipe) {
  const char* const problem = run.quick ? recipe.quick_problem : recipe.name;
  if (problem == nullptr || !run.wants(recipe.name)) return;
  const std::optional<AmgSystem> system = make_amg_system(problem);
  if (!system)
    return fmt::print("{}: skipped, since WINDROW_DATA does not name a folder that holds meshes/\n",
                      problem);

  Result result;
  result.suite = "amg";
  result.name = recipe.name;
  result.type = "double";
  result.entries = std::ssize(system->values);
  result.large = !run.quick;
  std::map<std::string, double>& found = result.extras;
  {
    TimedSolves solves(run, *system);
    solves.time_multigrid(result);
    // Every iteration reads A at least once.
    result.floor_us = 1e6 * found["iterations"] * solves.csr_bytes() / run.bytes_per_second;
    if (recipe.has_peers && run.device.kind() != DeviceKind::cpu)
      result.peers_us["Windrow with Jacobi"] = solves.time_jacobi();
  }
  if (recipe.tenth != nullptr && !run.quick) {
    const AmgSystem small = *make_amg_system(recipe.tenth);
    TimedSolves solves(run, small);
    Result before;
    solves.time_multigrid(before);
    const double to_tenfold =
        10 * static_cast<double>(small.rows()) / static_cast<double>(system->rows());
    const double csr_growth =
        static_cast<double>(result.entries) / static_cast<double>(small.values.size());
    found["iteration_growth"] = found["iterations"] / before.extras["iterations"];
    found["time_growth"] = to_tenfold * found["setup_us"] / before.extras["setup_us"];
    found["memory_growth"] =
        to_tenfold * csr_growth * found["peak_over_csr"] / before.extras["peak_over_csr"];
  }
  result.remark = fmt::format(
      "set-up {:.1f} ms, solve {:.1f} ms ({:.1f} again), {} iterations, refresh {:.1f} ms, peak "
      "{:.2f} x CSR, complexity {:.2f}; rows {}",
      found["setup_us"] / 1e3, found["solve_us"] / 1e3, found["next_solve_us"] / 1e3,
      found["iterations"], found["refresh_us"] / 1e3, found["peak_over_csr"], found["complexity"],
      result.layout);
  if (recipe.has_peers && !run.quick && run.device.kind() == DeviceKind::cpu)
    time_cpu_peers(run, *system, result);
  run.report(result);
}

}  // namespace

void run_amg_suite(const Run& run) {
  if (!run.types.empty() && std::count(run.types.begin(), run.types.end(), "double") == 0) return;
  for (const AmgCase& recipe : amg_cases) time_amg_case(run, recipe);
}

}  // namespace windrow::bench
