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
