#pragma once

// Sums in twice the precision of a double: Ogita, Rump and Oishi's Dot2.

#include "core/scalars.hpp"

namespace windrow {

/// A sum, and the rounding errors that it has made.
struct CompensatedSum {
  double rounded;
  double errors;

  WINDROW_INLINE void add(double term, double error_of_term) {
    const double sum = rounded + term;
    const double absorbed = sum - rounded;
    errors += (rounded - (sum - absorbed)) + (term - absorbed) + error_of_term;
    rounded = sum;
  }
  WINDROW_INLINE void add_product(double a, double x) { add(a * x, fused(a, x, -(a * x))); }
  WINDROW_INLINE void add_product(float a, float x) { add(double{a} * x, 0); }

  template <class Real>
  WINDROW_INLINE Real taken_from(Real b) const {
    return static_cast<Real>((b - rounded) - errors);
  }
};

}  // namespace windrow
