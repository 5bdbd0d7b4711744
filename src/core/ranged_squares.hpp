#pragma once

#include "core/arithmetic.hpp"

namespace windrow {

/// Sums of squares by Blue's method: very small and very large numbers are scaled, and kept apart.
template <class Real>
struct RangedSquares {
  // In each range, no square underflows and 2⁴⁸ of them do not overflow.
  static constexpr bool is_float = sizeof(Real) == sizeof(float);
  static constexpr auto largest_medium = static_cast<Real>(is_float ? 0x1p40 : 0x1p320);
  static constexpr auto factor = static_cast<Real>(is_float ? 0x1p88 : 0x1p704);
  static constexpr Real smallest_medium = largest_medium / factor;

  Real small;
  Real medium;
  Real large;

  WINDROW_INLINE RangedSquares with(Real part) const {
    const auto add_square = [&](bool in_range, Real scale, Real to) {
      const Real term = zero_unless(in_range, part) * scale;
      return fused(term, term, to);
    };
    const bool is_small = magnitude(part) < smallest_medium;
    const bool is_large = magnitude(part) > largest_medium;
    // A NaN is neither, and so is medium.
    return {add_square(is_small, factor, small), add_square(is_small == is_large, 1, medium),
            add_square(is_large, 1 / factor, large)};
  }
  /// Whether it adds nothing to the small and the large.
  WINDROW_INLINE static bool is_usual(Real part) {
    const Real size = magnitude(part);
    return (int{size <= largest_medium} & (int{size >= smallest_medium} | int{size == 0})) != 0;
  }
  WINDROW_INLINE RangedSquares with_usual(Real part) const {
    return {small, fused(part, part, medium), large};
  }
  WINDROW_INLINE RangedSquares with(Complex<Real> number) const {
    return with(number.re).with(number.im);
  }

  WINDROW_INLINE RangedSquares operator+(const RangedSquares& other) const {
    return {small + other.small, medium + other.medium, large + other.large};
  }

  WINDROW_INLINE Real root() const {
    if (large != 0) return square_root(large + medium / factor / factor) * factor;
    if (medium != 0) return square_root(medium + small / factor / factor);
    return square_root(small) / factor;
  }
};

}  // namespace windrow
