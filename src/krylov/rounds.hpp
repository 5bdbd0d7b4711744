#pragma once

// One solve. It goes in rounds: a recurrence finds a correction for the true residual, which is
// then computed again. So "converged" is only ever said of that, and a restart of GMRES, a replaced
// residual and a fresh start after a breakdown are all the same thing.

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "krylov/inspector.hpp"
#include "krylov/round.hpp"
#include "krylov/solver_state.hpp"

namespace windrow::krylov {

template <class T>
class Rounds {
  using N = Number<T>;
  static constexpr double epsilon = std::numeric_limits<RealOf<T>>::epsilon();

 public:
  /// For a b that is not zero. `workspace` is one vector.
  Rounds(const Solving<T>& solving, N* workspace, In<T> b, Out<T> x)
      : solving_(solving),
        system_(solving.system),
        recurrence_(solving.recurrence),
        options_(solving.options),
        report_(solving.report),
        b_(b),
        x_(x),
        tolerance_{std::max(detail::rtol_of<T>(options_) * solving.b_norm, options_.atol),
                   options_.atol},
        inspector_(system_, recurrence_, workspace, b, solving.b_norm, tolerance_),
        x_is_unwritten_(options_.start_from_zero) {}

  /// Solves, and fills in the report.
  void run() {
    try {
      while (Round<T>* const round = unfinished_round()) round->run();
    } catch (const detail::CallbackFailed&) {
      end_with(StopReason::callback_failed);
    }
    finish();
  }

  /// The round that has iterations to do, which may be a new one. Null once the solve has ended.
  Round<T>* unfinished_round() {
    if (!std::exchange(has_started_, true)) end_with(start());
    while (!has_ended_ && (!round_ || round_->iterations_to_queue() == 0)) {
      if (round_) end_with(end_round());
      if (!has_ended_) end_with(start_round());
    }
    return has_ended_ ? nullptr : &*round_;
  }

  /// Fills in the report of a solve that has ended.
  void finish() {
    if (tolerance_.admits(standing_)) report_.reason = StopReason::converged;
    if (x_is_unwritten_) fill(system_.device, 0, x_);
    // A residual that could not be confirmed must not look as if it had passed.
    report_.residual = standing_.residual + (report_.converged() ? 0 : standing_.doubt);
    report_.relative_residual = report_.residual / solving_.b_norm;
    inspector_.count_products(report_.iterations * recurrence_.products_per_iteration());
  }

 private:
  /// A round that takes less than this share off the true residual has stagnated.
  static constexpr double least_gain = 1e-6;
  /// A solve that is cut short returns its last iterate, whose error may be the smallest though its
  /// residual is not, unless that residual is so many times the best.
  static constexpr double much_worse = 10;

  void end_with(const std::optional<StopReason>& reason) {
    if (!reason) return;
    report_.reason = *reason;
    has_ended_ = true;
    round_.reset();
  }

  // Each of these three returns why the solve ends, if it does.

  std::optional<StopReason> start() {
    report_.history = {standing_.residual};  // In case a callback fails.
    if (std::isfinite(solving_.b_norm))
      standing_ = x_is_unwritten_ ? Standing{solving_.b_norm} : inspector_.inspect(x_);
    report_.history = {standing_.residual};
    if (!std::isfinite(standing_.residual)) return StopReason::not_finite;
    if (tolerance_.admits(standing_)) return StopReason::converged;
    if (system_.M != nullptr && system_.M->singular_row()) return StopReason::zero_diagonal;
    if (is_at_limit()) return StopReason::iteration_limit;

    system_.scaling = {};
    if (!inspector_.has_moderate_scale()) fit_scaling(system_, recurrence_);
    return {};
  }

  std::optional<StopReason> start_round() {
    round_.reset();
    if (!residual_is_of_x_ && !x_is_unwritten_) standing_ = inspector_.inspect(x_);
    if (standing_.residual == 0) return StopReason::stagnated;  // It cannot be confirmed.
    weighs_rows_ = weighs_rows_ || (standing_.residual <= tolerance_.whole && hides_rows());
    round_.emplace(solving_, next_task(share_of_goal_ * goal()));
    return {};
  }

  std::optional<StopReason> end_round() {
    std::optional<StopReason> reason = judge(*round_);
    if (reason == StopReason::stagnated && !weighs_rows_ && hides_rows()) {
      weighs_rows_ = true;  // The heavy rows have reached their rounding errors.
      reason.reset();
    }
    is_varied_ = reason == StopReason::breakdown && !is_varied_ && recurrence_.vary_next_round();
    if (reason && !is_varied_) return diagnose(*round_, *reason);
    // The recurrence has proved too hopeful, so from now on it leaves room for its error.
    if (round_->halt() == Halt::reached_target) share_of_goal_ = 0.5;
    return {};
  }

  bool hides_rows() const {
    return standing_.of_light_rows > std::max(standing_.residual, tolerance_.whole);
  }

  /// What the rounds try to reduce, and how far. Light rows that were hidden get no slack.
  double merit(const Standing& x) const {
    return x.doubt + (weighs_rows_ ? hypotenuse(x.residual, x.of_light_rows) : x.residual);
  }
  double goal() const { return tolerance_.whole / (weighs_rows_ ? slack_for_light_rows : 1); }

  /// Sets the scaling for it. No aim is below what the true residual could follow.
  typename Round<T>::Task next_task(double aim) {
    N* const r = recurrence_.residual();
    if (!weighs_rows_) {
      const double start = standing_.residual;
      return {x_is_unwritten_ ? b_ : In<T>(system_.view(r)), start,
              std::max(aim < start ? aim : start / 2, epsilon * start)};
    }
    // To stay symmetric, a matrix takes half of each weight on either side. The recurrence then
    // sees too little of the light rows, by up to the largest root.
    const int right = recurrence_.needs_symmetry() ? 1 : 0;
    system_.scaling = {.roots = inspector_.roots(), .left = 2 - right, .right = right};
    fit_scaling(system_, recurrence_);
    const Out<T> weighted = system_.view(system_.rescale(r, 0, system_.scaling.left, r));
    const double start = norm(system_.device, weighted);
    const double lowest = right == 1
                              ? std::max(aim / inspector_.largest_root(), epsilon * epsilon * start)
                              : std::max(aim, epsilon * start);
    return {weighted, start, lowest, merit(standing_) / start};
  }

  /// Corrects x, unless that would spoil it. Returns nothing if another round should follow.
  std::optional<StopReason> judge(Round<T>& round) {
    const double before = merit(standing_);
    const bool is_cut_short = round.halt() == Halt::none && !recurrence_.restart();
    double of_last = before;
    residual_is_of_x_ = false;
    if (round.iterations() > 0) {
      const auto [last, best] = round.finish(x_is_unwritten_ ? std::optional<In<T>>() : x_);
      const Standing standing = inspector_.inspect(system_.view(last));
      report_.history.back() = standing.residual;
      of_last = merit(standing);
      const bool is_expected = is_cut_short && of_last <= much_worse * round.least_residual();
      consider(last, standing, is_expected);
      if (best != nullptr && !is_expected && round.least_residual() < merit(standing_))
        consider(best, inspector_.inspect(system_.view(best)), false);
    }
    if (tolerance_.admits(standing_) && (!weighs_rows_ || merit(standing_) <= goal()))
      return StopReason::converged;
    if (round.halt() == Halt::not_finite || !std::isfinite(of_last)) return StopReason::not_finite;
    if (round.halt() == Halt::indefinite) return StopReason::indefinite;
    if (round.is_cancelled()) return StopReason::cancelled;
    if (is_at_limit()) return StopReason::iteration_limit;
    if (round.halt() == Halt::diverged) return StopReason::stagnated;
    if (round.halt() == Halt::breakdown) {
      if (of_last < (1 - least_gain) * before || merit(standing_) < before / 2) return {};
      return StopReason::breakdown;
    }
    if (of_last < (1 - least_gain) * before && of_last <= 2 * merit(standing_)) return {};
    return StopReason::stagnated;
  }

  /// Takes a candidate that has just been inspected, if it is better or the caller expects it.
  void consider(N* candidate, const Standing& standing, bool is_expected) {
    residual_is_of_x_ = tolerance_.admits(standing) != tolerance_.admits(standing_)
                            ? tolerance_.admits(standing)
                            : is_expected || merit(standing) < merit(standing_);
    if (!residual_is_of_x_) return;
    copy(system_.device, system_.view(candidate), x_);
    x_is_unwritten_ = false;
    standing_ = standing;
  }

  /// A matrix that is not symmetric may still suit such a method, as one with rows of the identity
  /// often does. So that is looked for only once the method has failed.
  StopReason diagnose(const Round<T>& round, StopReason reason) {
    const bool has_failed =
        reason == StopReason::iteration_limit
            ? round.has_lost_its_way()
            : round.halt() != Halt::none && round.halt() != Halt::reached_target;
    // A recurrence that rests on symmetry may also just promise what x does not keep.
    const bool has_misled =
        standing_.residual > std::max(much_worse * round.least_residual(), 1e-3 * solving_.b_norm);
    const bool is_to_blame = (has_failed || has_misled) && recurrence_.needs_symmetry() &&
                             !tolerance_.admits(standing_) && is_asymmetric(system_, recurrence_);
    return is_to_blame ? StopReason::not_symmetric : reason;
  }

  bool is_at_limit() const { return report_.iterations == options_.max_iterations; }

  const Solving<T>& solving_;
  System<T>& system_;
  Recurrence<T>& recurrence_;
  const SolveOptions& options_;
  SolveReport& report_;
  In<T> b_;
  Out<T> x_;
  Tolerance tolerance_;
  Inspector<T> inspector_;

  bool x_is_unwritten_;  ///< It stands for zero.
  Standing standing_{std::numeric_limits<double>::quiet_NaN()};
  bool residual_is_of_x_ = true;
  bool weighs_rows_ = false;
  double share_of_goal_ = 1;
  bool is_varied_ = false;
  bool has_started_ = false;
  bool has_ended_ = false;
  std::optional<Round<T>> round_;
};

}  // namespace windrow::krylov
