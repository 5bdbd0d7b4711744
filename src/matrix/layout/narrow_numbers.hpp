#pragma once

// Unsigned numbers of 1, 2 or 4 bytes, whose width is known at run time.

#include <cstdint>

#include "core/portable.hpp"

namespace windrow::sparse {

WINDROW_INLINE int bytes_to_hold(std::uint64_t largest) {
  if (largest <= UINT8_MAX) return 1;
  return largest <= UINT16_MAX ? 2 : 4;
}

WINDROW_INLINE std::uint32_t load_narrow(const std::uint8_t* at, int bytes) {
  if (bytes == 1) return *at;
  if (bytes == 2) return *reinterpret_cast<const std::uint16_t*>(at);
  return *reinterpret_cast<const std::uint32_t*>(at);
}

WINDROW_INLINE void store_narrow(std::uint8_t* at, int bytes, std::uint32_t number) {
  if (bytes == 1) {
    *at = static_cast<std::uint8_t>(number);
  } else if (bytes == 2) {
    *reinterpret_cast<std::uint16_t*>(at) = static_cast<std::uint16_t>(number);
  } else {
    *reinterpret_cast<std::uint32_t*>(at) = number;
  }
}

}  // namespace windrow::sparse
