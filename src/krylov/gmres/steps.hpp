#pragma once

// The steps of krylov/gmres/gmres.cpp, for the iteration that adds column j to the Hessenberg
// matrix.

#include <cstdint>

#include "krylov/steps.hpp"

namespace windrow::krylov::gmres {

/// Where the rotated Hessenberg matrix, an upper triangle, has a column.
WINDROW_INLINE int start_of_column(int j) { return j * (j + 1) / 2; }

/// Takes (a, b) to (conj(cosine) a + sine b, cosine b − sine a).
template <class N>
struct Rotation {
  N cosine;
  RealOf<N> sine;
};

template <class N>
struct State : StepBase<N> {
  N* basis;
  std::int64_t stride;
  N* triangle;
  N* rotated_rhs;
  Rotation<N>* rotations;
  N* first_dots;
  N* second_dots;
  RealOf<N>* newest_norm;  ///< Of the newest vector of the basis, until that is normalised.
  int j;

  WINDROW_INLINE N* v(int k) const { return basis + k * stride; }
  WINDROW_INLINE N* w() const { return v(j + 1); }

  /// w −= Σ c[k] v[k], in ascending k.
  template <class Tile>
  WINDROW_INLINE void subtract_from_w(const Tile& tile, const N* c) const {
    // The loads of a batch wait together. The last one is filled with terms of zero.
    constexpr int batch = 8;
    const auto old_w = tile.load(w());
    auto sum = tile.make([&](int e) { return old_w[e]; });
    WINDROW_NO_UNROLL
    for (int first = 0; first <= j; first += batch) {
      decltype(tile.load(basis)) terms[batch];
      N factors[batch];
      WINDROW_UNROLL
      for (int i = 0; i < batch; ++i) {
        terms[i] = tile.load(v(smaller(first + i, j)));
        factors[i] = first + i <= j ? -c[first + i] : N{};
      }
      tile.for_each([&](int e) {
        N element = sum[e];
        WINDROW_UNROLL
        for (int i = 0; i < batch; ++i) element = fused(factors[i], terms[i][e], element);
        sum[e] = element;
      });
    }
    tile.store(w(), [&](int e) { return sum[e]; });
  }
};

/// v[j] /= its norm, and with Jacobi z = M v[j].
template <class N>
struct Normalise : State<N> {
  N* z;

  template <class Tile>
  WINDROW_INLINE void operator()(const Tile& tile, Items /*items*/) const {
    const RealOf<N> factor = 1 / *this->newest_norm;
    const auto given = tile.load(this->v(this->j));
    auto unit = tile.make([&](int e) { return times_real(factor, given[e]); });
    this->store_preconditioned(tile, unit, this->v(this->j), z);
  }
};

/// The first pass over the basis: h[k] = v[k] · w.
template <class N>
struct Project : State<N>, Adds<N> {
  static constexpr int held_bytes = 2 * sizeof(N);

  template <class Tile, class Add>
  WINDROW_INLINE void operator()(const Tile& tile, Items items, const Add& add) const {
    const auto right = tile.load(this->w());
    WINDROW_NO_UNROLL
    for (int k = items.begin; k < items.end; ++k) {
      const auto left = tile.load(this->v(k));
      add(k, [&](int e, N sum) { return fused(conjugate(left[e]), right[e], sum); });
    }
  }

  WINDROW_INLINE void finish(int k, N total) const { this->first_dots[k] = total + N{}; }
};

/// The second: w −= Σ h[k] v[k], and the same dots again.
template <class N>
struct Reproject : Project<N> {
  static constexpr bool updates = true;

  template <class Tile>
  WINDROW_INLINE void update(const Tile& tile) const {
    this->subtract_from_w(tile, this->first_dots);
  }

  WINDROW_INLINE void finish(int k, N total) const {
    this->second_dots[k] = total + N{};
    this->triangle[start_of_column(this->j) + k] = this->first_dots[k] + total;
  }
};

/// The third subtracts again, and takes the norm of w. The rotations and the stopping test follow.
template <class N>
struct Extend : State<N>, Adds<RangedSquares<RealOf<N>>> {
  using Real = RealOf<N>;
  using Sum = RangedSquares<Real>;
  static constexpr bool updates = true;
  static constexpr int held_bytes = 2 * sizeof(N);
  /// A pivot that is so small beside its column shows a singular matrix, and would spoil the cycle.
  static constexpr Real noise = sizeof(Real) == sizeof(float) ? 1e-6 : 1e-13;

  template <class Tile>
  WINDROW_INLINE void update(const Tile& tile) const {
    this->subtract_from_w(tile, this->second_dots);
  }

  template <class Tile, class Add>
  WINDROW_INLINE void operator()(const Tile& tile, Items /*items*/, const Add& add) const {
    const auto new_w = tile.load(this->w());
    add(0, [&](int e, Sum sum) { return sum.with(new_w[e]); });
  }

  WINDROW_INLINE void finish(int /*item*/, Sum squares) const {
    const int last = this->j;
    N* const column = this->triangle + start_of_column(last);
    Real largest = 0;
    const N diagonal = rotate_as_before(column, largest);
    const Real below = squares.root();
    const Real pivot = hypotenuse(diagonal, below);
    if (!is_finite(pivot) || pivot <= noise * largest) {
      this->progress->halt = is_finite(pivot) ? Halt::breakdown : Halt::not_finite;
      return;
    }
    const Rotation<N> rotation{over_real(diagonal, pivot), below / pivot};
    const Real residual = real_part(this->rotated_rhs[last]);
    this->rotations[last] = rotation;
    column[last] = from_real<N>(pivot);
    this->rotated_rhs[last] = times_real(residual, conjugate(rotation.cosine));
    this->rotated_rhs[last + 1] = from_real<N>(-rotation.sine * residual);
    *this->newest_norm = below;
    this->progress->end_iteration(magnitude(rotation.sine * residual), 0);
  }

  /// Returns what that leaves on the diagonal, and finds the largest number above it.
  WINDROW_INLINE N rotate_as_before(N* column, Real& largest) const {
    N upper = column[0];
    WINDROW_NO_UNROLL
    for (int k = 0; k < this->j; ++k) {
      const Rotation<N> rotation = this->rotations[k];
      const N lower = column[k + 1];
      const N rotated = fused(conjugate(rotation.cosine), upper, times_real(rotation.sine, lower));
      column[k] = rotated;
      largest = larger(largest, rough_modulus(rotated));
      upper = fused(rotation.cosine, lower, times_real(-rotation.sine, upper));
    }
    return upper;
  }
};

}  // namespace windrow::krylov::gmres
