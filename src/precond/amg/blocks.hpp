#pragma once

// Small dense blocks, stored by rows. One thread works on each in place, so any size will do.

#include <cstdint>

#include "core/scalars.hpp"
#include "core/scramble.hpp"
#include "precond/amg/setup.hpp"

namespace windrow::multigrid {

template <class W>
WINDROW_INLINE double sum_of_squares(const W* values, int count) {
  double sum = 0;
  for (int i = 0; i < count; ++i) sum += squared_modulus(values[i]);
  return sum;
}

/// |a|, for an a that is not near the ends of the range.
template <class W>
WINDROW_INLINE double size_of(W a) {
  if constexpr (is_complex<W>) {
    return square_root(squared_modulus(a));
  } else {
    return magnitude(a);
  }
}

/// The Frobenius norm.
template <class W>
WINDROW_INLINE double size_of(const W* values, int count) {
  return count == 1 ? size_of(*values) : square_root(sum_of_squares(values, count));
}

/// a / |a|, or 1.
template <class W>
WINDROW_INLINE W phase_of(W a) {
  return is_zero(a) ? from_real<W>(1) : over_real(a, modulus(a));
}

/// Below zero, a pivot may still be a rounding error if it is no more than so many times the least.
inline constexpr double doubtful = 1e3;

/// Replaces the upper triangle of a Hermitian block by the U of Uᴴ U, and clears the rest. A pivot
/// that is at most `relative` times its entry, or `absolute`, leaves a row of zeros.
template <class W>
WINDROW_INLINE Pivots factor_cholesky(W* block, int size, double relative, double absolute) {
  Pivots found = Pivots::positive;
  for (int r = 0; r < size; ++r) {
    W* const row = block + r * size;
    const double least = larger(relative * magnitude(real_part(row[r])), absolute);
    for (int c = 0; c < r; ++c) row[c] = {};
    for (int c = r; c < size; ++c) {
      W rest = row[c];
      for (int m = 0; m < r; ++m)
        rest = rest - conjugate(block[m * size + r]) * block[m * size + c];
      row[c] = rest;
    }
    const double pivot = real_part(row[r]);
    if (!(pivot > least))
      found =
          larger(found, pivot < -doubtful * least ? Pivots::some_negative : Pivots::some_dropped);
    const double root = pivot > least ? square_root(pivot) : 0;
    row[r] = from_real<W>(root);
    for (int c = r + 1; c < size; ++c) row[c] = root > 0 ? over_real(row[c], root) : W{};
  }
  return found;
}

/// For such a U. A row of zeros gives a column of zeros.
template <class W>
WINDROW_INLINE void invert_triangle(W* upper, int size) {
  for (int c = 0; c < size; ++c) {
    const double root = real_part(upper[c * size + c]);
    const double inverse = root > 0 ? 1 / root : 0;
    upper[c * size + c] = from_real<W>(inverse);
    for (int r = 0; r < c; ++r) {
      W sum{};
      for (int m = r; m < c; ++m) sum = sum + upper[r * size + m] * upper[m * size + c];
      upper[r * size + c] = -inverse * sum;
    }
  }
}

/// row = row U.
template <class W>
WINDROW_INLINE void multiply_by_triangle(W* __restrict row, const W* __restrict upper, int size) {
  for (int c = size - 1; c >= 0; --c) {
    W sum{};
    for (int m = 0; m <= c; ++m) sum = sum + row[m] * upper[m * size + c];
    row[c] = sum;
  }
}

}  // namespace windrow::multigrid
