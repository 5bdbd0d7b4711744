#pragma once

// How GPU threads share a BsrView.
//
// A team of threads lies over the values as they are stored, so that it reads one stretch of memory
// at each step, and a thread stays in one row. It covers `depth` small blocks at a time. A large
// block is cut into bands of rows, each a job of its own, which the team crosses in passes.

#include <cstdint>

#include "gpu/small_divisor.hpp"
#include "views/bsr/blocks.hpp"
#include "windrow/device.hpp"

namespace windrow::block {

inline constexpr int largest_thread_block = 256;
inline constexpr int most_jobs = 128;
/// Of shared memory, for the sums of all threads in all rounds.
inline constexpr int sum_bytes = 8 << 10;

/// The loads of values that a thread has in flight.
WINDROW_INLINE constexpr int batch_for(int value_bytes) { return value_bytes == 16 ? 4 : 8; }

/// From one of a thread's entries to the next.
struct Stride {
  std::int64_t values;
  unsigned column_words;
  unsigned cols;
};

/// A thread has two loops, over blocks and over passes. The inner one keeps loads in flight.
struct Walk {
  Stride inner;
  Stride to_next_batch;

  Stride outer;
  unsigned per_batch;
};

/// The kernels. The first two need fewer registers, but take only one pass, in whole batches, and
/// no block that overhangs the last column.
enum class Path {
  cached,     ///< A team's next step needs the rest of the sectors that it has read.
  streaming,  ///< Teams read long stretches, so values need no room in the nearest cache.
  general
};

struct GpuPlan {
  int threads;
  int teams;   ///< In a block of threads.
  int rounds;  ///< The jobs that a team takes.

  // The shape of a team.
  SmallDivisor rows;
  int cols;
  SmallDivisor depth;
  SmallDivisor line;   ///< Whichever of `rows` and `cols` is contiguous in memory.
  SmallDivisor layer;  ///< rows × cols.
  SmallDivisor team;   ///< rows × cols × depth.
  int bands;
  int passes;
  Walk of_team;
  bool along_passes;  ///< Whether that is a team's inner loop. A long-row finder's is over blocks.
  Path path;
  /// A team deals out the blocks of its rows as if they were one row. That fixes the order of sums,
  /// so the general kernel does the same where it stands in for another.
  bool joins_rows;

  // A block row with more than `longest` blocks is left to the long-row finders: thread blocks that
  // each search a span of the blocks for such rows, and put all their teams on one.
  int longest;
  int long_row_finders;
  std::int64_t span;
  Walk of_long_row_finder;
};

GpuPlan plan_product(const Device& device, const Blocks& blocks, int value_bytes);

}  // namespace windrow::block
