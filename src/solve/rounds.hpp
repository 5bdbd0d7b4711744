#pragma once

// One solve. It goes in rounds: a recurrence finds a correction for the true residual, which is
// then computed again. So "converged" is only ever said of that, and a restart of GMRES, a replaced
// residual and a fresh start after a breakdown are all the same thing.

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "core/append.hpp"
#include "core/call.hpp"
#include "solve/pacer.hpp"
#include "solve/recurrence.hpp"
#include "solve/system.hpp"
#include "windrow/solve.hpp"

namespace windrow::solve {

template <class T>
class Rounds {
  using Real = RealOf<T>;
  using Limits = std::numeric_limits<Real>;

 public:
  Rounds(System<T>& system, Recurrence<T>& recurrence, Pacer& pacer, Call& call, In<T> b, Out<T> x,
         const SolveOptions& options)
      : system_(system),
        device_(system.device),
        recurrence_(recurrence),
        pacer_(pacer),
        call_(call),
        b_(b),
        x_(x),
        options_(options),
        x_is_unwritten_(options.start_from_zero) {}

  SolveReport run() {
    try {
      report_.reason = solve();
    } catch (const detail::CallbackFailed&) {
      report_.reason = StopReason::callback_failed;
    }
    pacer_.note_length(report_.iterations);
    if (x_is_unwritten_) fill(device_, 0, x_);
    device_.synchronize();
    report_.relative_residual = b_norm_ == 0 ? 0 : report_.residual / b_norm_;
    call_.flops = products_ * flops_of_product_;
    call_.bytes_moved = products_ * bytes_of_product_;
    return std::move(report_);
  }

 private:
  /// A round that takes less than this share off the true residual has stagnated.
  static constexpr double least_gain = 1e-6;

  struct Round {
    /// The residual is multiplied by this power of two, so that its dots stay in range.
    Real scale;
    std::int64_t iterations = 0;
    Halt halt = Halt::none;
    bool is_cancelled = false;
  };

  StopReason solve() {
    b_norm_ = norm(device_, b_);
    if (b_norm_ == 0) {
      x_is_unwritten_ = true;
      begin_at(0);
      return StopReason::zero_rhs;
    }
    const double rtol = options_.rtol.value_or(sizeof(Real) == sizeof(float) ? 1e-5 : 1e-8);
    tolerance_ = std::max(rtol * b_norm_, options_.atol);
    begin_at(std::numeric_limits<double>::quiet_NaN());  // In case a callback fails.
    begin_at(x_is_unwritten_ ? b_norm_ : true_residual(x_));
    if (!std::isfinite(report_.residual) || !std::isfinite(b_norm_)) return StopReason::not_finite;
    if (report_.residual <= tolerance_) return StopReason::converged;
    if (system_.M.singular_row()) return StopReason::zero_diagonal;
    if (is_at_limit()) return StopReason::iteration_limit;

    double aim = tolerance_;
    for (bool is_varied = false;;) {
      const Round round = run_round(aim);
      const std::optional<StopReason> reason = judge(round);
      is_varied = reason == StopReason::breakdown && !is_varied && recurrence_.vary_next_round();
      if (reason && !is_varied) return *reason;
      if (is_varied && !x_is_unwritten_) true_residual(x_);
      // The recurrence has proved too hopeful, so from now on it leaves room for its error.
      if (round.halt == Halt::reached_target) aim = tolerance_ / 2;
    }
  }

  Round run_round(double aim) {
    const auto residual = static_cast<Real>(report_.residual);
    const int exponent =
        std::clamp(std::ilogb(residual), Limits::min_exponent, -Limits::min_exponent);
    Round round{std::ldexp(Real{1}, -exponent)};
    const Out<T> r = recurrence_.residual();
    scale(device_, round.scale, x_is_unwritten_ ? b_ : In<T>(r), r);

    // The true residual could not follow the recurrence below its rounding errors.
    const Real target = std::max(static_cast<Real>(aim * round.scale),
                                 Limits::epsilon() * (residual * round.scale));
    system_.set(system_.progress.data(), {target, Halt::none, 0, {}});
    recurrence_.start(residual * round.scale);

    while (const std::int64_t count = iterations_to_queue(round, aim)) {
      const auto* const M = system_.M.general();
      try {
        pacer_.queue(round.iterations, count,
                     {system_.A.revision(), M != nullptr ? M->revision() : 0});
      } catch (const detail::CallbackFailed&) {
        look(round);
        throw;
      }
      look(round);
    }
    return round;
  }

  std::int64_t iterations_to_queue(const Round& round, double aim) const {
    if (round.halt != Halt::none || round.is_cancelled) return 0;
    std::int64_t count = std::min(pacer_.until_next_look(report_.history, aim),
                                  options_.max_iterations - report_.iterations);
    if (const auto restart = recurrence_.restart())
      count = std::min(count, *restart - round.iterations);
    if (!options_.monitor) return count;
    return std::min(count,
                    options_.monitor_interval - report_.iterations % options_.monitor_interval);
  }

  void look(Round& round) {
    Progress<Real> progress;
    system_.progress.copy_to(host_view(&progress, 1));
    round.halt = progress.halt;
    for (; round.iterations < progress.iterations; ++round.iterations) {
      const double residual =
          double{progress.residuals[round.iterations % remembered_residuals]} / round.scale;
      append(report_.history, residual);
      products_ += recurrence_.products_per_iteration();
      if (++report_.iterations % options_.monitor_interval == 0 && options_.monitor)
        round.is_cancelled = !options_.monitor({report_.iterations, residual, residual / b_norm_});
    }
  }

  /// Corrects x, unless that would spoil it. Returns nothing if another round should follow.
  std::optional<StopReason> judge(const Round& round) {
    const double before = report_.residual;
    // The caller then expects the last iterate, whose error may be smaller though its residual is
    // not. That of GMRES is the smallest, unless it has gone wrong.
    const bool is_cut_short =
        round.halt == Halt::none && (round.is_cancelled || is_at_limit()) && !recurrence_.restart();
    double found = before;
    if (round.iterations > 0) {
      const Out<T> corrected = recurrence_.finish(round.iterations);
      linear_sum(device_, 1 / round.scale, corrected, x_is_unwritten_ ? 0 : 1, x_, corrected);
      found = report_.history.back() = true_residual(corrected);
      if (found < before || (is_cut_short && std::isfinite(found))) {
        copy(device_, corrected, x_);
        x_is_unwritten_ = false;
        report_.residual = found;
      }
    }
    if (report_.residual <= tolerance_) return StopReason::converged;
    if (round.halt == Halt::not_finite || !std::isfinite(found)) return StopReason::not_finite;
    if (round.halt == Halt::indefinite) return StopReason::indefinite;
    if (round.is_cancelled) return StopReason::cancelled;
    if (is_at_limit()) return StopReason::iteration_limit;
    if (found < (1 - least_gain) * before) return {};
    return round.halt == Halt::breakdown ? StopReason::breakdown : StopReason::stagnated;
  }

  /// Returns |b − A x|. Unless that is within the tolerance, b − A x is where a round starts.
  double true_residual(In<T> x) {
    const double found = residual_from(x, 1);
    if (found > tolerance_ || !std::isfinite(found)) return found;
    // A singular matrix can make x so large that A x is all rounding errors, which may add up to b.
    // Those of a multiple of x are others.
    constexpr auto factor = static_cast<Real>(0.7);
    scale(device_, factor, x, recurrence_.spare());
    const double again = residual_from(recurrence_.spare(), factor);
    return again > std::max(10 * tolerance_, std::sqrt(Limits::epsilon()) * b_norm_) ? again
                                                                                     : found;
  }

  double residual_from(In<T> multiple, Real factor) {
    const Out<T> r = recurrence_.residual();
    call_.flops = call_.bytes_moved = 0;
    system_.A.apply(device_, multiple, r);
    flops_of_product_ = call_.flops;
    bytes_of_product_ = call_.bytes_moved;
    ++products_;
    linear_sum(device_, -1 / factor, r, 1, b_, r);
    return norm(device_, r);
  }

  void begin_at(double residual) {
    report_.residual = residual;
    report_.history = {residual};
  }

  bool is_at_limit() const { return report_.iterations == options_.max_iterations; }

  System<T>& system_;
  const Device& device_;
  Recurrence<T>& recurrence_;
  Pacer& pacer_;
  Call& call_;
  In<T> b_;
  Out<T> x_;
  const SolveOptions& options_;

  bool x_is_unwritten_;  ///< It stands for zero.
  double b_norm_ = 0;
  double tolerance_ = 0;
  SolveReport report_;
  std::int64_t products_ = 0;
  std::int64_t flops_of_product_ = 0;
  std::int64_t bytes_of_product_ = 0;
};

}  // namespace windrow::solve
