#pragma once

// Estimates the largest eigenvalue of a level, from below.

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <vector>

#include "matrix/product.hpp"
#include "precond/amg/cycle_kernels.hpp"
#include "windrow/vector.hpp"

namespace windrow::multigrid {

/// A row of a symmetric tridiagonal matrix.
struct Coupling {
  double diagonal;
  double square_below;
};

/// By bisection: a number is above every eigenvalue if all pivots of the shifted matrix are
/// negative.
inline double largest_eigenvalue(std::span<const Coupling> rows) {
  double low = 0;
  double high = 0;
  for (const Coupling& row : rows) high += magnitude(row.diagonal) + square_root(row.square_below);
  for (int halving = 0; halving < 24; ++halving) {
    const double middle = (low + high) / 2;
    double carried = 0;
    const bool is_above = std::ranges::all_of(rows, [&](const Coupling& row) {
      const double pivot = row.diagonal - middle - carried;
      carried = row.square_below / pivot;
      return pivot < 0;
    });
    (is_above ? high : low) = middle;
  }
  return high;
}

/// By Lanczos's method if A is Hermitian, and else by the power method.
template <class Executor, class F>
double spectral_radius(const Executor& exec, const Matrix<F>& A, bool is_hermitian) {
  using N = Number<F>;
  using Real = RealOf<F>;
  // A single bad element shows by then, however many good ones there are.
  const int steps =
      larger(8, static_cast<int>(std::bit_width(static_cast<std::uint64_t>(A.rows()))) / 2);
  const Device& device = exec.device();
  Arena::Scope scope = exec.temporaries();
  Out<F> v(scope.take<F>(A.rows()), A.rows(), device.memory());
  Out<F> w(scope.take<F>(A.rows()), A.rows(), device.memory());
  fill_randomly(exec, A.rows(), as_numbers(v.data()));

  // The vectors are left as they come, and their norms go into the coefficients.
  std::vector<Coupling> rows;
  double of_v = square_root(double{std::real(dot(device, v, v))});
  for (double back = 0; std::ssize(rows) < steps; std::swap(v, w)) {
    N* const out = as_numbers(w.data());
    sparse::multiply_own(device, A, as_numbers(v.data()),
                         {from_real<N>(static_cast<Real>(1 / of_v)),
                          from_real<N>(static_cast<Real>(-back)), out, out});
    std::array<F, 2> dots{};
    dot_multi(device, w, {v, w}, dots);
    const double along = is_hermitian ? std::real(dots[0]) / of_v : 0;
    if (is_hermitian) linear_sum(device, static_cast<Real>(-along / of_v), v, 1, w, w);
    // Where A is nearly the identity, the difference has lost its digits.
    double square = std::real(dots[1]) - along * along;
    if (square < 1e-2) square = std::real(dot(device, w, w));
    rows.push_back({along, square});
    if (!(square > 1e-13)) break;  // Only rounding errors are left.
    back = is_hermitian ? square_root(square) / of_v : 0;
    of_v = square_root(square);
  }
  const double found =
      is_hermitian ? largest_eigenvalue(rows) : square_root(rows.back().square_below);
  return found > 1 ? found : 1;  // The diagonal is 1.
}

}  // namespace windrow::multigrid
