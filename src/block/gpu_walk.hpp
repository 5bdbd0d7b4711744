#pragma once

// The inner loop of a BsrView: one thread's share of one row. A GPU has time for about 70
// instructions for each value, so whatever can be worked out beforehand is in the plan.

#include <cstdint>

#include "block/gpu_plan.hpp"
#include "gpu/kernel.hpp"

namespace windrow::block {

#ifndef FENCE
#define FENCE
#endif
#ifndef STREAMING
#define STREAMING false
#endif

/// An entry of a row.
template <class N>
struct Position {
  const N* value;
  const sparse::Columns::Word* column;
  unsigned col;  ///< In its block.

  WINDROW_ON_GPU void advance(const Step& step, bool may_cross) {
    value += step.values;
    column += step.column_words;
    if (may_cross) col += step.cols;
  }
};

/// Adds `count` entries. Values do not wait for their columns, so this is one trip to memory and
/// one to the cache that holds x. The last entry is loaded again to fill the batch, which takes
/// half the instructions that skipping loads does.
template <bool simple, bool aligned, class N>
WINDROW_ON_GPU N add_batch(N total, const Blocks& blocks, const Step& step, const Position<N>& at,
                           unsigned count, const N* x) {
  constexpr unsigned batch = batch_for(sizeof(N));
  const auto clamped = [&](unsigned i, unsigned stride) {
    return smaller(i * stride, (count - 1) * stride);
  };
  unsigned column[batch];
  N value[batch];
  N factor[batch];
  WINDROW_UNROLL
  for (unsigned i = 0; i < batch; ++i) {
    column[i] = gpu::load_cached<std::int32_t>(at.column + clamped(i, step.column_words));
  }
  WINDROW_UNROLL
  for (unsigned i = 0; i < batch; ++i) {
    value[i] = gpu::load_callers<aligned, STREAMING>(
        at.value + clamped(i, static_cast<unsigned>(step.values)));
  }
  FENCE;
  const unsigned last_column = blocks.cols - 1;
  const unsigned shift = at.col - static_cast<unsigned>(blocks.columns.base) * blocks.width;
  WINDROW_UNROLL
  for (unsigned i = 0; i < batch; ++i) {
    column[i] = column[i] * blocks.width + shift + (simple ? 0 : i * step.cols);
    factor[i] =
        gpu::load_callers<aligned>(x + (simple ? column[i] : smaller(column[i], last_column)));
  }
  FENCE;
  WINDROW_UNROLL
  for (unsigned i = 0; i < batch; ++i) {
    if (i < count && (simple || column[i] <= last_column))
      total = fused(value[i], factor[i], total);
  }
  return total;
}

template <bool simple, bool aligned, class N>
WINDROW_ON_GPU N add_inner_loop(N total, const Blocks& blocks, const Walk& walk, Position<N> at,
                                int left, const N* x) {
  const int per_batch = simple ? batch_for(sizeof(N)) : walk.per_batch;
  WINDROW_NO_UNROLL
  for (; left > 0; left -= per_batch, at.advance(walk.to_next_batch, !simple)) {
    total = add_batch<simple, aligned>(total, blocks, walk.inner, at, smaller(left, per_batch), x);
  }
  return total;
}

template <bool simple, bool aligned, class N>
WINDROW_ON_GPU N sum_both_loops(const Blocks& blocks, const Walk& walk, Position<N> start,
                                int steps, int passes, const N* x) {
  if constexpr (simple) return add_inner_loop<true, aligned>(N{}, blocks, walk, start, steps, x);
  N total{};
  WINDROW_NO_UNROLL
  for (int left = walk.along_passes ? steps : passes; left > 0;
       --left, start.advance(walk.outer, true)) {
    total = add_inner_loop<simple, aligned>(total, blocks, walk, start,
                                            walk.along_passes ? passes : steps, x);
  }
  return total;
}

/// The sum over so many blocks and passes, for a plan that is `simple` or not.
template <bool simple, class N>
WINDROW_ON_GPU N sum_walk(const Blocks& blocks, const Walk& walk, const Position<N>& start,
                          int steps, int passes, const N* x) {
  if constexpr (is_complex<N>) {
    if (!gpu::is_aligned(start.value) || !gpu::is_aligned(x)) {
      return sum_both_loops<simple, false>(blocks, walk, start, steps, passes, x);
    }
  }
  return sum_both_loops<simple, true>(blocks, walk, start, steps, passes, x);
}

}  // namespace windrow::block
