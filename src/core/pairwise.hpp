#pragma once

#include <cstdint>

#include "core/portable.hpp"

namespace windrow {

/// Adds `count` sums that are `stride` apart in pairs (0 + 1, 2 + 3, ...; an odd one out passes
/// up), and so on until one is left. It overwrites them, and leaves the total first.
template <class N>
WINDROW_INLINE N add_pairwise(N* sums, std::int64_t count, std::int64_t stride = 1) {
  for (std::int64_t gap = 1; gap < count; gap *= 2) {
    for (std::int64_t i = 0; i + gap < count; i += 2 * gap) {
      sums[i * stride] = sums[i * stride] + sums[(i + gap) * stride];
    }
  }
  return sums[0];
}

}  // namespace windrow
