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
  const Array<T> b = on_device<T>(device, system.b.values);
  Array<T> x =
      system.guess ? on_device<T>(device, system.guess->values) : Array<T>(device, b.size());
  AutoOptions choices = settings.choices;
  choices.preconditioner_options.near_null_space = view_of(system.near_null_space);
  SolveOptions options{.rtol = settings.rtol,
                       .atol = settings.atol,
                       .max_iterations = settings.max_iterations,
                       .start_from_zero = !system.guess,
                       .null_space = view_of(system.null_space),
                       .renumbers = settings.renumbers};
  const std::int64_t rows = A.size();
  const std::int64_t count = system.b.count;
  Solution solution;
  ProgressLine progress;
  if (ProgressLine::is_wanted()) {
    options.monitor = [&](const SolveProgress& now) {
      const std::int64_t column = std::ssize(solution.reports) + now.column + 1;
      progress.show(fmt::format("Solving{}: iteration {}, relative residual {:.2e}",
                                count > 1 ? fmt::format(" column {}", column) : "", now.iterations,
                                now.relative_residual));
      return true;
    };
  }

  Preconditioner<T> M;
  solution.seconds = seconds_of(device, [&] {
    Solver<T> solver(device, A, choices);
    for (std::int64_t first = 0; first < count; first += settings.columns_together) {
      const std::int64_t some = std::min(settings.columns_together, count - first);
      const auto part_of = [&](auto& all) {
        return DenseView{rows, some, StorageOrder::by_columns,
                         all.subview(first * rows, some * rows)};
      };
      for (SolveReport& report : solver.solve(part_of(b), part_of(x), options))
        solution.reports.push_back(std::move(report));
    }
    M = solver.preconditioner();
  });
  const auto failed = std::ranges::find_if_not(solution.reports, &SolveReport::converged);
  const std::int64_t shown = (failed - solution.reports.begin()) % count;
  solution.report = solution.reports[shown];
  solution.b_norm = norm(device, b.subview(shown * rows, rows));
  // M is that of whichever column chose last.
  if (std::ranges::all_of(solution.reports, [&](const SolveReport& other) {
        return other.reason == StopReason::zero_rhs ||
               other.attempts.back().preconditioner ==
                   solution.report.attempts.back().preconditioner;
      })) {
    solution.singular_row = M.singular_row();
    solution.levels = M.levels();
    solution.factors = M.factors();
  }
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
  if (real != nullptr && !is_complex(system.b.values) &&
      !(system.guess && is_complex(system.guess->values)))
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
  const auto is_finite = [](const SolveReport& report) { return std::isfinite(report.residual); };
  return std::ranges::none_of(solution.reports, is_finite) || std::visit(is_zero, solution.x) ||
         (system.guess && std::visit(are_equal, solution.x, system.guess->values));
}

}  // namespace windrow::cli
