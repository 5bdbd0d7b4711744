#pragma once

// Finds out whether a matrix is its own transpose, or the conjugate of that.

#include <cstdint>

#include "sparse/backend.hpp"
#include "sparse/sort_pattern.hpp"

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

/// For square, sorted CSR.
template <class Executor, class V>
bool equals_transpose(const Executor& exec, const Layout& layout, const std::int32_t* columns,
                      const V* values, bool conjugate) {
  // One search finds the row of so many entries.
  constexpr int chunk = 32;
  const auto differs = [=, offsets = layout.row_offsets.reader(), rows = layout.rows,
                        entries = layout.entries] WINDROW_LAMBDA(std::int64_t index) {
    std::int64_t row = row_holding(offsets, rows, index * chunk);
    for (std::int64_t entry = index * chunk; entry < smaller(entries, (index + 1) * chunk);
         ++entry) {
      while (offsets[row + 1] <= entry) ++row;
      const std::int64_t first = offsets[columns[entry]];
      const std::int64_t length = offsets[columns[entry] + 1] - first;
      const std::int64_t at =
          partition_point(length, [&](std::int64_t i) { return columns[first + i] < row; });
      if (at == length || columns[first + at] != row ||
          !multiply_alike(values[entry], conjugate_if(conjugate, values[first + at]))) {
        return true;
      }
    }
    return false;
  };
  return exec.sum(divide_up(layout.entries, chunk), differs) == 0;
}

template <class Executor, class V>
Symmetry find_symmetry(const Executor& exec, const Layout& layout, const std::int32_t* columns,
                       const V* values) {
  if (equals_transpose(exec, layout, columns, values, false)) return Symmetry::symmetric;
  const bool hermitian = is_complex<V> && equals_transpose(exec, layout, columns, values, true);
  return hermitian ? Symmetry::hermitian : Symmetry::none;
}

}  // namespace windrow::sparse
