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

#include "core/pairwise.hpp"

namespace windrow::sparse {

/// A 27-point stencil fits in one run, and an H100 is 1 to 5% faster than with runs of 16.
inline constexpr int run_length = 32;

}  // namespace windrow::sparse
