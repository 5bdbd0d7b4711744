#pragma once

// A whole solve for a crew. As in krylov/rounds.hpp, it goes in rounds, and only the true residual
// decides what has converged and which x is kept.

#include <limits>

#include "krylov/batched/residual.hpp"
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
  static constexpr Real greatest = std::numeric_limits<Real>::max();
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
    round_.aim = {};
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
      open_round(is_open);
      method.correct(round_);
      judge(is_open);
    }
    store(is_wanted);
  }

 private:
  /// Of a vector, whose squares are in range in this unit.
  struct Size {
    Each<Real> unit;
    Each<Real> in_units;  ///< The norm.
    Each<Real> weighted;  ///< The largest element, with each row divided by its largest entry.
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

  WINDROW_HERE Size measure(Vector r) const {
    const Each<Real> largest = group_.largest(r);
    const Each<Real> unit = group_.each(
        [&](int lane) { return smaller(larger(largest[lane], least_normal), 1 / least_normal); });
    const Each<Real> per_unit = group_.each([&](int lane) { return 1 / unit[lane]; });
    return {unit,
            group_.norm([&](int i, int lane) { return times_real(per_unit[lane], r(i, lane)); }),
            group_.largest([&](int i, int lane) {
              return times_real(real_part(weights_(i, lane)), r(i, lane));
            })};
  }

  /// Leaves the residual of x in r.
  WINDROW_HERE Size inspect(Vector x) const {
    find_residual(group_, b_, x, round_.r);
    return measure(round_.r);
  }

  WINDROW_HERE double relative(const Size& r, int lane) const {
    return double{r.unit[lane]} / of_b_.unit[lane] * (r.in_units[lane] / of_b_.in_units[lane]);
  }

  /// At most 1 if it has converged. Heavy rows may not hide the others. A tolerance of zero counts
  /// as one far below rounding.
  WINDROW_HERE Each<double> excess_of(const Size& r) const {
    return group_.each([&](int lane) {
      const double of_rows = double{smaller(r.weighted[lane], greatest)} / slack_for_light_rows /
                             smaller(larger(of_b_.weighted[lane], least_normal), greatest);
      return smaller(larger(relative(r, lane), of_rows) / larger(task_.rtol, epsilon * epsilon),
                     double{r.in_units[lane]} * r.unit[lane] / task_.atol);
    });
  }

  WINDROW_HERE Each<bool> start(const Each<bool>& is_wanted) {
    of_r_ = of_b_ = measure(b_);
    if (task_.start_from_zero) {
      group_.set(round_.r, b_);
    } else {
      of_r_ = inspect(x_);
    }
    excess_ = excess_of(of_r_);
    return group_.each([&](int lane) {
      reason_[lane] = of_b_.in_units[lane] == 0          ? StopReason::zero_rhs
                      : !is_finite(of_r_.in_units[lane]) ? StopReason::not_finite
                      : excess_[lane] <= 1               ? StopReason::converged
                                                         : StopReason::iteration_limit;
      return is_wanted[lane] && reason_[lane] == StopReason::iteration_limit &&
             task_.max_iterations > 0;
    });
  }

  WINDROW_HERE void open_round(const Each<bool>& is_open) {
    for (int lane = 0; lane < lanes; ++lane) {
      round_.running[lane] = is_open[lane];
      round_.excuse[lane] = StopReason::stagnated;
    }
    if constexpr (Method::works_in_units) {
      // The recurrence gets some room for its error, but no aim that rounding would hide.
      round_.aim = group_.each([&](int lane) {
        return of_r_.in_units[lane] * larger(static_cast<Real>(0.5 / excess_[lane]), epsilon);
      });
      group_.set(round_.r,
                 [&](int i, int lane) { return over_real(round_.r(i, lane), of_r_.unit[lane]); });
    }
  }

  WINDROW_HERE void judge(Each<bool>& is_open) {
    const Vector candidate = round_.d;
    group_.set(candidate, [&](int i, int lane) {
      return fused_real(Method::works_in_units ? of_r_.unit[lane] : Real{1}, candidate(i, lane),
                        x_(i, lane));
    });
    const Size found = inspect(candidate);
    const Each<double> excess = excess_of(found);
    Each<bool> is_better{};
    for (int lane = 0; lane < lanes; ++lane) {
      if (!is_open[lane]) continue;
      const bool is_sound = is_finite(found.in_units[lane]);
      const bool has_gained = excess[lane] < Method::enough_progress * excess_[lane];
      // In a heavy row, the rounding of the right x may leave more than b.
      is_better[lane] = is_sound && (excess[lane] < excess_[lane] ||
                                     found.weighted[lane] < of_r_.weighted[lane] / 1024);
      if (is_better[lane]) {
        of_r_.unit[lane] = found.unit[lane];
        of_r_.in_units[lane] = found.in_units[lane];
        of_r_.weighted[lane] = found.weighted[lane];
        excess_[lane] = excess[lane];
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
      report = {reason_[lane], task_.method,
                (task_.is_second ? report.iterations : 0) + round_.iterations[lane],
                is_trivial ? 0 : double{of_r_.in_units[lane]} * of_r_.unit[lane],
                is_trivial ? 0 : relative(of_r_, lane)};
    }
  }

  Group<N>& group_;
  const Task<N>& task_;
  Vector b_;
  Vector x_;
  Vector weights_;  ///< The inverse of each row's largest entry.
  Round<N> round_;
  Size of_b_, of_r_;
  Each<double> excess_;
  Each<StopReason> reason_;
};

}  // namespace windrow::batch::WINDROW_CREWS
