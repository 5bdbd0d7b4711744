#pragma once

// The inner loop of every sparse GPU kernel.
//
// It reads one thread's entries through a cursor, which has a way to read columns and a way to read
// values, and moves through each on its own:
//
//   load_column(), advance_column(), decode_column(stored)
//   no_column, which decodes as padding
//   load_value<aligned>(), advance_value(), decode_value(stored), values_are_aligned()
//
// Decoding is apart from loading, so that nothing waits for a load until a whole batch is in
// flight.

#include <cstdint>

#include "core/arithmetic.hpp"
#include "core/summation.hpp"
#include "gpu/kernel.hpp"

namespace windrow::sparse {

/// The shape of the loop, which trades registers, and so threads, for loads in flight in each
/// thread.
template <int entries_in_flight, bool columns_ahead, int lanes_of_one_row = 0>
struct Loop {
  static constexpr int batch = entries_in_flight;
  /// The columns of the next batch travel with this one's terms, so a batch is one trip to memory.
  static constexpr bool looks_ahead = columns_ahead;
  /// Where a group's lanes hold runs of one row, a lane's own columns are close and its neighbours'
  /// are far. So many lanes then read x for each other, all of them for one lane at a time.
  static constexpr int team = lanes_of_one_row == 0 ? 1 : 4;

  template <class T>
  WINDROW_ON_GPU static void swap_in_team(T (&values)[batch]) {
    if constexpr (team > 1) {
      gpu::transpose_among_lanes<team>(
          values, static_cast<unsigned>(gpu::thread_index()) % lanes_of_one_row);
    }
  }
};

template <class Index>
struct Column {
  Index index;
  bool is_entry;  ///< And not padding.
};

/// The way to read x where it is one array. If that is not `aligned`, nor may the values be.
template <class N, bool aligned>
struct WholeX {
  using Number = N;
  static constexpr bool is_aligned = aligned;

  const N* all;

  template <class Index>
  WINDROW_ON_GPU N at(Index column) const {
    return gpu::load_callers<aligned>(all + column);
  }
};

template <int batch>
struct ColumnBatch {
  std::int32_t stored[batch];
};

template <class Stored, class N, int batch>
struct Terms {
  Stored value[batch];
  N factor[batch];  ///< From x.
  int entries = 0;  ///< The rest is padding.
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
template <class Shape, class X, class Cursor, class N = typename X::Number>
WINDROW_ON_GPU auto load_terms(Cursor& cursor, const ColumnBatch<Shape::batch>& columns,
                               const X& x) {
  constexpr int batch = Shape::batch;
  using Stored = decltype(cursor.template load_value<X::is_aligned>());
  Terms<Stored, N, batch> terms;
  std::int32_t wanted[batch];
  WINDROW_UNROLL
  for (int i = 0; i < batch; ++i) {
    const auto column = cursor.decode_column(columns.stored[i]);
    terms.value[i] = column.is_entry ? cursor.template load_value<X::is_aligned>() : Stored{};
    if constexpr (Shape::team == 1) {
      terms.factor[i] = column.is_entry ? x.at(column.index) : N{};
    }
    wanted[i] = column.is_entry ? static_cast<std::int32_t>(column.index) : 0;
    if (column.is_entry) terms.entries = i + 1;
    cursor.advance_value();
  }
  if constexpr (Shape::team > 1) {
    Shape::swap_in_team(wanted);
    // Padding reads x too, since loads that might be skipped would wait for each other here.
    WINDROW_UNROLL
    for (int i = 0; i < batch; ++i) terms.factor[i] = x.at(wanted[i]);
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

struct KeepSum {
  template <class N>
  WINDROW_ON_GPU void operator()(N& /*sum*/) const {}
};

/// `after_step(sum)` follows each step of each batch, and may start the sum anew.
template <class Shape, int levels, class X, class Cursor, class AfterStep = KeepSum,
          class N = typename X::Number>
WINDROW_ON_GPU N accumulate_batches(Cursor cursor, int count, const X& x,
                                    const AfterStep& after_step = {}) {
  constexpr int batch = Shape::batch;
  RunSums<N, levels> runs;
  N sum{};
  ColumnBatch<batch> columns;
  if constexpr (Shape::looks_ahead) columns = load_columns<batch>(cursor, count);
  WINDROW_NO_UNROLL
  for (int done = 0; done < count; done += batch) {
    if constexpr (!Shape::looks_ahead) columns = load_columns<batch>(cursor, count - done);
    auto terms = load_terms<Shape>(cursor, columns, x);
    if constexpr (Shape::team > 1) {
      if (done + batch < count) columns = load_columns<batch>(cursor, batch);
    } else if constexpr (Shape::looks_ahead) {
      columns = load_columns<batch>(cursor, count - done - batch);
    }
    // Here the branch also keeps the compiler from making the loads wait for each other.
    if (levels > 0 && done > 0 && done % run_length == 0) {
      runs.add(done / run_length - 1, sum);
      sum = N{};
    }
    // So does this one, which is taken once all lanes have come to their padding.
    if (Shape::team > 1 && gpu::ballot(terms.entries > 0) == 0) break;
    Shape::swap_in_team(terms.factor);
    WINDROW_UNROLL
    for (int i = 0; i < batch; ++i) {
      if (Shape::team == 1 || i < terms.entries)
        sum = fused_widened(cursor.decode_value(terms.value[i]), terms.factor[i], sum);
      after_step(sum);
    }
  }
  return runs.total(sum);
}

/// The sum of `count` entries times their elements of x. With `levels`, they are up to 2^levels
/// runs. Without, they are added from left to right. In teams, all lanes have the same `count`, of
/// whole batches.
template <class Shape, int levels = 0, class N, class Cursor>
WINDROW_ON_GPU N accumulate(const Cursor& cursor, int count, const N* x) {
  if constexpr (is_complex<N>) {
    if (!gpu::is_aligned(x) || !cursor.values_are_aligned()) {
      return accumulate_batches<Loop<2, false>, levels>(cursor, count, WholeX<N, false>{x});
    }
  }
  return accumulate_batches<Shape, levels>(cursor, count, WholeX<N, true>{x});
}

}  // namespace windrow::sparse
