#pragma once

// The steps of krylov/cg/cg.cpp. The update of x waits for the next direction, which reads p
// anyway.

#include "krylov/steps.hpp"

namespace windrow::krylov::cg {

/// All start as zero.
template <class N>
struct Scalars {
  N alpha;  ///< It is real, but is also a coefficient of vectors. x does not have α p yet.
  RealOf<N> beta;
  RealOf<N> rho;        ///< r · z
  RealOf<N> curvature;  ///< p · q
  RealOf<N> least_rho;
  int iterations_astray;  ///< In a row, with ρ far above its least.
  // Sizes in the norm of the inverse of M, which need no pass over the vectors.
  RealOf<N> square_of_p;
  RealOf<N> square_of_x;
  RealOf<N> x_along_p;       ///< Their inner product, with the sign that makes it positive.
  RealOf<N> square_of_gain;  ///< The gain is the largest |q| over the size of p.
};

template <class N>
struct State : StepBase<N> {
  using Real = RealOf<N>;

  Scalars<N>* scalars;
  TwoIterates<N> x;
  N* r;
  N* p;
  N* q;

  /// A definite form keeps its sign, which may be either. Halts if it has not.
  WINDROW_INLINE bool keeps_sign(Real now, Real before) const {
    if (is_finite(now) && now != 0 && (before == 0 || (now < 0) == (before < 0))) return true;
    const bool may_have_underflowed = now == 0 && before != 0;
    this->progress->halt = !is_finite(now)        ? Halt::not_finite
                           : may_have_underflowed ? Halt::breakdown
                                                  : Halt::indefinite;
    return false;
  }

  /// For a definite matrix, ρ can grow only by the condition number. It passes `astray` where the
  /// matrix is singular and b is not quite in its range, and no better iterate follows. A few huge
  /// eigenvalues make it pass that too, but never for long.
  WINDROW_INLINE void take_rho(Real rho, const Scalars<N>& before) const {
    constexpr Real astray = sizeof(Real) == sizeof(float) ? 4e6 : 1e12;
    constexpr int longest_spike = 3;
    if (!keeps_sign(rho, before.rho)) return;
    const Real least = before.rho == 0 ? magnitude(rho) : smaller(magnitude(rho), before.least_rho);
    const int iterations_astray =
        magnitude(rho) > astray * least ? before.iterations_astray + 1 : 0;
    if (iterations_astray > longest_spike) this->progress->halt = Halt::diverged;
    const Real beta = before.rho == 0 ? 0 : rho / before.rho;
    scalars->beta = beta;
    scalars->square_of_p = fused(beta * beta, before.square_of_p, magnitude(rho));
    scalars->x_along_p = magnitude(beta) * before.x_along_p;
    scalars->rho = rho;
    scalars->least_rho = least;
    scalars->iterations_astray = iterations_astray;
  }
};

/// β = (r · z) / its value before.
template <class N>
struct FindBeta : State<N> {
  WINDROW_INLINE void take(DotAndSquare<N> rz) const {
    const Scalars<N> before = *this->scalars;
    this->take_rho(real_part(rz.dot), before);
  }
};

/// x += α p, and p = z + β p. With Jacobi, `z` is r, and is preconditioned here.
template <class N>
struct UpdateDirection : State<N> {
  const N* z;

  template <class Tile>
  WINDROW_INLINE void operator()(const Tile& tile, Items /*items*/) const {
    const RealOf<N> alpha = real_part(this->scalars->alpha);
    const RealOf<N> beta = this->scalars->beta;
    N* const new_x = this->x[this->progress->x_written];
    const auto old_p = tile.load_if(!this->is_first(), this->p);
    const auto old_x = tile.load_if(!this->is_first(), this->x[this->progress->x_read]);
    const auto given = tile.load(z);
    tile.store(new_x, [&](int e) { return fused_real(alpha, old_p[e], old_x[e]); });
    const auto M = this->jacobi_on(tile);
    tile.store(this->p, [&](int e) { return fused_real(beta, old_p[e], M(e, given[e])); });
  }
};

/// α = (r · z) / (p · q).
template <class N>
struct FindAlpha : State<N> {
  WINDROW_INLINE void take(DotAndSquare<N> pq) const {
    const Scalars<N> before = *this->scalars;
    const RealOf<N> curvature = real_part(pq.dot);
    const int x_written = this->progress->x_written;
    const bool goes_on = this->keeps_sign(curvature, before.curvature);
    const RealOf<N> alpha = goes_on ? before.rho / curvature : 0;
    const RealOf<N> x_along_p = fused(magnitude(alpha), before.square_of_p, before.x_along_p);
    this->progress->x_read = x_written;
    this->scalars->alpha = from_real<N>(alpha);
    this->scalars->x_along_p = x_along_p;
    this->scalars->square_of_x =
        fused(magnitude(alpha), before.x_along_p + x_along_p, before.square_of_x);
    this->scalars->square_of_gain = larger(before.square_of_gain, pq.square / before.square_of_p);
    this->scalars->curvature = curvature;
  }
};

/// r −= α q, and the stopping test. With Jacobi or no preconditioner, it finds β too.
template <class N>
struct UpdateResidual : State<N>, Adds<DotAndSquare<RealOf<N>>> {
  using Sum = DotAndSquare<RealOf<N>>;

  bool finds_beta;

  template <class Tile, class Add>
  WINDROW_INLINE void operator()(const Tile& tile, Items /*items*/, const Add& add) const {
    const RealOf<N> alpha = real_part(this->scalars->alpha);
    const auto old_r = tile.load(this->r);
    const auto Ap = tile.load(this->q);
    const auto M = this->jacobi_on(tile);
    auto new_r = tile.make([&](int e) { return fused_real(-alpha, Ap[e], old_r[e]); });
    tile.store(this->r, [&](int e) { return new_r[e]; });
    add(0, [&](int e, Sum sum) -> Sum {
      return {vector::add_real_dot(new_r[e], M(e, new_r[e]), sum.dot),
              vector::add_real_dot(new_r[e], new_r[e], sum.square)};
    });
  }

  WINDROW_INLINE void finish(int /*item*/, Sum total) const {
    // Loads that come before any store are one trip to memory.
    const Scalars<N> before = *this->scalars;
    const bool goes_on = this->progress->end_iteration(
        square_root(total.square), before.square_of_gain * before.square_of_x, /*lag_of_x=*/1);
    if (goes_on && finds_beta) this->take_rho(total.dot, before);
  }
};

}  // namespace windrow::krylov::cg
