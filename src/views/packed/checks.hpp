#pragma once

#include <cstdint>
#include <limits>

#include "core/fail.hpp"
#include "device/checks.hpp"
#include "views/packed/problems.hpp"
#include "windrow/packed_view.hpp"

namespace windrow::packed {

/// Problems that have no operands yet.
template <class N, class Matrices>
Problems<N> shape_of(const char* operation, std::int64_t count, const Matrices& A) {
  constexpr std::int64_t largest_n = std::numeric_limits<std::int32_t>::max();
  if (A.n < 0 || A.n > largest_n) {
    fail(ErrorCode::invalid_argument, operation, ": n is ", A.n, ", but must be from 0 to ",
         largest_n);
  }
  if (count < 0) fail(ErrorCode::invalid_argument, operation, ": count is ", count);
  if (A.triangle != Triangle::upper && A.triangle != Triangle::lower) {
    fail(ErrorCode::invalid_argument, operation, ": the triangle is ", static_cast<int>(A.triangle),
         ", which is neither upper nor lower");
  }
  require_valid_order(operation, "the order", A.order);
  Problems<N> problems{};
  problems.count = count;
  problems.n = static_cast<std::int32_t>(A.n);
  problems.conjugate = A.order == StorageOrder::by_rows;
  problems.upper = (A.triangle == Triangle::upper) != problems.conjugate;
  return problems;
}

template <class T>
Argument values_of(const char* operation, const PackedView<T>& A) {
  const Argument values = argument(operation, "A.values", A.values);
  values.require_size(triangular(A.n), "n (n + 1) / 2");
  return values;
}

}  // namespace windrow::packed
