#pragma once

// CG, BiCGStab and GMRES for a crew, with Jacobi.

#include <limits>

#include "krylov/batched/round.hpp"

namespace windrow::batch::WINDROW_CREWS {

template <class N>
class WithJacobi {
 protected:
  using Real = RealOf<N>;
  using Vector = typename Group<N>::Vector;
  template <class Value>
  using Each = typename Group<N>::template Each<Value>;

 public:
  using Settings = int;  ///< The restart.
  static constexpr double enough_progress = 1 - 1e-6;
  /// It takes squares, and so needs r in units of its largest element.
  static constexpr bool works_in_units = true;

 protected:
  static constexpr Real negligible =
      std::numeric_limits<Real>::epsilon() * std::numeric_limits<Real>::epsilon();

  /// A diagonal that is next to nothing counts as the row's largest entry.
  WINDROW_HERE WithJacobi(Group<N>& own, Vector row_weights) : group(own), M(own.take_vector()) {
    const Systems<N>& A = group.A;
    group.share(0, A.rows, [&](int row) {
      int e = A.offsets[row];
      while (e < A.offsets[row + 1] && A.columns[e] != row) ++e;
      group.crew.in_lanes([&](int lane) {
        const N diagonal = e < A.offsets[row + 1] ? group.values(e, lane) : N{};
        const bool is_void =
            rough_modulus(diagonal) * real_part(row_weights(row, lane)) < negligible;
        M(row, lane) = is_void ? row_weights(row, lane) : over(from_real<N>(1), diagonal);
      });
    });
  }

  WINDROW_HERE void precondition(Vector r, Vector z) const {
    group.set(z, [&](int i, int lane) { return times(M(i, lane), r(i, lane)); });
  }
  WINDROW_HERE void clear(Vector x) const {
    group.set(x, [](int /*i*/, int /*lane*/) { return N{}; });
  }
  /// x += a z and r −= a q.
  WINDROW_HERE void advance(const Each<N>& a, Vector z, Vector q, Vector x, Vector r) const {
    group.for_each(group.A.rows, [&](int i, int lane) {
      x(i, lane) = fused(a[lane], z(i, lane), x(i, lane));
      r(i, lane) = fused(-a[lane], q(i, lane), r(i, lane));
    });
  }
  WINDROW_HERE Each<N> quotients(const Each<N>& a, const Each<N>& b) const {
    return group.each([&](int lane) { return over(a[lane], b[lane]); });
  }

  const Group<N>& group;
  Vector M;
};

template <class N>
class Cg : public WithJacobi<N> {
  using Base = WithJacobi<N>;
  using Base::group;
  using typename Base::Vector;

 public:
  static std::int64_t room(int rows, int /*restart*/) { return 4 * rows; }

  WINDROW_HERE Cg(Group<N>& own, int /*restart*/, Vector row_weights)
      : Base(own, row_weights),
        x_(own.take_vector()),
        p_(own.take_vector()),
        q_(own.take_vector()) {}

  WINDROW_HERE void correct(Round<N>& round) const {
    const Vector r = round.r;
    this->clear(x_);
    this->precondition(r, p_);
    auto rho = group.dot(r, p_);
    while (true) {
      group.multiply(p_, q_);
      const auto alpha = this->quotients(rho, group.dot(p_, q_));
      // With Jacobi, that is so for a definite matrix of either sign.
      const auto is_indefinite = [&](int lane) {
        return round.gives_up_unless(lane, real_part(alpha[lane]) > 0 && is_finite(alpha[lane]),
                                     StopReason::indefinite);
      };
      if (!round.goes_on(group, x_, is_indefinite)) return;
      this->advance(alpha, p_, q_, x_, r);
      const auto residual = group.norm(r);
      if (!round.goes_on(group, x_,
                         [&](int lane) { return round.ends_with(lane, residual[lane]); }))
        return;
      this->precondition(r, q_);
      const auto next_rho = group.dot(r, q_);
      const auto beta = this->quotients(next_rho, rho);
      group.set(p_, [&](int i, int lane) { return fused(beta[lane], p_(i, lane), q_(i, lane)); });
      rho = next_rho;
    }
  }

 private:
  Vector x_, p_, q_;
};

template <class N>
class Bicgstab : public WithJacobi<N> {
  using Base = WithJacobi<N>;
  using Base::group;
  using typename Base::Vector;

 public:
  static std::int64_t room(int rows, int /*restart*/) { return 7 * rows; }

  WINDROW_HERE Bicgstab(Group<N>& own, int /*restart*/, Vector row_weights)
      : Base(own, row_weights),
        x_(own.take_vector()),
        shadow_(own.take_vector()),
        p_(own.take_vector()),
        v_(own.take_vector()),
        z_(own.take_vector()),
        t_(own.take_vector()) {}

  WINDROW_HERE void correct(Round<N>& round) const {
    const Vector r = round.r;
    this->clear(x_);
    group.set(shadow_, [&](int i, int lane) { return p_(i, lane) = r(i, lane); });
    auto rho = group.dot(r, r);
    while (true) {
      this->precondition(p_, z_);
      group.multiply(z_, v_);
      const auto alpha = this->quotients(rho, group.dot(shadow_, v_));
      const auto breaks_down = [&](int lane) {
        return round.gives_up_unless(lane, is_finite(alpha[lane]) && !is_zero(alpha[lane]),
                                     StopReason::breakdown);
      };
      if (!round.goes_on(group, x_, breaks_down)) return;
      this->advance(alpha, z_, v_, x_, r);

      this->precondition(r, z_);
      group.multiply(z_, t_);
      const auto best = this->quotients(group.dot(t_, r), group.dot(t_, t_));
      // The half step may have left no residual.
      const auto omega =
          group.each([&](int lane) { return is_finite(best[lane]) ? best[lane] : N{}; });
      this->advance(omega, z_, t_, x_, r);
      const auto residual = group.norm(r);
      const auto ends = [&](int lane) {
        return round.ends_with(lane, residual[lane]) ||
               round.gives_up_unless(lane, !is_zero(omega[lane]), StopReason::breakdown);
      };
      if (!round.goes_on(group, x_, ends)) return;

      const auto next_rho = group.dot(shadow_, r);
      const auto beta = group.each([&](int lane) {
        return times(over(next_rho[lane], rho[lane]), over(alpha[lane], omega[lane]));
      });
      group.set(p_, [&](int i, int lane) {
        return fused(beta[lane], fused(-omega[lane], v_(i, lane), p_(i, lane)), r(i, lane));
      });
      rho = next_rho;
    }
  }

 private:
  Vector x_, shadow_, p_, v_, z_, t_;
};

/// A round is one cycle. Classical Gram-Schmidt, done twice, lets the workers share the basis.
template <class N>
class Gmres : public WithJacobi<N> {
  using Base = WithJacobi<N>;
  using Base::group;
  using typename Base::Real;
  using typename Base::Vector;
  template <class Value>
  using Each = typename Group<N>::template Each<Value>;

 public:
  static std::int64_t room(int rows, int restart) {
    return (restart + 1) * rows + column_start(restart) + 4 * restart + 1;
  }

  WINDROW_HERE Gmres(Group<N>& own, int restart, Vector row_weights)
      : Base(own, row_weights),
        restart_(restart),
        basis_(own.take(restart * own.A.rows)),
        triangle_(own.take(column_start(restart))),
        small_(own.take(4 * restart + 1)) {}

  WINDROW_HERE void correct(Round<N>& round) const {
    const Vector w = round.r;
    Each<Real> length = group.norm(w);
    group.for_each(1,
                   [&](int /*i*/, int lane) { rotated()(0, lane) = from_real<N>(length[lane]); });
    Each<int> steps{};
    int j = 0;
    for (; j < restart_ && group.any(round.running); ++j) {
      group.set(round.d, [&](int i, int lane) {
        return times(this->M(i, lane), basis(j)(i, lane) = over_real(w(i, lane), length[lane]));
      });
      group.multiply(round.d, w);
      WINDROW_NO_UNROLL
      for (int pass = 0; pass < 2; ++pass) orthogonalise(w, j, pass == 0);
      length = group.norm(w);
      rotate(j, length);
      for (int lane = 0; lane < Group<N>::lanes; ++lane) {
        const Real residual = rough_modulus(rotated()(j + 1, lane));
        round.gives_up_unless(lane, is_finite(residual), StopReason::breakdown);
        steps[lane] += round.running[lane] ? 1 : 0;
        round.ends_with(lane, residual);
      }
    }
    solve_triangle(j, steps);
    group.share(0, group.A.rows, [&](int i) {
      const Each<N> sums = group.fold(Each<N>{}, 0, j, 1, [&](int k, int lane, N sum) {
        return k < steps[lane] ? fused(rotated()(k, lane), basis(k)(i, lane), sum) : sum;
      });
      group.crew.in_lanes(
          [&](int lane) { round.d(i, lane) = times(this->M(i, lane), sums[lane]); });
    });
  }

 private:
  WINDROW_INLINE static int column_start(int j) { return j * (j + 1) / 2; }
  WINDROW_HERE Vector basis(int j) const { return basis_.from(j * group.A.rows); }
  WINDROW_HERE Vector column(int j) const { return triangle_.from(column_start(j)); }
  WINDROW_HERE Vector dots() const { return small_; }
  WINDROW_HERE Vector cosines() const { return small_.from(restart_); }
  WINDROW_HERE Vector sines() const { return small_.from(2 * restart_); }
  /// The first residual, as the rotations have left it.
  WINDROW_HERE Vector rotated() const { return small_.from(3 * restart_); }

  WINDROW_HERE void orthogonalise(Vector w, int j, bool is_first) const {
    group.share(0, j + 1, [&](int k) {
      const Each<N> sums = group.fold(Each<N>{}, 0, group.A.rows, 1, [&](int i, int lane, N sum) {
        return fused(conjugate(basis(k)(i, lane)), w(i, lane), sum);
      });
      group.crew.in_lanes([&](int lane) {
        dots()(k, lane) = sums[lane];
        column(j)(k, lane) = is_first ? sums[lane] : column(j)(k, lane) + sums[lane];
      });
    });
    group.share(0, group.A.rows, [&](int i) {
      const Each<N> rest = group.fold(
          group.each([&](int lane) { return w(i, lane); }), 0, j + 1, 1,
          [&](int k, int lane, N sum) { return fused(-dots()(k, lane), basis(k)(i, lane), sum); });
      group.crew.in_lanes([&](int lane) { w(i, lane) = rest[lane]; });
    });
  }

  /// Gives column j the rotations so far, and one more that takes out the `length` below it.
  WINDROW_HERE void rotate(int j, const Each<Real>& length) const {
    const Vector h = column(j);
    group.share(0, 1, [&](int /*i*/) {
      WINDROW_NO_UNROLL
      for (int k = 0; k < j; ++k) {
        group.crew.in_lanes([&](int lane) {
          const N upper = h(k, lane);
          const Real sine = real_part(sines()(k, lane));
          h(k, lane) =
              fused(conjugate(cosines()(k, lane)), upper, times_real(sine, h(k + 1, lane)));
          h(k + 1, lane) = fused(cosines()(k, lane), h(k + 1, lane), times_real(-sine, upper));
        });
      }
      for (int lane = 0; lane < Group<N>::lanes; ++lane) {
        const Real size = hypotenuse(h(j, lane), length[lane]);
        const N cosine = cosines()(j, lane) = over_real(h(j, lane), size);
        sines()(j, lane) = from_real<N>(length[lane] / size);
        h(j, lane) = from_real<N>(size);
        rotated()(j + 1, lane) = times_real(-length[lane] / size, rotated()(j, lane));
        rotated()(j, lane) = times(conjugate(cosine), rotated()(j, lane));
      }
    });
  }

  /// Turns `rotated` into the coefficients of each system's own `steps`.
  WINDROW_HERE void solve_triangle(int columns, const Each<int>& steps) const {
    group.crew.sync();
    WINDROW_NO_UNROLL
    for (int j = columns - 1; j >= 0; --j) {
      const Each<N> found = group.each(
          [&](int lane) { return over_real(rotated()(j, lane), real_part(column(j)(j, lane))); });
      group.crew.sync();
      group.for_each(j + 1, [&](int k, int lane) {
        if (j < steps[lane])
          rotated()(k, lane) =
              k == j ? found[lane] : fused(-column(j)(k, lane), found[lane], rotated()(k, lane));
      });
    }
  }

  int restart_;
  Vector basis_, triangle_, small_;
};

}  // namespace windrow::batch::WINDROW_CREWS
