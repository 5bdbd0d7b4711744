#pragma once

// The reductions of krylov/inspector.hpp. Each leaves its whole sum in `total`.

#include "krylov/steps.hpp"

namespace windrow::krylov {

template <class Real>
struct NormAndLargest {
  RangedSquares<Real> squares;
  Real largest;  ///< NaN if any is.

  /// By their bits, since a GPU's absolute value may leave the sign on a NaN.
  WINDROW_INLINE static Real larger_magnitude(Real a, Real b) {
    using Bits = BitsOf<Real>;
    constexpr Bits all_but_sign = ~std::make_unsigned_t<Bits>{0} >> 1;
    return same_bits<Real>(
        larger(same_bits<Bits>(a) & all_but_sign, same_bits<Bits>(b) & all_but_sign));
  }
  WINDROW_INLINE NormAndLargest operator+(const NormAndLargest& more) const {
    return {squares + more.squares, larger_magnitude(largest, more.largest)};
  }
};

/// The norm of one vector, with the bits of `norm`, and the largest magnitude in another.
template <class Real>
struct FindNormAndLargest : Adds<NormAndLargest<Real>> {
  using Sum = NormAndLargest<Real>;
  static constexpr int held_bytes = 4 * sizeof(Real);

  const Real* squared;
  const Real* searched;
  Sum* total;

  template <class Tile, class Add>
  WINDROW_INLINE void operator()(const Tile& tile, Items /*items*/, const Add& add) const {
    const auto first = tile.load(squared);
    const auto second = tile.load(searched);
    add(0, [&](int e, Sum sum) -> Sum {
      return {sum.squares.with(first[e]), Sum::larger_magnitude(sum.largest, second[e])};
    });
  }

  WINDROW_INLINE void finish(int /*item*/, Sum sum) const { *total = sum; }
};

/// Sums of squares: of the rows' sizes, and of b and r with each row divided by its size.
template <class Real>
struct EquilibratedSquares {
  Real of_sizes;
  Real of_b;
  Real of_r;

  WINDROW_INLINE EquilibratedSquares operator+(const EquilibratedSquares& more) const {
    return {of_sizes + more.of_sizes, of_b + more.of_b, of_r + more.of_r};
  }
};

/// Takes a row's size from the products of A with two probes, in both of which it seldom cancels.
template <class N>
struct EquilibrateByProbes : Adds<EquilibratedSquares<RealOf<N>>> {
  using Real = RealOf<N>;
  using Sum = EquilibratedSquares<Real>;
  static constexpr int held_bytes = 4 * sizeof(N);

  const N* probed[2];
  const N* b;
  const N* r;
  /// They keep the squares in range.
  Real factor_of_sizes;
  Real factor_of_b;
  Sum* total;

  template <class Tile, class Add>
  WINDROW_INLINE void operator()(const Tile& tile, Items /*items*/, const Add& add) const {
    const auto first = tile.load(probed[0]);
    const auto second = tile.load(probed[1]);
    const auto given = tile.load(b);
    const auto left = tile.load(r);
    add(0, [&](int e, Sum sum) -> Sum {
      const Real size = factor_of_sizes * larger(rough_modulus(first[e]), rough_modulus(second[e]));
      const Real weight = zero_unless(size > 0, 1 / size);
      const Real of_b = factor_of_b * rough_modulus(given[e]) * weight;
      const Real of_r = factor_of_b * rough_modulus(left[e]) * weight;
      return {fused(size, size, sum.of_sizes), fused(of_b, of_b, sum.of_b),
              fused(of_r, of_r, sum.of_r)};
    });
  }

  WINDROW_INLINE void finish(int /*item*/, Sum sum) const { *total = sum; }
};

}  // namespace windrow::krylov
