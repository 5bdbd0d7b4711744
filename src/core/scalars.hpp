#pragma once

// Arithmetic on single numbers, with the same bits on every device.

#include "core/arithmetic.hpp"
#include "core/ranged_squares.hpp"

namespace windrow {

template <class N>
WINDROW_INLINE N from_real(RealOf<N> real) {
  if constexpr (is_complex<N>) {
    return {real, 0};
  } else {
    return real;
  }
}

template <class N>
WINDROW_INLINE N conjugate(N a) {
  return conjugate_if(true, a);
}

template <class N>
WINDROW_INLINE N times(N a, N b) {
  return fused(a, b, N{});
}

template <class N>
WINDROW_INLINE N times_real(RealOf<N> a, N b) {
  return fused_real(a, b, N{});
}

template <class N>
WINDROW_INLINE N over_real(N a, RealOf<N> b) {
  if constexpr (is_complex<N>) {
    return {a.re / b, a.im / b};
  } else {
    return a / b;
  }
}

// For set-up code, which a CPU runs without its instructions for a fused multiply-add.

template <class R>
WINDROW_INLINE Complex<R> operator-(Complex<R> a, Complex<R> b) {
  return {a.re - b.re, a.im - b.im};
}
template <class R>
WINDROW_INLINE Complex<R> operator*(Complex<R> a, Complex<R> b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}
template <class R>
WINDROW_INLINE Complex<R> operator*(R a, Complex<R> b) {
  return {a * b.re, a * b.im};
}

template <class N>
WINDROW_INLINE RealOf<N> squared_modulus(N a) {
  return real_part(conjugate(a) * a);
}

/// The exponent of a double's bits: −1023 for a zero, and 1024 for what is not finite.
WINDROW_INLINE int exponent_of(double value) {
  return static_cast<int>(same_bits<std::int64_t>(value) >> 52 & 0x7FF) - 1023;
}

/// For an exponent from −1022 to 1023.
WINDROW_INLINE double power_of_two(int exponent) {
  return same_bits<double>(std::int64_t{exponent + 1023} << 52);
}

/// √(|a|² + b²), without overflow or underflow on the way.
template <class N>
WINDROW_INLINE RealOf<N> hypotenuse(N a, RealOf<N> b) {
  return RangedSquares<RealOf<N>>{}.with(a).with(b).root();
}

template <class N>
WINDROW_INLINE RealOf<N> modulus(N a) {
  if constexpr (is_complex<N>) {
    return hypotenuse(a.re, a.im);
  } else {
    return magnitude(a);
  }
}

/// Within a factor of √2, and cheap.
template <class N>
WINDROW_INLINE RealOf<N> rough_modulus(N a) {
  if constexpr (is_complex<N>) {
    return magnitude(a.re) + magnitude(a.im);
  } else {
    return magnitude(a);
  }
}

template <class N>
WINDROW_INLINE N over(N a, N b) {
  if constexpr (is_complex<N>) {
    const RealOf<N> size = modulus(b);
    return over_real(times(a, conjugate(over_real(b, size))), size);
  } else {
    return a / b;
  }
}

}  // namespace windrow
