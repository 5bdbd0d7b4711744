#pragma once

// The inner loop of every sparse GPU kernel.
//
// It reads one thread's entries through a cursor, which has a way to read columns and a way to read
// values, and moves through each on its own:
//
//   load_column(), advance_column(), decode_column(stored), is_entry(decoded)
//   no_column, which decodes as padding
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
    terms.value[i] = cursor.is_entry(column) ? cursor.template load_value<aligned>() : N{};
    terms.factor[i] = cursor.is_entry(column) ? gpu::load_callers<aligned>(x + column) : N{};
    cursor.advance_value();
  }
  return terms;
}

/// The sums of up to 2^levels runs, added in the order of summation.hpp. As in a binary counter,
/// `waiting_[k]` holds the sum of 2^k runs while bit k of the number of runs done is set.
template <class N, int levels>
class RunSums {
 public:
  /// Takes the sum of a run that is not the last.
  WINDROW_ON_GPU void add(int run, N sum) {
    WINDROW_UNROLL
    for (int level = 0; level < levels; ++level) {
      const bool carries = (run >> level & 1) != 0;
      sum = waiting_[level] + sum;
      waiting_[level] = carries ? N{} : sum;
      if (!carries) return;
    }
  }

  WINDROW_ON_GPU N total(N last) const {
    WINDROW_UNROLL
    for (int level = 0; level < levels; ++level) last = waiting_[level] + last;
    return last;
  }

 private:
  N waiting_[larger(levels, 1)]{};
};

template <class Shape, int levels, bool aligned, class N, class Cursor>
WINDROW_ON_GPU N accumulate_batches(Cursor cursor, int count, const N* x) {
  constexpr int batch = Shape::batch;
  RunSums<N, levels> runs;
  N sum{};
  ColumnBatch<batch> columns;
  if constexpr (Shape::looks_ahead) columns = load_columns<batch>(cursor, count);
  WINDROW_NO_UNROLL
  for (int done = 0; done < count; done += batch) {
    if constexpr (!Shape::looks_ahead) columns = load_columns<batch>(cursor, count - done);
    const Terms<N, batch> terms = load_terms<aligned>(cursor, columns, x);
    if constexpr (Shape::looks_ahead) columns = load_columns<batch>(cursor, count - done - batch);
    // Here the branch also keeps the compiler from making the loads wait for each other.
    if (levels > 0 && done > 0 && done % run_length == 0) {
      runs.add(done / run_length - 1, sum);
      sum = N{};
    }
    WINDROW_UNROLL
    for (int i = 0; i < batch; ++i) {
      sum = fused(cursor.decode_value(terms.value[i]), terms.factor[i], sum);
    }
  }
  return runs.total(sum);
}

/// The sum of `count` entries times their elements of x. With `levels`, they are up to 2^levels
/// runs. Without, they are added from left to right.
template <class Shape, int levels = 0, class N, class Cursor>
WINDROW_ON_GPU N accumulate(const Cursor& cursor, int count, const N* x) {
  if constexpr (is_complex<N>) {
    if (!gpu::is_aligned(x) || !cursor.values_are_aligned()) {
      return accumulate_batches<Loop<2, false>, levels, false>(cursor, count, x);
    }
  }
  return accumulate_batches<Shape, levels, true>(cursor, count, x);
}

}  // namespace windrow::sparse
