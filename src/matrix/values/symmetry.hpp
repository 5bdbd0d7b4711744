#pragma once

// Finds out whether a matrix is its own transpose, or the conjugate of that.

#include <cstdint>
#include <limits>

#include "core/scalars.hpp"
#include "exec/find_first.hpp"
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
  return is_complex<V> && equals_transpose(exec, A, true) ? Symmetry::hermitian : Symmetry::general;
}

template <class Executor, class V>
std::int64_t find_asymmetric_row(const Executor& exec, const Layout& layout,
                                 const GivenValues<V>& read, const GivenValues<V>& given) {
  // Assembly sums an entry's two images in different orders, from terms as large as any in the row.
  const double rounding = larger(64.0 * std::numeric_limits<RealOf<V>>::epsilon(), 1e-11);
  const auto differs = [=,
                        offsets = layout.row_offsets.reader()] WINDROW_LAMBDA(std::int64_t index) {
    const auto row = static_cast<std::int32_t>(index);
    double largest = 0;
    double difference = 0;
    for (std::uint32_t position = 0; position < offsets[row + 1] - offsets[row]; ++position) {
      const V value = read.at(row, position);
      largest = larger<double>(largest, rough_modulus(value));
      difference = larger<double>(difference, rough_modulus(value - given.at(row, position)));
    }
    return difference > rounding * largest;
  };
  return find_first(exec, layout.rows, differs,
                    2 + 2 * layout.entries / larger<std::int64_t>(layout.rows, 1));
}

}  // namespace windrow::sparse
