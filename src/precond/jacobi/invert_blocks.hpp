#pragma once

#include <cstdint>

#include "operator/entries.hpp"

namespace windrow::precond {

/// Inverts each block, with a pivot for each row as workspace. Returns the first row of the first
/// singular block, or else the number of rows.
template <class Executor, class N>
std::int64_t invert_blocks(const Executor& exec, const sparse::DiagonalBlocks<N>& blocks,
                           N* inverses, std::uint8_t* pivots);

}  // namespace windrow::precond
