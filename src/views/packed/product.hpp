#pragma once

#include <cstdint>

#include "exec/executor.hpp"
#include "views/packed/problems.hpp"

namespace windrow::packed {

/// The numbers of an operand that a product uses.
template <class N>
struct UsedNumbers {
  enum class Kind { vector, upper, lower };

  Spread<const N> spread;
  std::int64_t count;
  std::int64_t length;  ///< In each problem.
  Kind kind;
};

/// Returns problem × length + index, or count × length if all are finite.
template <class Executor, class N>
std::int64_t find_not_finite(const Executor& exec, const UsedNumbers<N>& numbers);

template <class N>
void multiply(const OnCpu& exec, const Problems<N>& problems);
template <class N>
void multiply(const OnGpu& exec, const Problems<N>& problems);

}  // namespace windrow::packed
