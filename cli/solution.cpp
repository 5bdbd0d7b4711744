#include "solution.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "progress_line.hpp"
#include "timing.hpp"
#include "windrow/vector.hpp"

namespace windrow::cli {
namespace {

template <class T>
Array<T> on_device(const Device& device, const io::AnyVector& vector) {
  if (const auto* same = std::get_if<std::vector<T>>(&vector)) return {device, *same};
  const auto& real = std::get<std::vector<double>>(vector);
  return {device, std::vector<T>(real.begin(), real.end())};
}

template <class T>
Solution solve_with(const Device& device, const Operator<T>& A, const LinearSystem& system,
                    const SolveSettings& settings) {
  const Array<T> b = on_device<T>(device, system.b);
  Array<T> x = system.guess ? on_device<T>(device, *system.guess) : Array<T>(device, A.size());
  AutoOptions choices = settings.choices;
  choices.preconditioner_options.near_null_space = system.near_null_space.view();
  SolveOptions options{.rtol = settings.rtol,
                       .atol = settings.atol,
                       .max_iterations = settings.max_iterations,
                       .start_from_zero = !system.guess,
                       .null_space = system.null_space.view(),
                       .renumbers = settings.renumbers};
  ProgressLine progress;
  if (ProgressLine::is_wanted()) {
    options.monitor = [&](const SolveProgress& now) {
      progress.show(fmt::format("Solving: iteration {}, relative residual {:.2e}", now.iterations,
                                now.relative_residual));
      return true;
    };
  }

  Solution solution;
  solution.seconds = seconds_of(device, [&] {
    Solver<T> solver(device, A, choices);
    solution.report = solver.solve(b, x, options);
    const Preconditioner<T> M = solver.preconditioner();
    solution.singular_row = M.singular_row();
    solution.levels = M.levels();
    solution.factors = M.factors();
  });
  solution.b_norm = norm(device, b);
  solution.x = x.to_host();
  return solution;
}

}  // namespace

std::string summarise(const Attempt& attempt) {
  return fmt::format("{}{}, {} iteration{}: {}", method_name(attempt.method),
                     attempt.preconditioner == "none" ? "" : " with " + attempt.preconditioner,
                     attempt.iterations, attempt.iterations == 1 ? "" : "s",
                     describe(attempt.reason));
}

Solution find_solution(const Device& device, const LinearSystem& system,
                       const SolveSettings& settings) {
  const auto* real = std::get_if<Matrix<double>>(&system.A);
  if (real != nullptr && !is_complex(system.b) && !(system.guess && is_complex(*system.guess)))
    return solve_with<double>(device, *real, system, settings);
  const auto A = std::visit([](const auto& given) { return Operator<Complex>(given); }, system.A);
  return solve_with<Complex>(device, A, system, settings);
}

bool gained_nothing(const LinearSystem& system, const Solution& solution) {
  if (solution.report.converged()) return false;
  const auto is_zero = [](const auto& x) {
    return std::ranges::all_of(x, [](auto element) { return element == 0.0; });
  };
  const auto are_equal = [](const auto& x, const auto& y) { return std::ranges::equal(x, y); };
  return !std::isfinite(solution.report.residual) || std::visit(is_zero, solution.x) ||
         (system.guess && std::visit(are_equal, solution.x, *system.guess));
}

}  // namespace windrow::cli
