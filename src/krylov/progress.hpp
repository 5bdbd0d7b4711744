#pragma once

#include <cstdint>
#include <limits>

#include "core/arithmetic.hpp"

namespace windrow::krylov {

/// Why a recurrence has ended by itself.
enum class Halt { none, reached_target, breakdown, diverged, indefinite, not_finite };

/// The host must look at least so often, or residuals are lost.
inline constexpr int remembered_residuals = 256;

/// The stopping test, in the device's memory. Once it has halted, every step is skipped, so it does
/// not matter when the host finds out.
template <class Real>
struct Progress {
  static constexpr Real epsilon = std::numeric_limits<Real>::epsilon();

  // What every step reads comes first, so that one load from memory brings it.
  Halt halt;
  /// A method whose residual may grow has two vectors for x. Its next update reads one and writes
  /// the same, or the other if it would overwrite the best iterate. So keeping that costs no copy.
  int x_read;
  int x_written;
  std::int64_t iterations;
  Real target;
  Real least_residual;          ///< With its drift.
  std::int64_t best_iteration;  ///< The one that had it, or 0.
  Real residuals[remembered_residuals];

  WINDROW_INLINE bool has_halted() const { return halt != Halt::none; }

  /// Returns whether the method goes on. The true residual drifts from the recurrence's by the
  /// rounding errors of `size_of_terms`, an estimate of |A| |x|. On a singular matrix, x can grow
  /// until that is all there is, and such an iterate must not pass for the best.
  WINDROW_INLINE bool end_iteration(Real residual, Real size_of_terms) {
    const bool goes_on = residual > target && is_finite(residual);
    const Real at_most = fused(epsilon, size_of_terms, residual);
    const bool is_best = at_most < least_residual;
    const std::int64_t done = iterations + 1;
    residuals[(done - 1) % remembered_residuals] = residual;
    iterations = done;
    if (is_best) {
      least_residual = at_most;
      best_iteration = done;
    }
    if (!goes_on) halt = is_finite(residual) ? Halt::reached_target : Halt::not_finite;
    return goes_on;
  }

  /// Says which iterate the last update of x has written.
  WINDROW_INLINE void plan_update_of_x(std::int64_t iteration) {
    const int newest = x_written;
    x_written = best_iteration == iteration && iteration > 0 ? 1 - newest : newest;
    x_read = newest;
  }

  bool has_earlier_best() const { return best_iteration > 0 && best_iteration < iterations; }
};

}  // namespace windrow::krylov
