#pragma once

// The routines as a program declares them, and a problem whose answer is exact in any order.

#include <complex>
#include <vector>

extern "C" {
void zhpmv_(const char* uplo, const int* n, const void* alpha, const void* ap, const void* x,
            const int* incx, const void* beta, void* y, const int* incy);
void cblas_zhpmv(int layout, int uplo, int n, const void* alpha, const void* ap, const void* x,
                 int incx, const void* beta, void* y, int incy);
}

namespace windrow::test {

using Z = std::complex<double>;

enum CblasConstant { row_major = 101, column_major = 102, upper = 121, lower = 122 };

struct ExactProblem {
  static constexpr Z alpha{2, -1};
  static constexpr Z beta{-1, 3};

  explicit ExactProblem(int order, int its_layout = column_major, int its_uplo = upper)
      : n(order), layout(its_layout), uplo(its_uplo) {
    for (int major = 0; major < n; ++major) {
      for (int minor = 0; minor < n; ++minor) {
        const int row = layout == row_major ? major : minor;
        const int col = layout == row_major ? minor : major;
        if (uplo == upper ? row <= col : row >= col) values.push_back(entry(row, col));
      }
      x.emplace_back(major % 5 - 2, major % 3);
      y.emplace_back(major % 7, 1);
    }
    for (int row = 0; row < n; ++row) {
      Z sum = 0;
      for (int col = 0; col < n; ++col) sum += entry(row, col) * x[col];
      expected.push_back(alpha * sum + beta * y[row]);
    }
  }

  static Z entry(int row, int col) { return Z((row * col + 3) % 11, (row - col) % 4); }

  /// Works in `result`, which has n elements, so as to allocate nothing.
  bool is_multiplied_right(std::vector<Z>& result) const {
    result = y;
    cblas_zhpmv(layout, uplo, n, &alpha, values.data(), x.data(), 1, &beta, result.data(), 1);
    return result == expected;
  }
  bool is_multiplied_right() const {
    std::vector<Z> result(n);
    return is_multiplied_right(result);
  }

  int n;
  int layout;
  int uplo;
  std::vector<Z> values;
  std::vector<Z> x;
  std::vector<Z> y;
  std::vector<Z> expected;
};

}  // namespace windrow::test
