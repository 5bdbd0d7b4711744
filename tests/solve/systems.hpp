#pragma once

// Small systems to solve, and a check of a solution that shares no code with the library.

#include <array>
#include <cmath>
#include <vector>

#include "support/expect.hpp"
#include "support/test_matrix.hpp"

namespace windrow {

inline void PrintTo(StopReason reason, std::ostream* out) {  // NOLINT: GoogleTest's name
  *out << describe(reason);
}

}  // namespace windrow

namespace windrow::test {

inline constexpr std::array all_methods{Method::cg, Method::bicgstab, Method::gmres,
                                        Method::minres};

inline bool needs_symmetry(Method method) {
  return method == Method::cg || method == Method::minres;
}

struct Band {
  int rows = 300;
  bool is_hermitian = true;
  /// The diagonal over the sum of its row's other entries.
  double dominance = 1.5;
};

/// Five diagonals. It is positive definite if it is Hermitian.
template <class T>
TestMatrix<T> banded(const Band& band, int seed = 1) {
  Random random(seed);
  TestMatrix<T> A{band.rows, band.rows, {}};
  std::vector<double> sums(band.rows, 1);
  const auto add = [&](int row, int column, T value) {
    A.entries.push_back({row, column, value});
    sums[row] += std::abs(value);
  };
  for (int row = 0; row < band.rows; ++row) {
    for (const int column : {row + 1, row + 17}) {
      if (column >= band.rows) continue;
      const T value = random.number<T>();
      add(row, column, value);
      add(column, row, band.is_hermitian ? conjugate(value) : random.number<T>());
    }
  }
  for (int row = 0; row < band.rows; ++row)
    A.entries.push_back({row, row, static_cast<Real<T>>(band.dominance * sums[row])});
  return A.merged();
}

template <class T>
TestMatrix<T> banded_for(Method method, int rows = 300) {
  return banded<T>({.rows = rows, .is_hermitian = needs_symmetry(method)});
}

template <class T>
TestMatrix<T> diagonal_matrix(const std::vector<T>& diagonal) {
  const auto rows = static_cast<int>(diagonal.size());
  TestMatrix<T> A{rows, rows, {}};
  for (int row = 0; row < rows; ++row) A.entries.push_back({row, row, diagonal[row]});
  return A;
}

/// Its zeros are not stored.
template <class T>
TestMatrix<T> dense(const std::vector<std::vector<T>>& rows) {
  const auto order = static_cast<int>(rows.size());
  TestMatrix<T> A{order, order, {}};
  for (int i = 0; i < order * order; ++i) {
    const T value = rows[i / order][i % order];
    if (value != T{}) A.entries.push_back({i / order, i % order, value});
  }
  return A;
}

/// That of a grid with no boundary, plus `shift` times the identity. Without that it is singular.
template <class T>
TestMatrix<T> laplacian(int width, int height, Real<T> shift = 0) {
  TestMatrix<T> A = diagonal_matrix(std::vector<T>(width * height, shift));
  for (int i = 0; i < A.rows; ++i) {
    for (const int j : {i % width == width - 1 ? A.rows : i + 1, i + width}) {
      if (j < A.rows)
        A.entries.insert(A.entries.end(), {{i, i, 1}, {j, j, 1}, {i, j, -1}, {j, i, -1}});
    }
  }
  return A.merged();
}

template <class T>
inline constexpr double default_rtol = sizeof(Real<T>) == 4 ? 1e-5 : 1e-8;

/// |b − A x| / |b|, in higher precision.
template <class V, class T>
double relative_residual(const TestMatrix<V>& A, const std::vector<T>& b, const std::vector<T>& x) {
  using Wide = std::complex<long double>;
  std::vector<Wide> r(b.begin(), b.end());
  for (const auto& [row, column, value] : A.entries) r[row] -= Wide(value) * Wide(x[column]);
  long double of_r = 0;
  long double of_b = 0;
  for (std::size_t i = 0; i < b.size(); ++i) {
    of_r += std::norm(r[i]);
    of_b += std::norm(Wide(b[i]));
  }
  return static_cast<double>(std::sqrt(of_r / of_b));
}

template <class T>
struct Solved {
  SolveReport report;
  std::vector<T> x;
};

/// From x = 0.
template <class T>
Solved<T> solve_with(const Device& device, Solver<T>& solver, const std::vector<T>& b,
                     const SolveOptions& options = {}) {
  Array<T> x(device, std::ssize(b));
  const SolveReport report = solver.solve(Array<T>(device, b), x, options);
  return {report, x.to_host()};
}

template <class T>
Solved<T> solve_with(const Device& device, Solver<T>&& solver, const std::vector<T>& b,
                     const SolveOptions& options = {}) {
  return solve_with(device, solver, b, options);
}

/// With no preconditioner.
template <class T>
Solved<T> solve_plainly(Method method, const TestMatrix<T>& A, const std::vector<T>& b,
                        const SolveOptions& options = {}) {
  const Device device = test_device();
  const Matrix<T> matrix = A.on(device);
  return solve_with(device, Solver(device, method, matrix), b, options);
}

template <class T>
void expect_same(const Solved<T>& actual, const Solved<T>& expected) {
  EXPECT_EQ(actual.report.reason, expected.report.reason);
  EXPECT_EQ(actual.report.iterations, expected.report.iterations);
  EXPECT_TRUE(same_bits(actual.report.history, expected.report.history));
  EXPECT_TRUE(same_bits(actual.x, expected.x));
}

/// A callback that multiplies by `A`, and counts its calls.
template <class T>
Operator<T> counted(const Device& device, const Matrix<T>& A, int& calls,
                    const CallbackOptions& options = {}) {
  const auto apply = [&device, &A, &calls](In<T> x, Out<T> y, void* stream) {
    EXPECT_EQ(stream, device.stream());
    ++calls;
    multiply(device, A, x, y);
    return true;
  };
  return {A.rows(), apply, options};
}

}  // namespace windrow::test
