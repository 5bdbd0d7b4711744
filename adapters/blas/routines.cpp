// The exported routines, which check their arguments in the order that the reference does.

#include <complex>
#include <cstdint>

#include "errors.hpp"
#include "product.hpp"

namespace windrow::blas {
namespace {

enum CblasConstant { row_major = 101, column_major = 102, cblas_upper = 121, cblas_lower = 122 };

/// What both interfaces pass after the triangle.
template <class T>
struct Arguments {
  int n;
  const T* alpha;
  const T* values;
  const T* x;
  int x_increment;
  const T* beta;
  T* y;
  int y_increment;

  /// As the Fortran routine counts, or 0.
  int first_illegal() const { return n < 0 ? 2 : x_increment == 0 ? 6 : y_increment == 0 ? 9 : 0; }

  void multiply(Triangle triangle, StorageOrder order) const {
    if (n == 0) return;
    const PackedView<T> A{n, triangle, host_view(values, n * (n + std::int64_t{1}) / 2), order};
    multiply_without_fail<T>(*alpha, A, {x, n, x_increment}, *beta, {y, n, y_increment});
  }
};

template <class T>
void from_fortran(const Routine& routine, char triangle, const Arguments<T>& arguments) {
  const bool upper = triangle == 'U' || triangle == 'u';
  if (!upper && triangle != 'L' && triangle != 'l') return report_from_fortran(routine, 1);
  if (const int position = arguments.first_illegal()) return report_from_fortran(routine, position);
  arguments.multiply(upper ? Triangle::upper : Triangle::lower, StorageOrder::by_columns);
}

template <class T>
void from_c(const Routine& routine, int layout, int triangle, const Arguments<T>& arguments) {
  if (layout != row_major && layout != column_major) {
    return report_from_c(routine, 1, "Illegal layout setting, %d\n", layout);
  }
  if (triangle != cblas_upper && triangle != cblas_lower) {
    return report_from_c(routine, 2, "Illegal Uplo setting, %d\n", triangle);
  }
  if (const int position = arguments.first_illegal()) return report_passed_on(routine, position);
  arguments.multiply(triangle == cblas_upper ? Triangle::upper : Triangle::lower,
                     layout == row_major ? StorageOrder::by_rows : StorageOrder::by_columns);
}

constexpr Routine sspmv{"SSPMV ", "cblas_sspmv"};
constexpr Routine dspmv{"DSPMV ", "cblas_dspmv"};
constexpr Routine chpmv{"CHPMV ", "cblas_chpmv"};
constexpr Routine zhpmv{"ZHPMV ", "cblas_zhpmv"};

}  // namespace

using ComplexFloat = std::complex<float>;
using ComplexDouble = std::complex<double>;

extern "C" {

// Fortran also passes the length of `uplo`, which C callers often leave out. It is not needed.

WINDROW_API void sspmv_(const char* uplo, const int* n, const float* alpha, const float* ap,
                        const float* x, const int* incx, const float* beta, float* y,
                        const int* incy) {
  from_fortran<float>(sspmv, *uplo, {*n, alpha, ap, x, *incx, beta, y, *incy});
}

WINDROW_API void dspmv_(const char* uplo, const int* n, const double* alpha, const double* ap,
                        const double* x, const int* incx, const double* beta, double* y,
                        const int* incy) {
  from_fortran<double>(dspmv, *uplo, {*n, alpha, ap, x, *incx, beta, y, *incy});
}

WINDROW_API void chpmv_(const char* uplo, const int* n, const ComplexFloat* alpha,
                        const ComplexFloat* ap, const ComplexFloat* x, const int* incx,
                        const ComplexFloat* beta, ComplexFloat* y, const int* incy) {
  from_fortran<ComplexFloat>(chpmv, *uplo, {*n, alpha, ap, x, *incx, beta, y, *incy});
}

WINDROW_API void zhpmv_(const char* uplo, const int* n, const ComplexDouble* alpha,
                        const ComplexDouble* ap, const ComplexDouble* x, const int* incx,
                        const ComplexDouble* beta, ComplexDouble* y, const int* incy) {
  from_fortran<ComplexDouble>(zhpmv, *uplo, {*n, alpha, ap, x, *incx, beta, y, *incy});
}

WINDROW_API void cblas_sspmv(int layout, int uplo, int n, float alpha, const float* ap,
                             const float* x, int incx, float beta, float* y, int incy) {
  from_c<float>(sspmv, layout, uplo, {n, &alpha, ap, x, incx, &beta, y, incy});
}

WINDROW_API void cblas_dspmv(int layout, int uplo, int n, double alpha, const double* ap,
                             const double* x, int incx, double beta, double* y, int incy) {
  from_c<double>(dspmv, layout, uplo, {n, &alpha, ap, x, incx, &beta, y, incy});
}

WINDROW_API void cblas_chpmv(int layout, int uplo, int n, const ComplexFloat* alpha,
                             const ComplexFloat* ap, const ComplexFloat* x, int incx,
                             const ComplexFloat* beta, ComplexFloat* y, int incy) {
  from_c<ComplexFloat>(chpmv, layout, uplo, {n, alpha, ap, x, incx, beta, y, incy});
}

WINDROW_API void cblas_zhpmv(int layout, int uplo, int n, const ComplexDouble* alpha,
                             const ComplexDouble* ap, const ComplexDouble* x, int incx,
                             const ComplexDouble* beta, ComplexDouble* y, int incy) {
  from_c<ComplexDouble>(zhpmv, layout, uplo, {n, alpha, ap, x, incx, beta, y, incy});
}

}  // extern "C"

}  // namespace windrow::blas
