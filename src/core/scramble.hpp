#pragma once

#include <cstdint>

#include "core/portable.hpp"

namespace windrow {

/// Mixes the numbers below 2³¹, one to one.
WINDROW_INLINE std::uint32_t scramble(std::int64_t index) {
  constexpr std::uint32_t mask = (1U << 31) - 1;
  std::uint32_t bits = (static_cast<std::uint32_t>(index) + 1) * 0x2C1B3C6DU & mask;
  bits = (bits ^ bits >> 15) * 0x297A2D39U & mask;
  bits = (bits ^ bits >> 14) * 0x85EBCA6BU & mask;
  return bits ^ bits >> 16;
}

}  // namespace windrow
