#pragma once

// The attempts of one automatic solve, which add up to one report and keep the best x.

#include <algorithm>
#include <functional>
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
  SolveReport& report;
  double b_norm = norm(device, b);

  std::int64_t iterations_left() const { return options.max_iterations - report.iterations; }
  double target() const { return std::max(detail::rtol_of<T>(options) * b_norm, options.atol); }

  /// Whether the last has ended the solve, whatever else could be tried.
  bool are_over() const {
    using enum StopReason;
    const StopReason reason = report.reason;
    return report.converged() || reason == iteration_limit || reason == cancelled ||
           reason == callback_failed || !std::isfinite(report.history.front());
  }

  /// One attempt, from the best x so far, until `gives_up(iterations done, iterations to go)`. Give
  /// `column()` to a solver, and then call `end`.
  class Next {
   public:
    Next(Attempts& attempts, std::function<bool(double, double)> gives_up)
        : all_(attempts),
          gives_up_(std::move(gives_up)),
          from_zero_(attempts.report.attempts.empty() && attempts.options.start_from_zero),
          before_(from_zero_ ? Array<T>() : Array<T>(attempts.device, attempts.x)),
          goal_(std::max(attempts.target(),
                         std::numeric_limits<RealOf<T>>::epsilon() * attempts.b_norm)),
          // One that has met the goal and still failed says nothing of the light rows.
          watch_(attempts.report.residual > goal_ ? attempts.report.residual : attempts.b_norm,
                 goal_) {}

    typename detail::SolverState<T>::Column column() {
      SolveOptions own = all_.options;
      own.start_from_zero = from_zero_;
      own.max_iterations = all_.iterations_left();
      own.monitor_interval =
          std::gcd(Watch::interval,
                   own.monitor ? std::gcd(own.monitor_interval, all_.report.iterations) : 0);
      own.monitor = [this](const SolveProgress& now) { return goes_on(now); };
      return {all_.b, all_.x, std::move(own), found_};
    }

    void end(Choice choice) {
      const bool is_first = all_.report.attempts.empty();
      if (is_given_up_ && found_.reason == StopReason::cancelled)
        found_.reason = StopReason::too_slow;
      all_.add(std::move(choice), found_);

      // An attempt that fails may leave x worse than it found it. Only a sole one has the last
      // word.
      const double start = found_.history.front();
      const bool is_worse = found_.residual > std::max(start, goal_);
      if (found_.converged() || !is_worse || (is_first && all_.are_over())) return;
      from_zero_ ? fill(all_.device, 0, all_.x) : copy(all_.device, before_, all_.x);
      all_.device.synchronize();
      all_.report.relative_residual *= start / found_.residual;
      all_.report.residual = start;
    }

   private:
    bool goes_on(const SolveProgress& now) {
      const SolveOptions& given = all_.options;
      const SolveProgress whole{all_.report.iterations + now.iterations, now.residual,
                                now.relative_residual};
      if (given.monitor && whole.iterations % given.monitor_interval == 0 && !given.monitor(whole))
        return false;
      if (now.iterations % Watch::interval != 0) return true;
      watch_.look(now.residual);
      is_given_up_ = gives_up_(static_cast<double>(now.iterations), watch_.iterations_to_go());
      return !is_given_up_;
    }

    Attempts& all_;
    std::function<bool(double, double)> gives_up_;
    bool from_zero_;
    Array<T> before_;
    double goal_;
    Watch watch_;
    bool is_given_up_ = false;
    SolveReport found_;
  };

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
