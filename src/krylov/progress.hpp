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
  /// rounding errors of |A| |x|, whose square `square_of_terms` estimates. On a singular matrix, x
  /// can grow until that is all there is, and such an iterate must not pass for the best.
  ///
  /// The iterate that was last written is `lag_of_x` iterations behind this one.
  WINDROW_INLINE bool end_iteration(Real residual, Real square_of_terms, int lag_of_x = 0) {
    // Loads that come before any store or square root are one trip to memory.
    const std::int64_t done = iterations + 1;
    const std::int64_t best_before = best_iteration;
    const Real least_before = least_residual;
    const int newest = x_written;
    const bool goes_on = residual > target && is_finite(residual);

    const Real at_most = fused(epsilon, square_root(square_of_terms), residual);
    const std::int64_t best = at_most < least_before ? done : best_before;
    residuals[(done - 1) % remembered_residuals] = residual;
    iterations = done;
    least_residual = best == done ? at_most : least_before;
    best_iteration = best;
    x_read = newest;
    x_written = best == done - lag_of_x && best > 0 ? 1 - newest : newest;
    if (!goes_on) halt = is_finite(residual) ? Halt::reached_target : Halt::not_finite;
    return goes_on;
  }

  bool has_earlier_best() const { return best_iteration > 0 && best_iteration < iterations; }
};

}  // namespace windrow::krylov
