#include <fmt/format.h>

#include <array>
#include <memory>
#include <stdexcept>

#include "harness/race.hpp"
#include "peers/solver_peers.hpp"
#include "suites/solve_problem.hpp"
#include "suites/suites.hpp"

namespace windrow::bench {
namespace {

struct SolveCase {
  const char* name;
  const char* problem;
  int gpu_size;
  int cpu_size;  ///< A large case keeps 20 million entries.
  int quick_size;
  bool large;

  Problem<double> generate(const Run& run) const {
    const bool on_cpu = run.device.kind() == DeviceKind::cpu;
    const int size = run.quick ? quick_size : on_cpu ? cpu_size : gpu_size;
    auto made = make_problem<double>(io::generate(fmt::format("{}:{}", problem, size)));
    if (!std::string_view(problem).ends_with("-sym")) make_definite(made);
    return made;
  }
};

constexpr std::array solve_cases{SolveCase{"stencil7-sym", "stencil7-sym", 200, 144, 40, true},
                                 SolveCase{"stencil27-sym", "stencil27-sym", 128, 92, 40, true},
                                 SolveCase{"small", "stencil5", 256, 256, 128, false}};

std::string row_name(const SolveCase& recipe, Method method) {
  return fmt::format("{}/{}", recipe.name, method == Method::cg ? "cg" : "gmres");
}

/// How many vectors an iteration of the textbook's method reads and writes, apart from its product.
double vector_passes(Method method) {
  constexpr int dot = 2;
  constexpr int update = 3;
  constexpr int norm = 1;
  constexpr int scaling = 2;
  if (method == Method::cg) return dot + 3 * update + norm;
  double passes = 0;
  for (int i = 0; i < timed_iterations; ++i) {
    const int basis = i % gmres_restart + 1;
    const int gram_schmidt = (basis + 1) + (basis + 2);
    passes += 2 * gram_schmidt + norm + scaling;
  }
  return passes / timed_iterations;
}

Result blank_result(const Run& run, const SolveCase& recipe, Method method,
                    const Problem<double>& problem) {
  const double bytes = static_cast<double>(problem.floor_bytes()) +
                       vector_passes(method) * problem.rows * sizeof(double);
  Result result;
  result.suite = "solve";
  result.name = row_name(recipe, method);
  result.type = "double";
  result.entries = problem.entries();
  result.large = recipe.large && !run.quick;
  result.floor_us = 1e6 * bytes / run.bytes_per_second;
  return result;
}

Contender ours(const Matrix<double>& A, Method method, Resident<double>& on) {
  const auto solver = std::make_shared<Solver<double>>(
      A.device(), method, A, Preconditioner<double>(), GmresOptions{.restart = gmres_restart});
  return {"Windrow", [solver, &on] {
            const SolveReport report = solver->solve(
                on.x, on.y,
                {.rtol = 0, .max_iterations = timed_iterations, .start_from_zero = true});
            if (report.iterations != timed_iterations) {
              throw std::runtime_error(fmt::format("Windrow stopped after {} iterations: {}",
                                                   report.iterations, describe(report.reason)));
            }
          }};
}

std::vector<Contender> peers_of(Method method, Resident<double>& on) {
#if WINDROW_BENCH_CUSPARSE && WINDROW_BENCH_CUBLAS
  if (on.device.kind() == DeviceKind::cuda) {
    return (method == Method::cg ? cuda_cg_peers : cuda_gmres_peers)(on, cusparse_products(on));
  }
#endif
  if (on.device.kind() == DeviceKind::cpu && method == Method::cg) return {eigen_cg_peer(on)};
  return {};
}

/// A large solve is long enough to be a batch by itself, and its check has warmed it.
double iteration_microseconds(const Run& run, const std::function<void()>& solve) {
  constexpr double long_enough_us = 20e3;
  run.device.synchronize();
  const double once = 1e6 * cli::seconds_of(run.device, solve);
  return (once >= long_enough_us ? once : microseconds(run, solve)) / timed_iterations;
}

void time_method(const Run& run, const Result& blank, Method method, Resident<double>& on,
                 const std::vector<Matrix<double>>& matrices) {
  Field field{{}, peers_of(method, on), {}, iteration_microseconds};
  for (const Matrix<double>& A : matrices) field.ours.push_back(ours(A, method, on));
  SolutionCheck check(on.problem);
  std::vector<Result> results = race(run, blank, field, [&](const Contender& contender) {
    fill(on.device, 1e30, on.y);
    contender.call();
    check(contender.name, on.y.to_host());
  });
  for (std::size_t i = 0; i < results.size(); ++i) {
    results[i].layout = matrices[i].statistics().kernels;
    run.report(results[i]);
  }
}

void time_case(const Run& run, const SolveCase& recipe) {
  std::vector<Method> methods;
  for (const Method method : {Method::cg, Method::gmres}) {
    if (run.wants(recipe.name) || run.wants(row_name(recipe, method))) methods.push_back(method);
  }
  if (methods.empty()) return;

  const Problem<double> problem = recipe.generate(run);
  Resident<double> on(run.device, problem);
  std::vector<Matrix<double>> matrices;
  matrices.reserve(run.tunings.size());
  for (const std::string& tuning : run.tunings) {
    matrices.emplace_back(run.sibling(tuning), on.view());
  }
  for (const Method method : methods) {
    time_method(run, blank_result(run, recipe, method, problem), method, on, matrices);
  }
}

}  // namespace

void run_solve_suite(const Run& run) {
  if (!run.types.empty() && std::count(run.types.begin(), run.types.end(), "double") == 0) return;
  for (const SolveCase& recipe : solve_cases) time_case(run, recipe);
}

}  // namespace windrow::bench
