#pragma once

#include "krylov/batched/group.hpp"

namespace windrow::batch::WINDROW_CREWS {

/// A method's attempt to solve A d = r from d = 0, for each system that is `running`. The lanes of
/// the others compute on, and what they find is dropped.
template <class N>
struct Round {
  using Real = RealOf<N>;
  using Vector = typename Group<N>::Vector;
  template <class Value>
  using Each = typename Group<N>::template Each<Value>;

  Vector r;  ///< The method may overwrite it.
  Vector d;
  Each<Real> aim;
  Each<bool> running;
  Each<int> iterations;
  int max_iterations;
  /// What to report if the round does not gain anything.
  Each<StopReason> excuse;

  /// Counts an iteration that has led to this residual, and returns whether it was the last.
  WINDROW_HERE bool ends_with(int lane, Real residual) {
    if (!running[lane]) return false;
    if (!is_finite(residual)) excuse[lane] = StopReason::breakdown;
    running[lane] =
        ++iterations[lane] < max_iterations && residual > aim[lane] && is_finite(residual);
    return !running[lane];
  }

  WINDROW_HERE bool gives_up_unless(int lane, bool is_sound, StopReason reason) {
    if (!running[lane] || is_sound) return false;
    excuse[lane] = reason;
    running[lane] = false;
    return true;
  }

  /// Takes the iterate of each system for which `ends(lane)`, and returns whether any goes on.
  template <class Ends>
  WINDROW_HERE bool goes_on(const Group<N>& group, Vector iterate, const Ends& ends) {
    const Each<bool> has_ended = group.each(ends);
    if (!group.any(has_ended)) return true;
    group.for_each(group.A.rows, [&](int i, int lane) {
      if (has_ended[lane]) d(i, lane) = iterate(i, lane);
    });
    return group.any(running);
  }
};

}  // namespace windrow::batch::WINDROW_CREWS
