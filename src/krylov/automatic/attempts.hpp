#pragma once

// The attempts of one automatic solve, which add up to one report and keep the best x.

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "core/arithmetic.hpp"
#include "krylov/solver_state.hpp"
#include "krylov/watch.hpp"
#include "windrow/vector.hpp"

namespace windrow::krylov {

template <class T>
struct Attempts {
  const Device& device;
  In<T> b;
  Out<T> x;
  const SolveOptions& options;
  double b_norm = norm(device, b);
  SolveReport report = {};

  std::int64_t iterations_left() const { return options.max_iterations - report.iterations; }
  double target() const { return std::max(detail::rtol_of<T>(options) * b_norm, options.atol); }

  /// Whether the last has ended the solve, whatever else could be tried.
  bool are_over() const {
    using enum StopReason;
    const StopReason reason = report.reason;
    return report.converged() || reason == iteration_limit || reason == cancelled ||
           reason == callback_failed || !std::isfinite(report.history.front());
  }

  /// Solves from the best x so far, until `gives_up(iterations done, iterations to go)`.
  template <class GivesUp>
  void run(Solver<T>& solver, Choice choice, const GivesUp& gives_up) {
    const bool is_first = report.attempts.empty();
    SolveOptions own = options;
    own.start_from_zero = is_first && options.start_from_zero;
    own.max_iterations = iterations_left();
    const Array<T> before = own.start_from_zero ? Array<T>() : Array<T>(device, x);

    constexpr double epsilon = std::numeric_limits<RealOf<T>>::epsilon();
    const double goal = std::max(target(), epsilon * b_norm);
    // One that has met the goal and still failed says nothing of the light rows.
    Watch watch(report.residual > goal ? report.residual : b_norm, goal);
    bool is_given_up = false;
    const std::int64_t of_caller =
        options.monitor ? std::gcd(options.monitor_interval, report.iterations) : 0;
    own.monitor_interval = std::gcd(Watch::interval, of_caller);
    own.monitor = [&](const SolveProgress& now) {
      const SolveProgress whole{report.iterations + now.iterations, now.residual,
                                now.relative_residual};
      if (options.monitor && whole.iterations % options.monitor_interval == 0 &&
          !options.monitor(whole))
        return false;
      if (now.iterations % Watch::interval != 0) return true;
      watch.look(now.residual);
      is_given_up = gives_up(static_cast<double>(now.iterations), watch.iterations_to_go());
      return !is_given_up;
    };
    SolveReport found = solver.solve(b, x, own);
    if (is_given_up && found.reason == StopReason::cancelled) found.reason = StopReason::too_slow;
    add(std::move(choice), found);

    // An attempt that fails may leave x worse than it found it. Only a sole one has the last word.
    const bool is_worse = found.residual > std::max(found.history.front(), goal);
    if (found.converged() || !is_worse || (is_first && are_over())) return;
    own.start_from_zero ? fill(device, 0, x) : copy(device, before, x);
    device.synchronize();
    report.relative_residual *= found.history.front() / found.residual;
    report.residual = found.history.front();
  }

 private:
  void add(Choice choice, const SolveReport& found) {
    report.history.insert(report.history.end(),
                          found.history.begin() + (report.attempts.empty() ? 0 : 1),
                          found.history.end());
    report.attempts.push_back(
        {std::move(choice), found.reason, found.iterations, found.relative_residual});
    report.reason = found.reason;
    report.iterations += found.iterations;
    report.renumbered_iterations += found.renumbered_iterations;
    report.residual = found.residual;
    report.relative_residual = found.relative_residual;
    report.hint = found.hint;
  }
};

}  // namespace windrow::krylov
