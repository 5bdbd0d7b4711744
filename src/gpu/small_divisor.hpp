#pragma once

#include <cstdint>

#include "core/portable.hpp"

namespace windrow {

/// Divides with a multiplication, where the number times the divisor is below 2³¹.
struct SmallDivisor {
  SmallDivisor() = default;
  explicit SmallDivisor(int divisor) : value(divisor), inverse(divide_up(1U << 31, divisor)) {}

  WINDROW_INLINE int quotient(unsigned number) const {
    return static_cast<int>(std::uint64_t{number} * inverse >> 31);
  }

  int value;
  unsigned inverse;
};

}  // namespace windrow
