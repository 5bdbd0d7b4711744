#pragma once

// The steps of krylov/bicgstab/bicgstab.cpp. s takes the place of r.

#include "krylov/steps.hpp"

namespace windrow::krylov::bicgstab {

template <class N>
struct Scalars {
  N rho;  ///< shadow · r
  N alpha;
  N beta;
  N omega;
  /// A dot of the shadow with a vector of norm 1 that is no larger counts as zero.
  RealOf<N> negligible;
  /// From such a residual on, rounding errors are as large as the one that it started with.
  RealOf<N> hopeless;
  RealOf<N> square_of_t = 0;
  RealOf<N> square_of_gain = 0;  ///< The gain is the largest |t| / |z|.
};

/// What the end of an iteration sums.
template <class N>
struct Sums {
  DotAndSquare<N> of_r;
  RealOf<N> square_of_x;
  RealOf<N> square_of_z;

  WINDROW_INLINE Sums operator+(const Sums& more) const {
    return {of_r + more.of_r, square_of_x + more.square_of_x, square_of_z + more.square_of_z};
  }
};

template <class N>
struct State : StepBase<N> {
  Scalars<N>* scalars;
  N* shadow;
  TwoIterates<N> x;
  N* r;
  N* p;
  N* v;
  N* t;
  N* y;  ///< M p, or p itself.
  N* z;  ///< M s, or s itself.

  WINDROW_INLINE bool is_orthogonal_to_shadow(DotAndSquare<N> dots) const {
    return modulus(dots.dot) <= scalars->negligible * square_root(dots.square);
  }
};

/// p = r + β (p − ω v), and with Jacobi y = M p.
template <class N>
struct UpdateDirection : State<N> {
  template <class Tile>
  WINDROW_INLINE void operator()(const Tile& tile, Items /*items*/) const {
    const N beta = this->scalars->beta;
    const N omega = this->scalars->omega;
    const auto old_p = tile.load_if(!this->is_first(), this->p);
    const auto Ay = tile.load_if(!this->is_first(), this->v);
    const auto old_r = tile.load(this->r);
    auto new_p =
        tile.make([&](int e) { return fused(beta, fused(-omega, Ay[e], old_p[e]), old_r[e]); });
    this->store_preconditioned(tile, new_p, this->p, this->y);
  }
};

/// α = ρ / (shadow · v).
template <class N>
struct FindAlpha : State<N> {
  WINDROW_INLINE void take(DotAndSquare<N> of_v) const {
    if (!is_finite(of_v.square)) {
      this->progress->halt = Halt::not_finite;
    } else if (this->is_orthogonal_to_shadow(of_v)) {
      this->progress->halt = Halt::breakdown;
    } else {
      this->scalars->alpha = over(this->scalars->rho, of_v.dot);
    }
  }
};

/// s = r − α v, and with Jacobi z = M s.
template <class N>
struct HalfStep : State<N> {
  template <class Tile>
  WINDROW_INLINE void operator()(const Tile& tile, Items /*items*/) const {
    const N alpha = this->scalars->alpha;
    const auto old_r = tile.load(this->r);
    const auto Ay = tile.load(this->v);
    auto s = tile.make([&](int e) { return fused(-alpha, Ay[e], old_r[e]); });
    this->store_preconditioned(tile, s, this->r, this->z);
  }
};

/// ω = (t · s) / (t · t). If t is zero, the half step may have solved the system.
template <class N>
struct FindOmega : State<N> {
  WINDROW_INLINE void take(DotAndSquare<N> of_t) const {
    this->scalars->omega = of_t.square == 0 ? N{} : over_real(conjugate(of_t.dot), of_t.square);
    this->scalars->square_of_t = of_t.square;
  }
};

/// x += α y + ω z, r = s − ω t, the stopping test, and β.
template <class N>
struct UpdateResidual : State<N>, Adds<Sums<N>> {
  template <class Tile, class Add>
  WINDROW_INLINE void operator()(const Tile& tile, Items /*items*/, const Add& add) const {
    const N alpha = this->scalars->alpha;
    const N omega = this->scalars->omega;
    N* const target = this->x[this->progress->x_written];
    const auto old_x = tile.load_if(!this->is_first(), this->x[this->progress->x_read]);
    const auto Mp = tile.load(this->y);
    const auto Ms = tile.load(this->z);
    auto new_x =
        tile.make([&](int e) { return fused(omega, Ms[e], fused(alpha, Mp[e], old_x[e])); });
    tile.store(target, [&](int e) { return new_x[e]; });

    const auto s = tile.load(this->r);
    const auto Az = tile.load(this->t);
    const auto left = tile.load(this->shadow);
    auto new_r = tile.make([&](int e) { return fused(-omega, Az[e], s[e]); });
    add(0, [&](int e, Sums<N> sums) -> Sums<N> {
      return {sums.of_r.with_element(left[e], new_r[e]),
              vector::add_real_dot(new_x[e], new_x[e], sums.square_of_x),
              vector::add_real_dot(Ms[e], Ms[e], sums.square_of_z)};
    });
    tile.store(this->r, [&](int e) { return new_r[e]; });  // Last, since z may be r.
  }

  WINDROW_INLINE void finish(int /*item*/, Sums<N> sums) const {
    const Scalars<N> now = *this->scalars;
    const DotAndSquare<N> of_r = sums.of_r;
    const RealOf<N> residual = square_root(of_r.square);
    const RealOf<N> square_of_gain = larger(
        now.square_of_gain, zero_unless(sums.square_of_z > 0, now.square_of_t / sums.square_of_z));
    const bool goes_on = this->progress->end_iteration(residual, square_of_gain * sums.square_of_x);
    this->scalars->square_of_gain = square_of_gain;
    if (!goes_on) return;
    if (is_zero(now.omega) || this->is_orthogonal_to_shadow(of_r) || residual > now.hopeless) {
      this->progress->halt = Halt::breakdown;
      return;
    }
    const N rho = of_r.dot + N{};
    this->scalars->beta = times(over(rho, now.rho), over(now.alpha, now.omega));
    this->scalars->rho = rho;
  }
};

}  // namespace windrow::krylov::bicgstab
