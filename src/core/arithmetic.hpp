#pragma once

// The arithmetic of every kernel on every device. Being written once is what makes the bits agree.

#include <complex>
#include <cstdint>
#include <type_traits>

#include "core/portable.hpp"

namespace windrow {

/// Laid out as std::complex, without its recovery of infinities, and usable on a GPU.
template <class Real>
struct __attribute__((may_alias)) Complex {
  Real re;
  Real im;
};

template <class T>
struct NumberTraits {
  using Number = T;
  using Real = T;
};
template <class R>
struct NumberTraits<std::complex<R>> {
  using Number = Complex<R>;
  using Real = R;
};
template <class R>
struct NumberTraits<Complex<R>> : NumberTraits<std::complex<R>> {};

/// The type in which kernels see a public value type.
template <class T>
using Number = typename NumberTraits<T>::Number;
template <class T>
using RealOf = typename NumberTraits<T>::Real;
template <class T>
inline constexpr bool is_complex = !std::is_arithmetic_v<T>;

/// The same kind of number in double precision.
template <class T>
using InDouble = std::conditional_t<is_complex<T>, Complex<double>, double>;

template <class Real>
using BitsOf = std::conditional_t<sizeof(Real) == 4, std::int32_t, std::int64_t>;

template <class T>
Number<T>* as_numbers(T* values) {
  return reinterpret_cast<Number<T>*>(values);
}
template <class T>
const Number<T>* as_numbers(const T* values) {
  return reinterpret_cast<const Number<T>*>(values);
}

template <class R>
WINDROW_INLINE Complex<R> operator+(Complex<R> a, Complex<R> b) {
  return {a.re + b.re, a.im + b.im};
}

template <class R>
WINDROW_INLINE Complex<R> operator-(Complex<R> a) {
  return {-a.re, -a.im};
}

/// a x + sum, rounded once.
WINDROW_INLINE float fused(float a, float x, float sum) { return __builtin_fmaf(a, x, sum); }
WINDROW_INLINE double fused(double a, double x, double sum) { return __builtin_fma(a, x, sum); }

/// The real part of `a` goes first, which on vector lanes needs one swap of `x` and no other move.
template <class R>
WINDROW_INLINE Complex<R> fused(Complex<R> a, Complex<R> x, Complex<R> sum) {
  return {fused(-a.im, x.im, fused(a.re, x.re, sum.re)),
          fused(a.im, x.re, fused(a.re, x.im, sum.im))};
}

/// The same for a real `a`.
template <class N>
WINDROW_INLINE N fused_real(RealOf<N> a, N x, N sum) {
  if constexpr (is_complex<N>) {
    return {fused(a, x.re, sum.re), fused(a, x.im, sum.im)};
  } else {
    return fused(a, x, sum);
  }
}

/// Between two real types, or two complex ones.
template <class To, class From>
WINDROW_INLINE To convert(From value) {
  if constexpr (is_complex<From>) {
    return {static_cast<RealOf<To>>(value.re), static_cast<RealOf<To>>(value.im)};
  } else {
    return static_cast<To>(value);
  }
}

/// As `fused`, for an `a` that may be narrower than N, or real where N is complex.
template <class V, class N>
WINDROW_INLINE N fused_widened(V a, N x, N sum) {
  if constexpr (is_complex<V>) {
    return fused(convert<N>(a), x, sum);
  } else {
    return fused_real(convert<RealOf<N>>(a), x, sum);
  }
}

template <class N>
WINDROW_INLINE bool has_same_bits(N a, N b) {
  if constexpr (is_complex<N>) {
    return has_same_bits(a.re, b.re) && has_same_bits(a.im, b.im);
  } else {
    return same_bits<BitsOf<N>>(a) == same_bits<BitsOf<N>>(b);
  }
}

template <class N>
WINDROW_INLINE RealOf<N> real_part(N value) {
  if constexpr (is_complex<N>) {
    return value.re;
  } else {
    return value;
  }
}

WINDROW_INLINE float square_root(float value) { return __builtin_sqrtf(value); }
WINDROW_INLINE double square_root(double value) { return __builtin_sqrt(value); }

WINDROW_INLINE float magnitude(float value) { return __builtin_fabsf(value); }
WINDROW_INLINE double magnitude(double value) { return __builtin_fabs(value); }

/// By its bits: GCC would make a branch of `kept ? value : 0`, and then use no vector instructions.
template <class Real>
WINDROW_INLINE Real zero_unless(bool kept, Real value) {
  using Bits = BitsOf<Real>;
  return same_bits<Real>(same_bits<Bits>(value) & -Bits{kept});
}

template <class N>
WINDROW_INLINE bool is_zero(N value) {
  if constexpr (is_complex<N>) {
    return value.re == 0 && value.im == 0;
  } else {
    return value == 0;
  }
}

template <class N>
WINDROW_INLINE bool is_one(N value) {
  if constexpr (is_complex<N>) {
    return value.re == 1 && value.im == 0;
  } else {
    return value == 1;
  }
}

template <class N>
WINDROW_INLINE bool is_finite(N value) {
  if constexpr (is_complex<N>) {
    return is_finite(value.re) && is_finite(value.im);
  } else {
    return value * 0 == 0;
  }
}

template <class N>
WINDROW_INLINE N conjugate_if(bool conjugate, N value) {
  if constexpr (is_complex<N>) value.im = conjugate ? -value.im : value.im;
  return value;
}

/// As `fused`, but a real coefficient scales each part alone, so 1 times an Inf makes no NaN.
template <class N>
WINDROW_INLINE N scale_add(N coefficient, N x, N sum) {
  if constexpr (is_complex<N>) {
    if (coefficient.im == 0) return fused_real(coefficient.re, x, sum);
  }
  return fused(coefficient, x, sum);
}

}  // namespace windrow
