#pragma once

// Packed products as kernels take them. One problem is a batch of one.

#include <cstdint>

#include "core/epilogue.hpp"

namespace windrow::packed {

/// The values of a triangle of this order. Column j of an upper one starts after `triangular(j)`.
template <class Integer>
WINDROW_INLINE constexpr Integer triangular(Integer order) {
  return order * (order + 1) / 2;
}

/// The column of an upper triangle in which a value is stored.
WINDROW_INLINE std::int64_t column_holding(std::int64_t index) {
  const auto column = static_cast<std::int64_t>(square_root(2 * static_cast<double>(index + 1)));
  return triangular(column) > index ? column - 1 : column;
}

/// Where one operand of every problem is.
template <class N>
struct Spread {
  N* array;
  N* const* pointers;  ///< Null if the problems are `stride` apart in `array`.
  std::int64_t stride;
  std::int64_t offset;  ///< To element 0, which is the last in memory if `increment` is negative.
  std::int64_t increment;

  WINDROW_INLINE N* of(std::int64_t problem) const {
    return (pointers != nullptr ? pointers[problem] : array + problem * stride) + offset;
  }
  WINDROW_INLINE N& at(std::int64_t problem, std::int64_t i) const {
    return of(problem)[i * increment];
  }
  Spread from(std::int64_t problem) const {
    if (pointers != nullptr) return {array, pointers + problem, stride, offset, increment};
    return {array + problem * stride, pointers, stride, offset, increment};
  }
  Spread reversed(std::int64_t length) const {
    return {array, pointers, stride, offset + (length - 1) * increment, -increment};
  }
};

/// z = alpha A x + beta y for each of `count` problems. Neither that nor n is 0.
template <class N>
struct Problems {
  std::int64_t count;
  std::int32_t n;
  bool upper;      ///< As stored by columns. By rows, that is the conjugate's other triangle.
  bool conjugate;  ///< A's values. `factor` and `store` see to that: Ā x is the conjugate of A x̄.
  Spread<const N> A;
  Spread<const N> x;
  Spread<const N> y;
  Spread<N> z;
  PendingEpilogue<N> epilogue;  ///< Only for its coefficients.

  WINDROW_INLINE std::int64_t values_each() const { return triangular<std::int64_t>(n); }

  /// Up to `most` problems, from `first` on.
  Problems part(std::int64_t first, std::int64_t most) const {
    return {smaller(most, count - first),
            n,
            upper,
            conjugate,
            A.from(first),
            x.from(first),
            y.from(first),
            z.from(first),
            epilogue};
  }

  /// A lower triangle, read backwards, is the upper one of the matrix in reverse order.
  Problems as_upper() const {
    if (upper) return *this;
    return {count,
            n,
            true,
            conjugate,
            A.reversed(values_each()),
            x.reversed(n),
            y.reversed(n),
            z.reversed(n),
            epilogue};
  }

  WINDROW_INLINE N factor(std::int64_t problem, std::int64_t i) const {
    return conjugate_if(conjugate, x.at(problem, i));
  }

  WINDROW_INLINE void store(std::int64_t problem, std::int64_t row, N sum) const {
    sum = conjugate_if(conjugate, sum);
    const Epilogue<N> now = epilogue.now();
    z.at(problem, row) = now.needs_y() ? now.result(sum, y.at(problem, row)) : now.result(sum);
  }
};

}  // namespace windrow::packed
