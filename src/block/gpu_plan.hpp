#pragma once

// How GPU threads share a BsrView. docs/architecture.md has the measurements.
//
// A team of threads lies over the values as they are stored, so that it reads one stretch of memory
// at each step, and a thread stays in one row. Small blocks are covered `depth` at a time. A large
// block is cut into bands of rows, a team for each, which crosses it in passes.

#include <cstdint>

#include "block/blocks.hpp"
#include "windrow/device.hpp"

namespace windrow::block {

inline constexpr int largest_thread_block = 256;

/// Divides numbers up to `largest_thread_block` by a multiplication.
struct SmallDivisor {
  SmallDivisor() = default;
  explicit SmallDivisor(int divisor) : value(divisor), inverse(divide_up(1 << 20, divisor)) {}

  WINDROW_INLINE int quotient(int number) const { return number * inverse >> 20; }

  int value;
  int inverse;
};

struct GpuPlan {
  int threads;
  int teams;  ///< In a block of threads.

  // The shape of a team.
  int rows;
  int cols;
  int depth;
  SmallDivisor line;   ///< Whichever of `rows` and `cols` is contiguous in memory.
  SmallDivisor layer;  ///< rows × cols.
  SmallDivisor team;   ///< rows × cols × depth.
  int bands;
  int passes;

  // A block row with more than `longest` blocks is left to the scouts: thread blocks that each
  // search a span of the blocks for such rows.
  int longest;
  int scouts;
  std::int64_t span;
};

GpuPlan plan_product(const Device& device, const Blocks& blocks, int value_bytes);

}  // namespace windrow::block
