#pragma once

// The inner loop of a BsrView: one thread's share of one row. A GPU soon runs out of
// instructions here, so whatever can be worked out beforehand is in the plan.

#include <cstdint>

#include "gpu/kernel.hpp"
#include "views/bsr/gpu_plan.hpp"
#include "views/gpu_accumulate.hpp"
#include "views/gpu_chunks.hpp"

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
template <class N, bool aligned, class X>
class GeneralLoop {
  using Sum = typename X::Number;
  static constexpr unsigned batch = batch_for(sizeof(N));

 public:
  WINDROW_ON_GPU GeneralLoop(const Blocks& blocks, const Walk& walk, const X& x)
      : blocks_(blocks), walk_(walk), x_(x) {}

  /// Loads are issued in one turn of the loop and used in the next. Otherwise the compiler, to save
  /// registers, has them wait for each other.
  WINDROW_ON_GPU Sum add(Sum total, Position<N> at, unsigned left) {
    const unsigned per_batch = walk_.per_batch;
    load_entries(at, smaller(left, per_batch));
    WINDROW_NO_UNROLL
    while (true) {
      load_factors(at);
      WINDROW_UNROLL
      for (unsigned i = 0; i < batch; ++i) {
        if (i < smaller(left, per_batch) && column_[i] <= last_column())
          total = fused_widened(value_[i], factor_[i], total);
      }
      if (left <= per_batch) return total;
      left -= per_batch;
      at.advance(walk_.to_next_batch);
      load_entries(at, smaller(left, per_batch));
    }
  }

 private:
  WINDROW_ON_GPU unsigned last_column() const { return blocks_.cols - 1; }

  WINDROW_ON_GPU void load_entries(const Position<N>& at, unsigned count) {
    WINDROW_UNROLL
    for (unsigned i = 0; i < batch; ++i) {
      column_[i] = gpu::load_cached<std::int32_t>(at.column +
                                                  smaller(i, count - 1) * walk_.inner.column_words);
    }
    const auto stride = static_cast<unsigned>(walk_.inner.values);
    WINDROW_UNROLL
    for (unsigned i = 0; i < batch; ++i)
      value_[i] = gpu::load_callers<aligned>(at.value + smaller(i, count - 1) * stride);
  }

  /// Turns the blocks' columns into those of the entries, and reads x there.
  WINDROW_ON_GPU void load_factors(const Position<N>& at) {
    unsigned shift = at.col - static_cast<unsigned>(blocks_.columns.base) * blocks_.width;
    WINDROW_UNROLL
    for (unsigned i = 0; i < batch; ++i) {
      column_[i] = column_[i] * blocks_.width + shift;
      shift += walk_.inner.cols;
      factor_[i] = x_.at(smaller(column_[i], last_column()));
    }
  }

  const Blocks& blocks_;
  const Walk& walk_;
  X x_;
  unsigned column_[batch];
  N value_[batch];
  Sum factor_[batch];
};

template <bool aligned, class N, class X, class Sum = typename X::Number>
WINDROW_ON_GPU Sum sum_both_loops(const Blocks& blocks, const Walk& walk, Position<N> start,
                                  int outer, int inner, const X& x) {
  GeneralLoop<N, aligned, X> loop(blocks, walk, x);
  Sum total{};
  WINDROW_NO_UNROLL
  for (int left = inner > 0 ? outer : 0; left > 0; --left, start.advance(walk.outer))
    total = loop.add(total, start, inner);
  return total;
}

/// The sum over so many turns of each loop.
template <class N>
WINDROW_ON_GPU N sum_walk(const Blocks& blocks, const Walk& walk, const Position<N>& start,
                          int outer, int inner, const N* x) {
  if constexpr (is_complex<N>) {
    if (!gpu::is_aligned(start.value) || !gpu::is_aligned(x)) {
      return sum_both_loops<false>(blocks, walk, start, outer, inner, sparse::WholeX<N, false>{x});
    }
  }
  return sum_both_loops<true>(blocks, walk, start, outer, inner, sparse::WholeX<N, true>{x});
}

template <class N, int size>
WINDROW_ON_GPU Chunk<N, size> sum_walk(const Blocks& blocks, const Walk& walk,
                                       const Position<N>& start, int outer, int inner,
                                       const ChunksOfX<N, size>& x) {
  return sum_both_loops<false>(blocks, walk, start, outer, inner, x);
}

/// The loop of the simple kernels, whose arrays are aligned. It takes `steps` steps in whole
/// batches, through however many rows they are. The first row has `row_steps` of them. At the end
/// of each but the last, `next_row(sum)` takes its sum, and returns the steps of the next.
template <Path path, class N, class NextRow>
WINDROW_ON_GPU N sum_rows(const Blocks& blocks, const Stride& step, Position<N> at, int steps,
                          int row_steps, const N* x, const NextRow& next_row) {
  // As many as the registers hold.
  constexpr int batch = sizeof(N) == 4 ? 10 : sizeof(N) == 8 ? 7 : 4;
  const unsigned shift = at.col - static_cast<unsigned>(blocks.columns.base) * blocks.width;
  std::int32_t columns[batch];
  // Past the end, a column stays what it was, so that x can be read regardless.
  const auto load_columns = [&](int count) {
    WINDROW_UNROLL
    for (int i = 0; i < batch; ++i) {
      if (i < count) columns[i] = gpu::load_cached<std::int32_t>(at.column);
      at.column = gpu::opaque(at.column + step.column_words);
    }
  };
  WINDROW_UNROLL
  for (std::int32_t& column : columns) column = blocks.columns.base;
  load_columns(steps);

  N sum{};
  WINDROW_NO_UNROLL
  for (; steps > 0; steps -= batch, row_steps -= batch) {
    N values[batch]{};
    N factors[batch];
    WINDROW_UNROLL
    for (int i = 0; i < batch; ++i) {
      factors[i] = gpu::load_callers<true>(x + (columns[i] * blocks.width + shift));
      if (i < steps) values[i] = gpu::load_callers<true, path == Path::streaming>(at.value);
      at.value = gpu::opaque(at.value + step.values);
    }
    load_columns(steps - batch);
    WINDROW_UNROLL
    for (int i = 0; i < batch; ++i) {
      if (i >= row_steps) {
        if (i >= steps) break;
        WINDROW_NO_UNROLL
        do {
          row_steps += next_row(sum);
          sum = N{};
        } while (i >= row_steps);
      }
      sum = fused(values[i], factors[i], sum);
    }
  }
  return sum;
}

}  // namespace windrow::block
