#pragma once

// The inner loop of every sparse GPU kernel.
//
// It reads one thread's entries through a cursor, which has a way to read columns and a way to read
// values, and moves through each on its own:
//
//   load_column(), advance_column(), decode_column(stored)      a negative result is padding
//   no_column                                                    what decodes as padding
//   load_value<aligned>(), advance_value(), decode_value(stored), values_are_aligned()
//
// Decoding is apart from loading, so that nothing waits for a load until a whole batch is in
// flight.

#include <cstdint>

#include "core/arithmetic.hpp"
#include "gpu/kernel.hpp"
#include "sparse/summation.hpp"

namespace windrow::sparse {

/// The shape of the loop, which trades registers, and so threads, for loads in flight in each
/// thread.
template <int entries_in_flight, bool columns_ahead>
struct Loop {
  static constexpr int batch = entries_in_flight;
  /// The columns of the next batch travel with this one's terms, so a batch is one trip to memory.
  static constexpr bool looks_ahead = columns_ahead;
};

template <int batch>
struct ColumnBatch {
  std::int32_t stored[batch];
};

template <class N, int batch>
struct Terms {
  N value[batch];
  N factor[batch];  ///< From x.
};

/// The next `count` columns, and padding to fill the batch.
template <int batch, class Cursor>
WINDROW_ON_GPU ColumnBatch<batch> load_columns(Cursor& cursor, int count) {
  ColumnBatch<batch> columns;
  WINDROW_UNROLL
  for (int i = 0; i < batch; ++i) {
    columns.stored[i] = i < count ? cursor.load_column() : Cursor::no_column;
    cursor.advance_column();
  }
  return columns;
}

/// A value is loaded beside its element of x, so that padding costs only its column.
template <bool aligned, int batch, class N, class Cursor>
WINDROW_ON_GPU Terms<N, batch> load_terms(Cursor& cursor, const ColumnBatch<batch>& columns,
                                          const N* x) {
  Terms<N, batch> terms;
  WINDROW_UNROLL
  for (int i = 0; i < batch; ++i) {
    const std::int32_t column = cursor.decode_column(columns.stored[i]);
    terms.value[i] = column >= 0 ? cursor.template load_value<aligned>() : N{};
    terms.factor[i] = column >= 0 ? gpu::load_callers<aligned>(x + column) : N{};
    cursor.advance_value();
  }
  return terms;
}

template <class Shape, bool aligned, class N, class Cursor>
WINDROW_ON_GPU N accumulate_batches(Cursor cursor, int count, const N* x) {
  constexpr int batch = Shape::batch;
  N sum{};
  ColumnBatch<batch> columns;
  if constexpr (Shape::looks_ahead) columns = load_columns<batch>(cursor, count);
  WINDROW_NO_UNROLL
  for (; count > 0; count -= batch) {
    if constexpr (!Shape::looks_ahead) columns = load_columns<batch>(cursor, count);
    const Terms<N, batch> terms = load_terms<aligned>(cursor, columns, x);
    if constexpr (Shape::looks_ahead) columns = load_columns<batch>(cursor, count - batch);
    WINDROW_UNROLL
    for (int i = 0; i < batch; ++i) {
      sum = fused(cursor.decode_value(terms.value[i]), terms.factor[i], sum);
    }
  }
  return sum;
}

/// The sum of `count` entries times their elements of x, left to right.
template <class Shape, class N, class Cursor>
WINDROW_ON_GPU N accumulate(const Cursor& cursor, int count, const N* x) {
  if constexpr (is_complex<N>) {
    if (!gpu::is_aligned(x) || !cursor.values_are_aligned()) {
      return accumulate_batches<Loop<2, false>, false>(cursor, count, x);
    }
  }
  return accumulate_batches<Shape, true>(cursor, count, x);
}

/// The same for up to 2^levels runs, in the order of summation.hpp. `waiting[k]` holds the sum of
/// 2^k runs while bit k of the number of runs done is set, as in a binary counter.
template <class Shape, int levels, class N, class Cursor>
WINDROW_ON_GPU N accumulate_runs(const Cursor& cursor, int count, const N* x) {
  N waiting[levels]{};
  WINDROW_NO_UNROLL
  for (int done = 0;; ++done) {
    const int left = count - done * run_length;
    N sum = accumulate<Shape>(cursor.after(done * run_length), smaller(left, run_length), x);
    bool carrying = true;
    WINDROW_UNROLL
    for (int level = 0; level < levels; ++level) {
      if (carrying && (done >> level & 1) != 0) {
        sum = waiting[level] + sum;
      } else if (carrying && left > run_length) {
        waiting[level] = sum;
        carrying = false;
      }
    }
    if (left <= run_length) return sum;
  }
}

}  // namespace windrow::sparse
