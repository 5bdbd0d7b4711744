#pragma once

// The inner loop of a BsrView: one thread's share of one row. A GPU soon runs out of
// instructions here, so whatever can be worked out beforehand is in the plan.

#include <cstdint>

#include "gpu/kernel.hpp"
#include "views/bsr/gpu_plan.hpp"

namespace windrow::block {

/// An entry of a row.
template <class N>
struct Position {
  const N* value;
  const sparse::Columns::Word* column;
  unsigned col;  ///< In its block.

  WINDROW_ON_GPU void advance(const Stride& step) {
    value += step.values;
    column += step.column_words;
    col += step.cols;
  }
};

/// Past its last entry, a thread loads that one again, which takes half the instructions that
/// skipping loads does.
template <class N, Path path, bool aligned>
class InnerLoop {
  static constexpr unsigned batch = batch_for(sizeof(N));
  static constexpr bool simple = path != Path::general;

 public:
  WINDROW_ON_GPU InnerLoop(const Blocks& blocks, const Walk& walk, const N* x)
      : blocks_(blocks), walk_(walk), x_(x) {}

  /// Loads are issued in one turn of the loop and used in the next. Otherwise the compiler, to save
  /// registers, has them wait for each other.
  WINDROW_ON_GPU N add(N total, Position<N> at, unsigned left) {
    const unsigned per_batch = simple ? batch : walk_.per_batch;
    load_columns(at, 0, smaller(left, per_batch));
    load_values(at, smaller(left, per_batch));
    WINDROW_NO_UNROLL
    while (true) {
      load_factors(at);
      if constexpr (simple) load_columns(at, batch, smaller(left, 2 * batch));
      WINDROW_UNROLL
      for (unsigned i = 0; i < batch; ++i) {
        const bool counts =
            simple ? i < left : i < smaller(left, per_batch) && column_[i] <= last_column();
        if (counts) total = fused(value_[i], factor_[i], total);
      }
      if (left <= per_batch) return total;
      left -= per_batch;
      const Stride& step = walk_.to_next_batch;
      at.advance({step.values, step.column_words, simple ? 0 : step.cols});
      if constexpr (!simple) load_columns(at, 0, smaller(left, per_batch));
      load_values(at, smaller(left, per_batch));
    }
  }

 private:
  WINDROW_ON_GPU static unsigned offset(unsigned i, unsigned count, unsigned stride) {
    // The general kernel has no registers to spare for the multiples of its strides.
    return simple ? smaller(i * stride, (count - 1) * stride) : smaller(i, count - 1) * stride;
  }
  WINDROW_ON_GPU unsigned last_column() const { return blocks_.cols - 1; }

  WINDROW_ON_GPU void load_columns(const Position<N>& at, unsigned first, unsigned count) {
    WINDROW_UNROLL
    for (unsigned i = 0; i < batch; ++i) {
      column_[i] = gpu::load_cached<std::int32_t>(
          at.column + offset(first + i, count, walk_.inner.column_words));
    }
  }

  WINDROW_ON_GPU void load_values(const Position<N>& at, unsigned count) {
    const auto stride = static_cast<unsigned>(walk_.inner.values);
    WINDROW_UNROLL
    for (unsigned i = 0; i < batch; ++i) {
      value_[i] =
          gpu::load_callers<aligned, path == Path::streaming>(at.value + offset(i, count, stride));
    }
  }

  /// Turns the blocks' columns into those of the entries, and reads x there.
  WINDROW_ON_GPU void load_factors(const Position<N>& at) {
    unsigned shift = at.col - static_cast<unsigned>(blocks_.columns.base) * blocks_.width;
    WINDROW_UNROLL
    for (unsigned i = 0; i < batch; ++i) {
      column_[i] = column_[i] * blocks_.width + shift;
      if constexpr (!simple) shift += walk_.inner.cols;
      factor_[i] = gpu::load_callers<aligned>(
          x_ + (simple ? column_[i] : smaller(column_[i], last_column())));
    }
  }

  const Blocks& blocks_;
  const Walk& walk_;
  const N* x_;
  unsigned column_[batch];
  N value_[batch];
  N factor_[batch];
};

template <Path path, bool aligned, class N>
WINDROW_ON_GPU N sum_both_loops(const Blocks& blocks, const Walk& walk, Position<N> start,
                                int outer, int inner, const N* x) {
  InnerLoop<N, path, aligned> loop(blocks, walk, x);
  N total{};

  if constexpr (path == Path::general) {
    WINDROW_NO_UNROLL
    for (int left = inner > 0 ? outer : 0; left > 0; --left, start.advance(walk.outer))
      total = loop.add(total, start, inner);
    return total;
  } else {
    return inner > 0 ? loop.add(total, start, inner) : total;
  }
}

/// The sum over so many turns of each loop.
template <Path path, class N>
WINDROW_ON_GPU N sum_walk(const Blocks& blocks, const Walk& walk, const Position<N>& start,
                          int outer, int inner, const N* x) {
  if constexpr (is_complex<N>) {
    if (!gpu::is_aligned(start.value) || !gpu::is_aligned(x)) {
      return sum_both_loops<path, false>(blocks, walk, start, outer, inner, x);
    }
  }
  return sum_both_loops<path, true>(blocks, walk, start, outer, inner, x);
}

}  // namespace windrow::block
