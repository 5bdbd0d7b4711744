#pragma once

#include <cstdint>
#include <limits>

#include "core/scalars.hpp"

namespace windrow::precond {

/// Gauss-Jordan elimination, with the largest pivot of each column.
template <class N>
struct SquareBlock {
  static constexpr RealOf<N> epsilon = std::numeric_limits<RealOf<N>>::epsilon();

  const N* given;
  N* values;
  int stride;
  int order;
  std::uint8_t* pivots;
  /// Unless it is 0, the block must be definite with this sign, and then no rows are swapped.
  int sign = 0;

  /// Returns false if the block is singular, or is within rounding errors of that.
  WINDROW_INLINE bool invert() const {
    for (int i = 0; i < order * stride; ++i) values[i] = given[i];
    for (int k = 0; k < order; ++k) {
      pivots[k] = static_cast<std::uint8_t>(sign != 0 ? k : largest_from(k));
      for (int j = 0; j < order; ++j) swap(at(k, j), at(pivots[k], j));
      if (is_zero(at(k, k)) || static_cast<RealOf<N>>(sign) * real_part(at(k, k)) < 0) return false;
      eliminate(k);
    }
    for (int k = order - 1; k >= 0; --k) {
      for (int i = 0; i < order; ++i) swap(at(i, k), at(i, pivots[k]));
    }
    return !is_noise();
  }

  /// The terms a(i, j) × inverse(j, i) should add up to the order, and no scaling of rows or
  /// columns changes any of them. Their magnitudes add up to how many times a relative change in
  /// the entries can change the determinant. If a pivot was only a rounding error, the sum lacks 1.
  WINDROW_INLINE bool is_noise() const {
    N trace = from_real<N>(static_cast<RealOf<N>>(-order));
    RealOf<N> sensitivity = 0;
    for (int i = 0; i < order; ++i) {
      for (int j = 0; j < order; ++j) {
        if (!is_finite(given[i * stride + j])) return false;  // A solve says so.
        const N term = times(given[i * stride + j], at(j, i));
        trace = trace + term;
        sensitivity += rough_modulus(term);
      }
    }
    return !(rough_modulus(trace) + 2 * epsilon * sensitivity < RealOf<N>{0.5});
  }

  WINDROW_INLINE N& at(int i, int j) const { return values[i * stride + j]; }

  /// Part by part, since Clang copies a whole complex number through an AMD GPU's scratch memory.
  template <class Number>
  WINDROW_INLINE static void swap(Number& a, Number& b) {
    if constexpr (is_complex<Number>) {
      swap(a.re, b.re);
      swap(a.im, b.im);
    } else {
      const Number old = a;
      a = b;
      b = old;
    }
  }

  WINDROW_INLINE int largest_from(int k) const {
    int best = k;
    for (int i = k + 1; i < order; ++i) {
      if (modulus(at(i, k)) > modulus(at(best, k))) best = i;
    }
    return best;
  }

  /// Column k of the inverse takes the place of the column that becomes that of the identity.
  WINDROW_INLINE void eliminate(int k) const {
    const N inverse = over(from_real<N>(1), at(k, k));
    at(k, k) = from_real<N>(1);
    for (int j = 0; j < order; ++j) at(k, j) = times(inverse, at(k, j));
    for (int i = 0; i < order; ++i) {
      if (i == k) continue;
      const N factor = -at(i, k);
      at(i, k) = N{};
      for (int j = 0; j < order; ++j) at(i, j) = fused(factor, at(k, j), at(i, j));
    }
  }
};

}  // namespace windrow::precond
