#pragma once

#include <complex>
#include <cstdint>
#include <cstdlib>
#include <exception>
#include <type_traits>

#include "devices.hpp"
#include "windrow/multiply.hpp"

namespace windrow::blas {

/// A vector as BLAS passes it.
template <class T>
struct Strided {
  T* lowest;
  std::int64_t n;
  std::int64_t increment;

  T& operator[](std::int64_t i) const {
    return lowest[(increment > 0 ? i : i + 1 - n) * increment];
  }
  VectorView<T> array() const { return host_view(lowest, (n - 1) * std::abs(increment) + 1); }
};

template <class T>
T conjugate_if(bool conjugate, T value) {
  if constexpr (!std::is_floating_point_v<T>) {
    if (conjugate) return std::conj(value);
  }
  return value;
}

/// y = alpha A x + beta y, slowly, but with no memory of its own and no checks.
template <class T>
void multiply_plainly(T alpha, const PackedView<T>& A, Strided<const T> x, T beta, Strided<T> y) {
  if (beta != T{1}) {
    for (std::int64_t i = 0; i < A.n; ++i) y[i] = beta == T{} ? T{} : beta * y[i];
  }
  if (alpha == T{}) return;

  // A triangle by rows is the conjugate's other triangle by columns.
  const bool by_rows = A.order == StorageOrder::by_rows;
  const bool upper = (A.triangle == Triangle::upper) != by_rows;
  const T* value = A.values.data();
  for (std::int64_t j = 0; j < A.n; ++j) {
    const T factor = alpha * x[j];
    T mirrored{};
    for (std::int64_t i = upper ? 0 : j; i < (upper ? j + 1 : A.n); ++i, ++value) {
      if (i == j) {
        mirrored += std::real(*value) * x[j];
      } else {
        y[i] += conjugate_if(by_rows, *value) * factor;
        mirrored += conjugate_if(!by_rows, *value) * x[i];
      }
    }
    y[j] += alpha * mirrored;
  }
}

/// BLAS has no way to fail. Windrow throws, with y untouched, if memory has run out, or if y is so
/// interleaved with an input that it cannot show them to be apart.
template <class T>
void multiply_without_fail(T alpha, const PackedView<T>& A, Strided<const T> x, T beta,
                           Strided<T> y) {
  try {
    const Device& device = device_for(static_cast<int>(A.n));
    if (x.increment == 1 && y.increment == 1) {
      return multiply(device, alpha, A, x.array(), beta, y.array());
    }
    multiply(device, alpha, A, spaced(x.array(), x.increment), beta,
             spaced(y.array(), y.increment));
  } catch (const std::exception&) {
    multiply_plainly(alpha, A, x, beta, y);
  }
}

}  // namespace windrow::blas
