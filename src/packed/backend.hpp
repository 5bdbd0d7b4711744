#pragma once

#include <cstdint>

#include "packed/problems.hpp"
#include "windrow/device.hpp"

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

/// `first_not_finite` returns problem × length + index, or count × length if all are finite.
struct OnCpu {
  template <class N>
  static void multiply(const Device& device, const Problems<N>& problems);
  template <class N>
  static std::int64_t first_not_finite(const Device& device, const UsedNumbers<N>& numbers);
};

struct OnGpu {
  template <class N>
  static void multiply(const Device& device, const Problems<N>& problems);
  template <class N>
  static std::int64_t first_not_finite(const Device& device, const UsedNumbers<N>& numbers);
};

}  // namespace windrow::packed
