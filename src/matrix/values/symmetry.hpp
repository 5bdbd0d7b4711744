#pragma once

// Finds out whether a matrix is its own transpose, or the conjugate of that.

#include <cstdint>

#include "matrix/setup.hpp"

namespace windrow::sparse {

/// By their bits, but for the sign of a zero, which no product shows.
template <class V>
WINDROW_INLINE bool multiply_alike(V a, V b) {
  if constexpr (is_complex<V>) {
    return multiply_alike(a.re, b.re) && multiply_alike(a.im, b.im);
  } else {
    return has_same_bits(a, b) || (a == 0 && b == 0);
  }
}

template <class Executor, class V>
bool equals_transpose(const Executor& exec, const CsrRows<V>& A, bool conjugate) {
  // One search finds the row of so many entries.
  constexpr int chunk = 32;
  const auto differs = [=] WINDROW_LAMBDA(std::int64_t index) {
    std::int64_t row =
        partition_point(A.rows, [&](std::int64_t i) { return A.end(i) <= index * chunk; });
    for (std::int64_t entry = index * chunk; entry < smaller(A.entries, (index + 1) * chunk);
         ++entry) {
      while (A.end(row) <= entry) ++row;
      const std::int64_t mirror = A.find(A.columns[entry], row);
      if (mirror < 0 || !multiply_alike(A.values[entry], conjugate_if(conjugate, A.values[mirror])))
        return true;
    }
    return false;
  };
  return exec.sum(divide_up(A.entries, chunk), differs, chunk) == 0;
}

template <class Executor, class V>
Symmetry find_symmetry(const Executor& exec, const CsrRows<V>& A) {
  if (equals_transpose(exec, A, false)) return Symmetry::symmetric;
  return is_complex<V> && equals_transpose(exec, A, true) ? Symmetry::hermitian : Symmetry::none;
}

}  // namespace windrow::sparse
