#pragma once

// The steps of krylov/minres/minres.cpp. No vector is ever normalised: the norms go into the
// coefficients. That lets one pass do all the work of an iteration on vectors, though x and the
// residual then lag one iteration behind.

#include "krylov/steps.hpp"

namespace windrow::krylov::minres {

/// The sums of one pass, over the residual r and the new Lanczos vector v.
template <class Real>
struct Sums {
  Real v_Mv;
  Real v_v;
  Real r_v;
  Real r_r;

  WINDROW_INLINE Sums operator+(const Sums& more) const {
    return {v_Mv + more.v_Mv, v_v + more.v_v, r_v + more.r_v, r_r + more.r_r};
  }
};

/// Inner products of x and the last two directions, in the norm of the inverse of M. They need no
/// pass over the vectors, since each M v is orthogonal to all before it.
template <class Real>
struct Sizes {
  Real x_x;
  Real x_w[2];
  Real w_w[2];
  Real across;  ///< Of the two directions.

  /// For w = (unit vector − near w[0] − far w[1]) / gamma, and x += phi w.
  WINDROW_INLINE Sizes after(Real near, Real far, Real gamma, Real phi) const {
    const Real with_near = near * w_w[0] + far * across;
    const Real with_far = near * across + far * w_w[1];
    const Real square = (1 + larger<Real>(near * with_near + far * with_far, 0)) / gamma / gamma;
    const Real along = -(near * x_w[0] + far * x_w[1]) / gamma;
    const Real new_across = -with_near / gamma;
    return {magnitude(x_x + phi * (2 * along + phi * square)),
            {along + phi * square, x_w[0] + phi * new_across},
            {square, w_w[0]},
            new_across};
  }
};

/// The names are those of Paige and Saunders.
template <class N>
struct Scalars {
  using Real = RealOf<N>;

  N step;     ///< It is real. x and r still lack this multiple of w and of v.
  Real kept;  ///< The share of r that stays then.
  Real sign;  ///< Of M, which may be negative definite.
  Real alpha;
  Real beta;
  Real beta_before;
  Real cosine;
  Real sine;
  Real delta_bar;
  Real epsilon;
  Real phi_bar;         ///< The residual in the norm of M.
  Real over_gammas[2];  ///< They normalise the last two directions.
  Real square_of_gain;  ///< The largest column of the tridiagonal matrix.
  Sums<Real> sums;
  Sizes<Real> sizes;

  WINDROW_INLINE Real delta() const { return cosine * delta_bar + sine * alpha; }
};

template <class N>
struct State : StepBase<N> {
  using Real = RealOf<N>;

  Scalars<N>* scalars;
  TwoIterates<N> x;
  N* v;
  N* v_before;
  N* y;  ///< M v, and so v itself without a preconditioner.
  N* q;
  N* r;  ///< Null without a preconditioner, when the residual's norm is φ̄.

  /// The direction that an iteration writes. The two lie behind x, which spares a GPU registers.
  WINDROW_INLINE N* w(std::int64_t iteration) const {
    return x[2 + static_cast<int>(iteration & 1)];
  }

  /// For an x that has all its steps.
  WINDROW_INLINE void halt(Halt why) const {
    this->progress->halt = why;
    this->progress->x_read = this->progress->x_written;
    scalars->step = N{};
  }

  /// Applies the next rotation, and the stopping test.
  WINDROW_INLINE void rotate(const Sums<Real>& sums) const {
    constexpr Real rounding = Progress<Real>::epsilon;
    Scalars<N> s = *scalars;
    const Real square = s.sign * sums.v_Mv;
    const Real above = s.beta_before != 0 ? s.beta : 0;
    s.square_of_gain = larger(s.square_of_gain, above * above + s.alpha * s.alpha + square);
    if (!is_finite(square)) return halt(Halt::not_finite);
    if (square < -rounding * magnitude(s.square_of_gain)) return halt(Halt::indefinite);
    const Real beta = square_root(larger<Real>(square, 0));
    const Real gamma_bar = s.sine * s.delta_bar - s.cosine * s.alpha;
    const Real gamma = hypotenuse(gamma_bar, beta);
    if (gamma == 0) return halt(Halt::breakdown);

    const Real phi = gamma_bar / gamma * s.phi_bar;
    s.sizes = s.sizes.after(s.delta(), s.epsilon, gamma, phi);
    s.epsilon = s.sine * beta;
    s.delta_bar = -s.cosine * beta;
    s.cosine = gamma_bar / gamma;
    s.sine = beta / gamma;
    s.phi_bar *= s.sine;
    s.beta_before = s.beta;
    s.beta = beta;
    s.over_gammas[1] = s.over_gammas[0];
    s.over_gammas[0] = 1 / gamma;
    const Real step = phi / gamma;
    s.step = from_real<N>(step);
    s.kept = s.sine * s.sine;
    *scalars = s;

    // The norm of `kept` r − `step` v, which the next pass will store.
    const Real of_r = s.kept * s.kept * sums.r_r + step * step * sums.v_v;
    const Real residual =
        r == nullptr ? s.phi_bar
                     : square_root(larger(of_r - 2 * s.kept * step * sums.r_v, rounding * of_r));
    const Real terms = square_root(s.square_of_gain) * square_root(s.sizes.x_x);
    const Real in_units_of_r = s.phi_bar > 0 ? terms / s.phi_bar * residual : 0;
    const bool goes_on =
        this->progress->end_iteration(residual, in_units_of_r * in_units_of_r, /*lag_of_x=*/1);
    // Past this the true residual does not follow. On a singular matrix x would only grow. But a
    // target below rounding is meant: it is for light rows, which heavy ones hide until then.
    const bool is_in_vain =
        rounding * terms > 8 * s.phi_bar && this->progress->target > rounding / 8;
    if (goes_on && (beta == 0 || is_in_vain)) this->progress->halt = Halt::reached_target;
  }
};

/// β² = v · M v, for the first v, which is r.
template <class N>
struct Begin : State<N> {
  WINDROW_INLINE void take(DotAndSquare<N> vy) const {
    const RealOf<N> square = real_part(vy.dot);
    Scalars<N> s{};
    s.step = from_real<N>(-1);  // The first pass then copies v to r.
    s.sign = square < 0 ? -1 : 1;
    s.beta = s.phi_bar = square_root(magnitude(square));
    s.cosine = -1;
    *this->scalars = s;
    if (square == 0 || !is_finite(square))
      this->halt(square == 0 ? Halt::indefinite : Halt::not_finite);
  }
};

/// α = (y · q) / β².
template <class N>
struct FindAlpha : State<N> {
  WINDROW_INLINE void take(DotAndSquare<N> yq) const {
    const RealOf<N> beta = this->scalars->beta;
    const RealOf<N> alpha = real_part(yq.dot) / beta / beta;
    this->scalars->alpha = alpha;
    if (!is_finite(alpha)) this->progress->halt = Halt::not_finite;
  }
};

/// Gives x and r the step that they lack, and finds the next direction w and the next v. With
/// Jacobi or no preconditioner, it ends the iteration too.
template <class N>
struct Advance : State<N>, Adds<Sums<RealOf<N>>> {
  using Real = RealOf<N>;
  using Sum = Sums<Real>;
  static constexpr int held_bytes = 5 * sizeof(N);

  bool ends_iteration;

  template <class Tile, class Add>
  WINDROW_INLINE void operator()(const Tile& tile, Items /*items*/, const Add& add) const {
    const Scalars<N>& s = *this->scalars;
    const Real step = real_part(s.step);
    const Real kept = s.kept;
    const Real unit = s.sign / s.beta;
    const Real along = -s.alpha / s.beta;
    const Real back = this->is_first() ? 0 : -s.beta / s.beta_before;
    move_x(tile, step, unit, -s.delta() * s.over_gammas[0], -s.epsilon * s.over_gammas[1]);

    const auto Ay = tile.load(this->q);
    const auto old_v = tile.load(this->v);
    const auto older_v = tile.load_if(!this->is_first(), this->v_before);
    const auto old_r = tile.load_if(!this->is_first() && this->r != nullptr, this->r);
    auto new_v = tile.make([&](int e) {
      return fused_real(along, old_v[e], fused_real(back, older_v[e], times_real(unit, Ay[e])));
    });
    auto new_r =
        tile.make([&](int e) { return fused_real(-step, old_v[e], times_real(kept, old_r[e])); });
    if (this->r != nullptr) tile.store(this->r, [&](int e) { return new_r[e]; });
    tile.store(this->v_before, [&](int e) { return old_v[e]; });
    tile.store(this->v, [&](int e) { return new_v[e]; });

    const auto M = this->jacobi_on(tile);
    if (this->inverse_diagonal != nullptr)
      tile.store(this->y, [&](int e) { return M(e, new_v[e]); });
    add(0, [&](int e, Sum sum) -> Sum {
      using vector::add_real_dot;
      return {add_real_dot(new_v[e], M(e, new_v[e]), sum.v_Mv),
              add_real_dot(new_v[e], new_v[e], sum.v_v), add_real_dot(new_r[e], new_v[e], sum.r_v),
              add_real_dot(new_r[e], new_r[e], sum.r_r)};
    });
  }

  /// x += step w, and w = unit y + near w + far (the w before).
  template <class Tile>
  WINDROW_INLINE void move_x(const Tile& tile, Real step, Real unit, Real near, Real far) const {
    const std::int64_t done = this->progress->iterations;
    N* const new_w = this->w(done);
    N* const new_x = this->x[this->progress->x_written];
    const auto old_w = tile.load_if(done > 0, this->w(done - 1));
    const auto older_w = tile.load_if(done > 1, new_w);
    const auto old_x = tile.load_if(done > 0, this->x[this->progress->x_read]);
    const auto Mv = tile.load(this->y);
    tile.store(new_x, [&](int e) { return fused_real(step, old_w[e], old_x[e]); });
    tile.store(new_w, [&](int e) {
      return fused_real(near, old_w[e], fused_real(far, older_w[e], times_real(unit, Mv[e])));
    });
  }

  WINDROW_INLINE void finish(int /*item*/, Sum total) const {
    if (ends_iteration) return this->rotate(total);
    this->scalars->sums = total;
  }
};

/// Ends the iteration once y = M v.
template <class N>
struct Rotate : State<N> {
  WINDROW_INLINE void take(DotAndSquare<N> vy) const {
    Sums<RealOf<N>> sums = this->scalars->sums;
    sums.v_Mv = real_part(vy.dot);
    this->rotate(sums);
  }
};

}  // namespace windrow::krylov::minres
