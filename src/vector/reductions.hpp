#pragma once

// The operations that give numbers. vector/work.hpp says what they are made of.

#include "core/arithmetic.hpp"
#include "core/ranged_squares.hpp"
#include "vector/table.hpp"
#include "vector/work.hpp"

namespace windrow::vector {

/// The base of a reduction that adds.
template <class Total>
struct Adds {
  using Sum = Total;
  WINDROW_INLINE static Sum none() { return {}; }
};

/// results[j] = the sum of conj(x[i]) Y[j][i].
template <class N>
struct Dots : Adds<N> {
  static constexpr int held_bytes = 2 * sizeof(N);

  const N* x;
  ListTable<const N*> Y;
  N* results;

  template <class Tile, class Add>
  WINDROW_INLINE void operator()(const Tile& tile, Items items, const Add& add) const {
    const auto left = tile.load(x);
    WINDROW_NO_UNROLL
    for (int j = items.begin; j < items.end; ++j) {
      const auto right = tile.load(Y[j]);
      add(j, [&](int e, N sum) { return fused(conjugate_if(true, left[e]), right[e], sum); });
    }
  }

  /// Adding +0 hides how many zeros a device has added for tiles that do not exist.
  WINDROW_INLINE void finish(int j, N total) const { results[j] = total + N{}; }
};

/// results[j] = the sum of |X[j][i] W[j][i]|² where mask[i] > 0, or its root mean.
template <class N>
struct WeightedSquares : Adds<RealOf<N>> {
  using Real = RealOf<N>;
  static constexpr int held_bytes = sizeof(N) + 2 * sizeof(Real);

  ListTable<const N*> X;
  ListTable<const Real*> W;
  const Real* mask;  ///< Null: every element counts.
  Real mean_over;    ///< 0: the sum is wanted.
  Real* results;

  template <class Tile, class Add>
  WINDROW_INLINE void operator()(const Tile& tile, Items items, const Add& add) const {
    const auto marks = tile.load_if(mask != nullptr, mask);
    const Real bar = mask != nullptr ? 0 : -1;
    WINDROW_NO_UNROLL
    for (int j = items.begin; j < items.end; ++j) {
      const auto x = tile.load(X[j]);
      const auto w = tile.load(W[j]);
      add(j, [&](int e, Real sum) { return add_square(x[e], w[e], marks[e] > bar, sum); });
    }
  }

  WINDROW_INLINE static Real add_square(N x, Real weight, bool counts, Real sum) {
    const auto add = [&](Real part, Real to) {
      const Real term = zero_unless(counts, part * weight);
      return fused(term, term, to);
    };
    if constexpr (is_complex<N>) {
      return add(x.im, add(x.re, sum));
    } else {
      return add(x, sum);
    }
  }

  WINDROW_INLINE void finish(int j, Real total) const {
    results[j] = mean_over > 0 ? square_root(total / mean_over) : total;
  }
};

/// result = the 2-norm of x. A complex vector is given as its parts.
template <class Real>
struct Norm : Adds<RangedSquares<Real>> {
  const Real* x;
  Real* result;

  template <class Tile, class Add>
  WINDROW_INLINE void operator()(const Tile& tile, Items /*items*/, const Add& add) const {
    const auto parts = tile.load(x);
    using Squares = RangedSquares<Real>;
    if (tile.all([&](int e) { return Squares::is_usual(parts[e]); })) {
      add(0, [&](int e, Squares sum) { return sum.with_usual(parts[e]); });
    } else {
      add(0, [&](int e, Squares sum) { return sum.with(parts[e]); });
    }
  }

  WINDROW_INLINE void finish(int /*item*/, RangedSquares<Real> total) const {
    *result = total.root();
  }
};

}  // namespace windrow::vector
