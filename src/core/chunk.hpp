#pragma once

#include <cstdint>

#include "core/arithmetic.hpp"

namespace windrow {

/// Neighbouring elements of one row of several vectors. Its arithmetic is that of each element.
template <class N, int count>
struct alignas(16) Chunk {
  static constexpr int size = count;

  N of[size];

  WINDROW_INLINE Chunk operator+(Chunk other) const {
    for (int i = 0; i < size; ++i) other.of[i] = of[i] + other.of[i];
    return other;
  }
  WINDROW_INLINE Chunk operator-(Chunk other) const {
    for (int i = 0; i < size; ++i) other.of[i] = of[i] - other.of[i];
    return other;
  }
  WINDROW_INLINE friend Chunk operator*(N factor, Chunk x) {
    for (N& element : x.of) element = factor * element;
    return x;
  }
};

template <class V, class N, int size>
WINDROW_INLINE Chunk<N, size> fused_widened(V value, Chunk<N, size> x, Chunk<N, size> sum) {
  for (int i = 0; i < size; ++i) sum.of[i] = fused(convert<N>(value), x.of[i], sum.of[i]);
  return sum;
}

}  // namespace windrow
