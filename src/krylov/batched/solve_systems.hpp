#pragma once

// A whole solve for a crew. As in krylov/rounds.hpp, it goes in rounds, and only the true residual
// decides what has converged and which x is kept.

#include <limits>

#include "krylov/batched/round.hpp"

namespace windrow::batch::WINDROW_CREWS {

template <class N, class Method>
class Solving {
  using Real = RealOf<N>;
  using Vector = typename Group<N>::Vector;
  template <class Value>
  using Each = typename Group<N>::template Each<Value>;
  static constexpr int lanes = Group<N>::lanes;
  static constexpr Real least_normal = std::numeric_limits<Real>::min();
  static constexpr Real epsilon = std::numeric_limits<Real>::epsilon();
  /// As in krylov/inspector.hpp.
  static constexpr Real slack_for_light_rows = 32;

 public:
  static std::int64_t room(int rows) { return 5 * rows + Group<N>::partial_sums; }

  WINDROW_HERE Solving(Group<N>& group, const Task<N>& task)
      : group_(group),
        task_(task),
        b_(group.take_vector()),
        x_(group.take_vector()),
        weights_(group.take_vector()) {
    round_.r = group.take_vector();
    round_.d = group.take_vector();
    round_.max_iterations = task.max_iterations;
    round_.iterations = {};
    group.take_room_for_sums();
  }

  WINDROW_HERE void run(const typename Method::Settings& settings) {
    const Each<bool> is_wanted = group_.each([&](int lane) {
      if (!group_.is_real(lane) || !task_.is_second) return group_.is_real(lane);
      const StopReason reason = task_.reports[group_.system(lane)].reason;
      return reason != StopReason::converged && reason != StopReason::zero_rhs &&
             reason != StopReason::not_finite;
    });
    if (!group_.any(is_wanted)) return;
    load();
    const Method method(group_, settings, weights_);
    Each<bool> is_open = start(is_wanted);
    while (group_.any(is_open)) {
      for (int lane = 0; lane < lanes; ++lane) {
        round_.running[lane] = is_open[lane];
        round_.excuse[lane] = StopReason::stagnated;
        // The recurrence gets some room for its error, but no aim that rounding would hide.
        round_.aim[lane] = residual_[lane] * larger(Real(0.5) / excess_[lane], epsilon);
      }
      method.correct(round_);
      judge(is_open);
    }
    store(is_wanted);
  }

 private:
  /// Residuals are kept in units of b's largest element, so that their squares are in range.
  struct Standing {
    Each<Real> residual;
    Each<Real> excess;  ///< At most 1 if it has converged.
  };

  WINDROW_HERE void load() {
    const Systems<N>& A = group_.A;
    group_.share(0, A.rows, [&](int row) {
      const Each<Real> sizes =
          group_.fold(group_.each([](int /*lane*/) { return least_normal; }), A.offsets[row],
                      A.offsets[row + 1], 1, [&](int e, int lane, Real most) {
                        return larger(most, rough_modulus(group_.values(e, lane)));
                      });
      group_.crew.in_lanes([&](int lane) { weights_(row, lane) = from_real<N>(1 / sizes[lane]); });
      for (int lane = 0; lane < lanes; ++lane) {
        const std::int64_t place = group_.system(lane) * A.rows + row;
        b_(row, lane) = task_.b[place];
        x_(row, lane) = task_.start_from_zero ? N{} : task_.x[place];
      }
    });
  }

  WINDROW_HERE N weighted(int i, int lane, N value) const {
    return times_real(real_part(weights_(i, lane)), value);
  }

  WINDROW_HERE Each<bool> start(const Each<bool>& is_wanted) {
    const Each<Real> largest = group_.largest(b_);
    unit_ = group_.each(
        [&](int lane) { return smaller(larger(largest[lane], least_normal), 1 / least_normal); });
    per_unit_ = group_.each([&](int lane) { return 1 / unit_[lane]; });
    group_.set(round_.r, [&](int i, int lane) { return times_real(per_unit_[lane], b_(i, lane)); });
    const Each<Real> heaviest =
        group_.largest([&](int i, int lane) { return weighted(i, lane, round_.r(i, lane)); });
    per_weight_ = group_.each([&](int lane) { return 1 / larger(heaviest[lane], least_normal); });
    b_norm_ = group_.norm(round_.r);
    weighted_b_norm_ = weighted_norm();
    const Standing standing =
        task_.start_from_zero ? standing_with(b_norm_, weighted_b_norm_, {}) : inspect(x_);
    residual_ = standing.residual;
    excess_ = standing.excess;
    return group_.each([&](int lane) {
      reason_[lane] = b_norm_[lane] == 0            ? StopReason::zero_rhs
                      : !is_finite(residual_[lane]) ? StopReason::not_finite
                      : excess_[lane] <= 1          ? StopReason::converged
                                                    : StopReason::iteration_limit;
      return is_wanted[lane] && reason_[lane] == StopReason::iteration_limit &&
             task_.max_iterations > 0;
    });
  }

  WINDROW_HERE Each<Real> weighted_norm() const {
    return group_.norm([&](int i, int lane) {
      return times_real(per_weight_[lane], weighted(i, lane, round_.r(i, lane)));
    });
  }

  /// Leaves the residual of x in r. One that is far below its own rounding errors is so by chance.
  WINDROW_HERE Standing inspect(Vector x) const {
    const Systems<N>& A = group_.A;
    group_.share(0, A.rows, [&](int row) {
      const Each<Real> terms = group_.fold(
          Each<Real>{}, A.offsets[row], A.offsets[row + 1], 1, [&](int e, int lane, Real sum) {
            return fused(rough_modulus(group_.values(e, lane)),
                         rough_modulus(x(A.columns[e], lane)), sum);
          });
      group_.crew.in_lanes([&](int lane) {
        round_.r(row, lane) = from_real<N>(per_unit_[lane] * terms[lane] * (epsilon / 16));
      });
    });
    const Each<Real> doubt = group_.norm(round_.r);
    group_.multiply(x, [&](int i, int lane, N sum) {
      round_.r(i, lane) = times_real(per_unit_[lane], b_(i, lane) - sum);
    });
    return standing_with(group_.norm(round_.r), weighted_norm(), doubt);
  }

  /// Heavy rows may not hide the others. A tolerance of zero counts as one far below rounding.
  WINDROW_HERE Standing standing_with(const Each<Real>& plain, const Each<Real>& of_weighted,
                                      const Each<Real>& doubt) const {
    const Real rtol = larger(task_.rtol, epsilon * epsilon);
    const Each<Real> credible =
        group_.each([&](int lane) { return larger(plain[lane], doubt[lane]); });
    return {credible, group_.each([&](int lane) {
              const Real relative =
                  larger(credible[lane] / b_norm_[lane],
                         of_weighted[lane] / weighted_b_norm_[lane] / slack_for_light_rows) /
                  rtol;
              return smaller(relative,
                             static_cast<Real>(double{credible[lane]} * unit_[lane] / task_.atol));
            })};
  }

  WINDROW_HERE void judge(Each<bool>& is_open) {
    const Vector candidate = round_.d;
    group_.set(candidate, [&](int i, int lane) {
      return fused_real(unit_[lane], candidate(i, lane), x_(i, lane));
    });
    const Standing found = inspect(candidate);
    // An unknown that no row reads would not show in the residual.
    const Each<Real> zeros =
        group_.norm([&](int i, int lane) { return times_real(Real{0}, candidate(i, lane)); });
    Each<bool> is_better{};
    for (int lane = 0; lane < lanes; ++lane) {
      if (!is_open[lane]) continue;
      const bool is_sound = zeros[lane] == 0 && is_finite(found.residual[lane]);
      const bool has_gained = found.excess[lane] < Real{Method::enough_progress} * excess_[lane];
      is_better[lane] = is_sound && found.excess[lane] < excess_[lane];
      if (is_better[lane]) {
        residual_[lane] = found.residual[lane];
        excess_[lane] = found.excess[lane];
      }
      const bool is_at_limit = round_.iterations[lane] >= task_.max_iterations;
      const StopReason excuse = is_sound ? round_.excuse[lane] : StopReason::breakdown;
      reason_[lane] = excess_[lane] <= 1 ? StopReason::converged
                      : is_at_limit      ? StopReason::iteration_limit
                                         : excuse;
      is_open[lane] = excess_[lane] > 1 && is_sound && has_gained && !is_at_limit &&
                      excuse != StopReason::indefinite;
    }
    group_.for_each(group_.A.rows, [&](int i, int lane) {
      if (is_better[lane]) x_(i, lane) = candidate(i, lane);
    });
    if (group_.any(group_.each([&](int lane) { return reason_[lane] == StopReason::breakdown; })))
      name_bad_values();
  }

  /// From a start of zero, a NaN or an Inf in A first shows as a breakdown.
  WINDROW_HERE void name_bad_values() {
    const Each<Real> zeros = group_.norm([&](int row, int lane) {
      N sum{};
      for (int e = group_.A.offsets[row]; e < group_.A.offsets[row + 1]; ++e)
        sum = fused_real(Real{0}, group_.values(e, lane), sum);
      return sum;
    });
    for (int lane = 0; lane < lanes; ++lane) {
      if (zeros[lane] != 0 && reason_[lane] == StopReason::breakdown)
        reason_[lane] = StopReason::not_finite;
    }
  }

  WINDROW_HERE void store(const Each<bool>& is_wanted) const {
    for (int lane = 0; lane < lanes; ++lane) {
      if (!is_wanted[lane]) continue;
      const bool is_trivial = reason_[lane] == StopReason::zero_rhs;
      N* const x = task_.x + group_.system(lane) * group_.A.rows;
      for (int i = group_.crew.worker(); i < group_.A.rows; i += group_.crew.workers())
        x[i] = is_trivial ? N{} : x_(i, lane);
      if (group_.crew.worker() != 0) continue;
      SystemReport& report = task_.reports[group_.system(lane)];
      const double residual = is_trivial ? 0 : residual_[lane];
      report = {reason_[lane], task_.method,
                (task_.is_second ? report.iterations : 0) + round_.iterations[lane],
                residual * unit_[lane], is_trivial ? 0 : residual / b_norm_[lane]};
    }
  }

  Group<N>& group_;
  const Task<N>& task_;
  Vector b_;
  Vector x_;
  Vector weights_;  ///< The inverse of each row's largest entry.
  Round<N> round_;
  Each<Real> unit_, per_unit_, per_weight_, b_norm_, weighted_b_norm_, residual_, excess_;
  Each<StopReason> reason_;
};

}  // namespace windrow::batch::WINDROW_CREWS
