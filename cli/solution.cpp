#include "solution.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "method_choice.hpp"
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

/// One solve with vectors of T.
template <class T>
class Solve {
 public:
  Solve(const Device& device, const Operator<T>& A, const LinearSystem& system,
        const SolveSettings& settings)
      : device_(device),
        A_(A),
        system_(system),
        settings_(settings),
        b_(on_device<T>(device, system.b)),
        x_(system.guess ? on_device<T>(device, *system.guess) : Array<T>(device, A.size())) {}

  Solution run(const std::vector<Method>& methods) && {
    solution_.seconds = seconds_of(device_, [&] { try_in_turn(methods, preconditioner()); });
    solution_.b_norm = norm(device_, b_);
    solution_.x = x_.to_host();
    return std::move(solution_);
  }

 private:
  Preconditioner<T> preconditioner() {
    const std::string wanted = settings_.preconditioning.value_or("jacobi");
    const auto M = Preconditioner<T>::named(device_, wanted, A_,
                                            {.near_null_space = system_.near_null_space.view()});
    solution_.levels = M.levels();
    solution_.singular_row = M.singular_row();
    if (solution_.singular_row && !settings_.preconditioning) return {};
    solution_.preconditioning = wanted;
    return M;
  }

  void try_in_turn(const std::vector<Method>& methods, const Preconditioner<T>& M) {
    for (const Method method : methods) {
      const bool is_last = method == methods.back();
      const std::int64_t limit =
          is_last ? iterations_left() : share_of_iterations(method, iterations_left());
      Array<T> x(device_, x_);
      const SolveReport report = Solver<T>(device_, method, A_, M, settings_.gmres)
                                     .solve(b_, x, options_for(method, limit));
      solution_.attempts.push_back({method, report});
      solution_.iterations += report.iterations;

      const bool goes_on = !is_last && iterations_left() > 0 && calls_for_another(method, report);
      // A method that fails may leave x worse than it found it. Only a sole one has the last word.
      const bool is_sole = !goes_on && solution_.attempts.size() == 1;
      if (is_sole || report.converged() || report.residual < report.history.front()) {
        x_ = std::move(x);
        solution_.residual = report.residual;
      } else {
        solution_.residual = report.history.front();
      }
      if (!goes_on) return;
    }
  }

  std::int64_t iterations_left() const { return settings_.max_iterations - solution_.iterations; }

  SolveOptions options_for(Method method, std::int64_t limit) {
    SolveOptions options{.rtol = settings_.rtol,
                         .atol = settings_.atol,
                         .max_iterations = limit,
                         .null_space = system_.null_space.view()};
    if (ProgressLine::is_wanted()) {
      options.monitor = [this, method](const SolveProgress& now) {
        progress_.show(fmt::format("Solving with {}: iteration {}, relative residual {:.2e}",
                                   method_name(method), solution_.iterations + now.iterations,
                                   now.relative_residual));
        return true;
      };
    }
    return options;
  }

  const Device& device_;
  Operator<T> A_;
  const LinearSystem& system_;
  const SolveSettings& settings_;
  Array<T> b_;
  Array<T> x_;
  Solution solution_;
  ProgressLine progress_;
};

}  // namespace

std::string summarise(const Attempt& attempt) {
  const std::int64_t iterations = attempt.report.iterations;
  return fmt::format("{}, {} iteration{}: {}", method_name(attempt.method), iterations,
                     iterations == 1 ? "" : "s", describe(attempt.report.reason));
}

Solution solve(const Device& device, const LinearSystem& system, const SolveSettings& settings) {
  std::vector<Method> methods =
      settings.method ? std::vector{*settings.method} : suitable_methods(device, system.A);
  if (!settings.method && !system.has_room_for_gmres) std::erase(methods, Method::gmres);
  const auto* real = std::get_if<Matrix<double>>(&system.A);
  if (real != nullptr && !is_complex(system.b) && !(system.guess && is_complex(*system.guess))) {
    return Solve<double>(device, *real, system, settings).run(methods);
  }
  const auto A = std::visit([](const auto& given) { return Operator<Complex>(given); }, system.A);
  return Solve<Complex>(device, A, system, settings).run(methods);
}

bool gained_nothing(const LinearSystem& system, const Solution& solution) {
  if (solution.attempts.back().report.converged()) return false;
  const auto is_zero = [](const auto& x) {
    return std::ranges::all_of(x, [](auto element) { return element == 0.0; });
  };
  const auto are_equal = [](const auto& x, const auto& y) { return std::ranges::equal(x, y); };
  return !std::isfinite(solution.residual) || std::visit(is_zero, solution.x) ||
         (system.guess && std::visit(are_equal, solution.x, *system.guess));
}

}  // namespace windrow::cli
