#pragma once

// Two plain products that share no code with the library: one more precise, and one exact to the
// bit.

#include <bit>
#include <cmath>
#include <span>
#include <vector>

#include "support/test_matrix.hpp"

namespace windrow::test {

/// Whether z = alpha A x + beta y within (length + 4) eps (|alpha| sum |a||x| + |beta y|), doubled
/// for complex numbers.
template <class T>
testing::AssertionResult accurate(const std::vector<T>& z, T alpha, const TestMatrix<T>& A,
                                  const std::vector<T>& x, T beta, const std::vector<T>& y) {
  using Wide = std::complex<long double>;
  std::vector<Wide> sums(A.rows);
  std::vector<long double> magnitudes(A.rows);
  std::vector<int> lengths(A.rows);
  for (const auto& [row, column, value] : A.entries) {
    const Wide term = Wide(value) * Wide(x[column]);
    sums[row] += term;
    magnitudes[row] += std::sqrt(std::norm(term));
    ++lengths[row];
  }
  const long double unit = std::numeric_limits<Real<T>>::epsilon() * (is_complex<T> ? 2 : 1);
  for (int row = 0; row < A.rows; ++row) {
    const Wide addend = beta == T(0) ? Wide(0) : Wide(beta) * Wide(y[row]);
    const Wide expected = Wide(alpha) * sums[row] + addend;
    const long double bound =
        (lengths[row] + 4) * unit * (std::abs(Wide(alpha)) * magnitudes[row] + std::abs(addend));
    if (!(std::abs(Wide(z.at(row)) - expected) <= bound)) {
      return testing::AssertionFailure() << "row " << row << " of length " << lengths[row] << " is "
                                         << z[row] << ", not " << expected << " +- " << bound;
    }
  }
  return testing::AssertionSuccess();
}

template <class T>
T fused(T a, T x, T sum) {
  if constexpr (is_complex<T>) {
    return {std::fma(-a.imag(), x.imag(), std::fma(a.real(), x.real(), sum.real())),
            std::fma(a.imag(), x.real(), std::fma(a.real(), x.imag(), sum.imag()))};
  } else {
    return std::fma(a, x, sum);
  }
}

/// The documented order: runs of 32 from left to right, then a binary tree over the runs.
template <class T>
T ordered_sum(std::span<const Triplet<T>> row, const std::vector<T>& x) {
  if (row.size() > 32) {
    const std::size_t left = std::bit_floor(row.size() - 1);
    return ordered_sum(row.first(left), x) + ordered_sum(row.subspan(left), x);
  }
  T sum{};
  for (const Triplet<T>& entry : row) sum = fused(entry.value, x[entry.column], sum);
  return sum;
}

/// The bits that a Matrix must give on every device, for finite numbers.
template <class T>
std::vector<T> exact_product(T alpha, const TestMatrix<T>& A, const std::vector<T>& x, T beta,
                             const std::vector<T>& y) {
  const TestMatrix<T> merged = A.merged();
  const std::vector<int> offsets = merged.offsets();
  std::vector<T> z(A.rows);
  for (int row = 0; row < A.rows; ++row) {
    const std::span entries(merged.entries.data() + offsets[row], offsets[row + 1] - offsets[row]);
    z[row] = fused(alpha, ordered_sum(entries, x) + T(0), T(0));
    if (beta != T(0)) z[row] = fused(beta, y[row], z[row]);
  }
  return z;
}

template <class T>
std::vector<T> exact_product(const TestMatrix<T>& A, const std::vector<T>& x) {
  return exact_product(T(1), A, x, T(0), {});
}

/// y = A x for any kind of matrix, from and to the host.
template <class Kind, class T>
std::vector<T> product(const Device& device, const Kind& A, const std::vector<T>& x, int rows) {
  Array<T> y(device, std::vector<T>(rows, nan<T>));
  multiply(device, A, Array<T>(device, x), y);
  return y.to_host();
}

}  // namespace windrow::test
