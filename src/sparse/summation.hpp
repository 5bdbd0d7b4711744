#pragma once

// The order in which a row of a Matrix is summed, on every device:
//
// 1. Its entries, by ascending column, are cut into runs of `run_length`.
// 2. Each run is summed from zero, left to right, by fused multiply-add.
// 3. The runs' sums are added in pairs (0 + 1, 2 + 3, ...; an odd one out passes up), and so are
//    those sums, until one is left.
//
// Any aligned power of two of runs is a subtree, so a kernel may give it to a lane, a lane group, a
// block or a thread, whatever their number.

#include <cstdint>

#include "core/portable.hpp"

namespace windrow::sparse {

inline constexpr int run_length = 32;

/// Step 3 on `count` sums that are `stride` apart. It overwrites them, and leaves the total first.
template <class N>
WINDROW_INLINE N add_pairwise(N* sums, std::int64_t count, std::int64_t stride = 1) {
  for (std::int64_t gap = 1; gap < count; gap *= 2) {
    for (std::int64_t i = 0; i + gap < count; i += 2 * gap) {
      sums[i * stride] = sums[i * stride] + sums[(i + gap) * stride];
    }
  }
  return sums[0];
}

}  // namespace windrow::sparse
