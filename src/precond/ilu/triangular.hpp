#pragma once

// Stores a triangle in the order of its schedule, and solves with it.

#include <cstdint>
#include <utility>

#include "csr/loops.hpp"
#include "device/fetch_index.hpp"
#include "exec/dense.hpp"
#include "exec/find_first.hpp"
#include "exec/running_sums.hpp"
#include "precond/ilu/sweep.hpp"

namespace windrow::factor {

template <class Executor>
WholeDiagonal complete_diagonal(const Executor& exec, const Pattern& pattern) {
  const PatternRows A = pattern.view();
  Array<std::int64_t> found(exec.device(), A.rows, uninitialized);
  std::int64_t* const diagonals = found.data();
  const std::int64_t missing = exec.sum(
      A.rows,
      [=] WINDROW_LAMBDA(std::int64_t row) { return (diagonals[row] = A.find(row, row)) < 0; }, 4);
  if (missing == 0) return {{}, std::move(found)};

  Pattern whole{pattern.cols,
                running_sums(exec, A.rows,
                             [=] WINDROW_LAMBDA(std::int64_t row) {
                               return A.length(row) + (diagonals[row] < 0 ? 1 : 0);
                             }),
                {exec.device(), A.entries + missing, uninitialized}};
  exec.for_each(
      A.rows,
      [=, offsets = whole.offsets.data(),
       out = whole.columns.data()] WINDROW_LAMBDA(std::int64_t row) {
        const std::int32_t* const columns = A.columns + A.begin(row);
        const int before = partition_point(A.length(row), [&](int i) { return columns[i] < row; });
        const int gap = diagonals[row] < 0 ? 1 : 0;
        for (int i = 0; i < A.length(row); ++i)
          out[offsets[row] + i + (i < before ? 0 : gap)] = columns[i];
        diagonals[row] = offsets[row] + before;
        out[diagonals[row]] = static_cast<std::int32_t>(row);
      },
      A.mean_length());
  return {std::move(whole), std::move(found)};
}

template <class Executor>
Array<std::int32_t> invert_order(const Executor& exec, const Schedule& schedule) {
  Array<std::int32_t> positions(exec.device(), schedule.order.size(), uninitialized);
  exec.for_each(positions.size(),
                [order = schedule.order.data(), out = positions.data()] WINDROW_LAMBDA(
                    std::int64_t i) { out[order[i]] = static_cast<std::int32_t>(i); });
  return positions;
}

/// Calls `body(slot, entry, r, c)` for each slot of a pattern by positions, with the place in
/// `half` that it stands for.
template <class Size, class Body>
struct EachSlot {
  Half half;
  const std::int32_t* order;
  PatternRows slots;
  Size size;
  Body body;

  template <class Team>
  WINDROW_HERE void operator()(const Team& team) const {
    team.for_each_item([&](std::int64_t position, bool is_real) {
      if (!is_real) return;
      const std::int32_t node = order[position] / size;
      const int r = order[position] % size;
      const std::int64_t first = slots.begin(position);
      const std::int64_t farthest = half.entry(node, 0);
      const int step = half.is_upper ? -1 : 1;
      for (int i = team.lane(), length = slots.length(position); i < length; i += team.lanes())
        body(first + i, farthest + step * (i / size), r, i % size);
    });
  }
};

template <class Executor, class Body>
void for_each_slot(const Executor& exec, const Half& half, const Schedule& schedule,
                   const PatternRows& slots, const Body& body) {
  const auto run = [&]<class Size>(Size size) {
    exec.run_teams({slots.rows, divide_up(slots.mean_length(), 2), slots.mean_length()},
                   EachSlot<Size, Body>{half, schedule.order.data(), slots, size, body});
  };
  half.block_size == 1 ? run(sparse::Extent<1>{}) : run(sparse::Extent<0>{half.block_size});
}

template <class Executor>
Pattern pattern_by_position(const Executor& exec, const Half& half, const Schedule& schedule,
                            const std::int32_t* positions) {
  const std::int64_t rows = schedule.order.size();
  const int size = half.block_size;
  Pattern pattern{rows,
                  running_sums(exec, rows,
                               [=, order = schedule.order.data()] WINDROW_LAMBDA(std::int64_t i) {
                                 return half.length(order[i] / size) * size;
                               }),
                  {}};
  pattern.columns = {exec.device(), fetch(exec.device(), pattern.offsets, rows), uninitialized};
  for_each_slot(exec, half, schedule, pattern.view(),
                [=, columns = half.blocks.columns, out = pattern.columns.data()] WINDROW_LAMBDA(
                    std::int64_t slot, std::int64_t entry, int /*r*/, int c) {
                  out[slot] = positions[columns[entry] * size + c];
                });
  return pattern;
}

template <class Executor>
Array<std::int32_t> label_positions(const Executor& exec, const Schedule& schedule,
                                    const std::int32_t* labels, int size) {
  Array<std::int32_t> labelled(exec.device(), schedule.order.size(), uninitialized);
  exec.for_each(labelled.size(), [=, order = schedule.order.data(),
                                  out = labelled.data()] WINDROW_LAMBDA(std::int64_t i) {
    out[i] = labels != nullptr ? labels[order[i]] : order[i] - order[i] % size;
  });
  return labelled;
}

template <class Executor, class N>
void store_values(const Executor& exec, const Half& half, const InDouble<N>* factors,
                  Triangular<N>& out) {
  const int size = half.block_size;
  for_each_slot(exec, half, out.schedule, out.pattern.view(),
                [=, values = out.values.data()] WINDROW_LAMBDA(std::int64_t slot,
                                                               std::int64_t entry, int r, int c) {
                  values[slot] = convert<N>(factors[(entry * size + r) * size + c]);
                });
  exec.for_each(out.inverses.size() / size,
                [=, diagonals = half.diagonals, order = out.schedule.order.data(),
                 inverses = out.inverses.data()] WINDROW_LAMBDA(std::int64_t position) {
                  const std::int32_t row = order[position];
                  const auto* const line =
                      factors + (diagonals[row / size] * size + row % size) * size;
                  for (int c = 0; c < size; ++c)
                    inverses[position * size + c] = convert<N>(line[c]);
                });
}

/// X is N, or a Chunk of it.
template <class N, class X>
struct SubstituteRow {
  static constexpr bool waits_in_turn = false;

  PatternRows pattern;
  const N* values;
  const std::int32_t* sources;
  const N* inverses;
  int block_size;
  const std::int32_t* targets;
  const X* b;
  X* x;
  X* out;
  std::int64_t stride;  ///< Between the vectors of two copies of the sweep.

  template <class Crew>
  WINDROW_HERE void operator()(const Crew& crew) const {
    const std::int64_t position = crew.position;
    const std::int64_t shift = crew.copy * stride;
    const bool leads = crew.is_real && crew.lane() == 0;
    const std::int64_t first = crew.is_real ? pattern.begin(position) : 0;
    const int length = crew.is_real ? pattern.length(position) : 0;
    const X given = leads ? right_hand_side(position, b + shift) : X{};
    const std::int32_t target = leads && targets != nullptr ? targets[position] : -1;
    const X found = given - crew.dot(values + first, pattern.columns + first, length, x + shift);
    if (leads) crew.publish(x + shift + position, found);
    if (target >= 0) out[shift + target] = found;
  }

  WINDROW_HERE X right_hand_side(std::int64_t position, const X* all) const {
    const X* const own = all + sources[position];
    if (inverses == nullptr) return *own;
    const N* const line = inverses + position * block_size;
    X sum = line[0] * own[0];
    WINDROW_NO_UNROLL
    for (int c = 1; c < block_size; ++c) sum = sum + line[c] * own[c];
    return sum;
  }
};

/// For so many vectors, which are a `work_stride` apart. `x` has as many for each triangle.
template <class Executor, class N, class X>
void sweep_triangles(const Executor& exec, const Triangular<N>& first, const Triangular<N>* second,
                     int copies, const X* b, X* x, X* out) {
  const std::int64_t stride = work_stride(first.pattern.rows());
  const std::int64_t numbers = (second != nullptr ? 2 : 1) * stride * copies;
  mark_unwritten(exec, x, numbers * static_cast<std::int64_t>(sizeof(X)));

  const auto solve = [&](const Triangular<N>& T, const X* given, X* found) {
    const PatternRows pattern = T.pattern.view();
    sweep(exec, T.schedule, (pattern.mean_length() + 4) * (std::is_same_v<X, N> ? 1 : 4),
          found + stride - 32,
          SubstituteRow<N, X>{pattern, T.values.data(), T.sources.data(), T.inverses.data(),
                              T.block_size, T.targets.data(), given, found, out, stride},
          copies);
  };
  solve(first, b, x);
  if (second != nullptr) solve(*second, x, x + stride * copies);
}

template <class Executor, class N>
void substitute(const Executor& exec, const Triangular<N>& first, const Triangular<N>* second,
                const N* b, N* out) {
  N* const x =
      state_of(exec.device()).template work_vectors<N>(2 * work_stride(first.pattern.rows()));
  sweep_triangles(exec, first, second, 1, b, x, out);
}

/// A CPU takes the vectors side by side. A GPU, whose time goes in waiting, sweeps for each at
/// once.
template <class Executor, class N>
void substitute_several(const Executor& exec, const Triangular<N>& first,
                        const Triangular<N>* second, int count, const N* const* b, N* const* out) {
  constexpr int width = ListedColumns<N>::most;
  using X = std::conditional_t<is_cpu<Executor>, Chunk<N, width>, N>;
  const int copies = is_cpu<Executor> ? 1 : count;
  const std::int64_t rows = first.pattern.rows();
  const std::int64_t stride = work_stride(rows);
  X* const given = state_of(exec.device()).template work_vectors<X>(3 * stride * copies);
  X* const found = second != nullptr ? given : given + 2 * stride * copies;
  const auto as_columns = [&](X* all) {
    N* const numbers = reinterpret_cast<N*>(all);
    return is_cpu<Executor> ? Dense<N>{numbers, width, 1} : Dense<N>{numbers, 1, stride};
  };
  const ListedColumns<N> listed(exec.device(), count, b, out);
  copy_dense(exec, rows, count, listed.X, as_columns(given), is_cpu<Executor> ? width - count : 0);
  sweep_triangles(exec, first, second, copies, given, given + stride * copies, found);
  copy_dense<Executor, N>(exec, rows, count, as_columns(found), listed.Y);
}

template <class Executor, class W>
std::int64_t divide_by_diagonal(const Executor& exec, const Half& half, W* values) {
  return find_first(
      exec, half.blocks.rows,
      [=] WINDROW_LAMBDA(std::int64_t row) {
        const W diagonal = values[half.diagonals[row]];
        if (is_zero(diagonal)) return true;
        for (int k = 0, length = half.length(row); k < length; ++k)
          values[half.entry(row, k)] = over(values[half.entry(row, k)], diagonal);
        values[half.diagonals[row]] = over(from_real<W>(1), diagonal);
        return false;
      },
      half.blocks.mean_length());
}

}  // namespace windrow::factor
