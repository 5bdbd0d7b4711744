#pragma once

// The prolongator carries each aggregate's modes to its nodes, and a little way beyond.

#include "csr/gather_pattern.hpp"
#include "csr/loops.hpp"
#include "precond/amg/blocks.hpp"
#include "precond/amg/convection.hpp"
#include "precond/amg/setup.hpp"

namespace windrow::multigrid {

struct LinkedAggregates {
  PatternRows A;
  const std::uint8_t* links;
  const std::int32_t* aggregates;

  /// The aggregate that takes an entry's term, for a node of `own`, or -1. A weak neighbour counts
  /// as if it were in `own`. Unlike adding its entry to the diagonal, that preserves every mode.
  WINDROW_INLINE std::int32_t taking(std::int64_t entry, std::int32_t own) const {
    const std::int32_t other = aggregates[A.columns[entry]];
    const int keeps = int{other < 0} | int{links != nullptr && links[entry] != 0};
    return own + ((other - own) & -keeps);
  }

  template <class Set>
  WINDROW_HERE void operator()(std::int64_t node, int lane, int lanes, Set& set) const {
    const std::int32_t own = aggregates[node];
    if (own < 0) return;
    if (lane == 0) set.insert(own);
    for (std::int64_t entry = A.begin(node) + lane, end = A.end(node); entry < end;
         entry += lanes) {
      const std::int32_t column = taking(entry, own);
      set.insert(column < 0 ? own : column);
    }
  }
};

template <class Executor>
Pattern prolongator_pattern(const Executor& exec, const PatternRows& A,
                            const Array<std::uint8_t>& links, const Aggregates& aggregates) {
  constexpr int usual_length = 8;
  return *sparse::gather_pattern(
      exec, {A.rows, aggregates.count, A.mean_length() / 4, A.mean_length(), usual_length},
      LinkedAggregates{A, links.data(), aggregates.of_node.data()});
}

template <class Executor, class W>
Bases<W> orthonormalise(const Executor& exec, const Pattern& restriction,
                        const Aggregates& aggregates, const Modes<W>& modes, int block_size) {
  const Device& device = exec.device();
  const int count = modes.count;
  const std::int64_t elements = aggregates.count * count * count;
  Bases<W> bases{
      {device, elements, uninitialized},
      {count, {device, elements, uninitialized}, {device, aggregates.count, uninitialized}}};
  W* const products = bases.coarse.values.data();
  const PatternRows R = restriction.view();
  exec.for_each(
      elements,
      [=, of_node = aggregates.of_node.data(), values = modes.values.data(),
       noise = modes.noise.data(),
       coarse_noise = bases.coarse.noise.data()] WINDROW_LAMBDA(std::int64_t i) {
        const std::int64_t own = i / (count * count);
        const int r = static_cast<int>(i - own * count * count) / count;
        const int c = static_cast<int>(i - own * count * count) % count;
        if (c < r) return;
        W sum{};
        double all_noise = 0;
        for (std::int64_t entry = R.begin(own), end = R.end(own); entry < end; ++entry) {
          const std::int64_t node = R.columns[entry];
          if (of_node[node] != own) continue;
          all_noise += noise[node];
          for (std::int64_t row = node * block_size; row < (node + 1) * block_size; ++row)
            sum = sum + conjugate(values[row * count + r]) * values[row * count + c];
        }
        products[i] = sum;
        if (c == 0) coarse_noise[own] = all_noise;
      },
      R.mean_length());

  // An aggregate that is too small to tell all modes apart, such as a line of nodes, drops some.
  constexpr double least_independence = 1e-10;
  exec.for_each(
      aggregates.count,
      [=, inverses = bases.blocks.data()] WINDROW_LAMBDA(std::int64_t own) {
        const std::int64_t first = own * count * count;
        factor_cholesky(products + first, count, least_independence, 0);
        for (int i = 0; i < count * count; ++i) inverses[first + i] = products[first + i];
        invert_triangle(inverses + first, count);
      },
      count * count * count);
  return bases;
}

/// Fills the row of one unknown. A's blocks have `shape.height` rows, and there are `shape.width`
/// modes.
template <class W, class Shape>
struct SmoothRow {
  CsrRows<W> A;
  LinkedAggregates linked;
  const W* modes;
  const W* bases;
  Smoothing smoothing;
  CsrRows<W> P;
  Shape shape;

  WINDROW_INLINE void operator()(std::int64_t unknown) const {
    const int size = shape.height;
    const int count = shape.width;
    const std::int32_t node = static_cast<std::int32_t>(unknown) / size;
    const int r = static_cast<int>(unknown - node * size);
    const std::int32_t own = linked.aggregates[node];
    if (own < 0) return;
    const std::int32_t* const columns = P.columns + P.begin(node);
    const int length = P.length(node);
    W* const first = P.values + (P.begin(node) * size + r) * count;
    const auto part = [&](int place) { return first + place * size * count; };
    for (int place = 0; place < length; ++place) {
      for (int c = 0; c < count; ++c)
        part(place)[c] = columns[place] == own ? modes[unknown * count + c] : W{};
    }

    const double weight = weight_at(node);
    for (std::int64_t entry = A.begin(node), end = A.end(node); entry < end; ++entry) {
      const std::int32_t column = linked.taking(entry, own);
      if (column < 0) continue;
      int place = 0;
      for (int i = 0; i < length; ++i) place += columns[i] < column ? 1 : 0;
      const W* __restrict const a = A.values + (entry * size + r) * size;
      const W* __restrict const other = modes + std::int64_t{A.columns[entry]} * size * count;
      W* __restrict const sums = part(place);
      // The phases of two aggregates have nothing to do with each other.
      const bool is_unrelated =
          smoothing.follows_links && linked.aggregates[A.columns[entry]] != column;
      for (int c = 0; c < count; ++c) {
        W term{};
        for (int m = 0; m < size; ++m) term = term + a[m] * other[m * count + c];
        if (is_unrelated) term = -size_of(term) * phase_of(modes[unknown]);
        sums[c] = sums[c] - weight * term;
      }
    }
    for (int place = 0; place < length; ++place)
      multiply_by_triangle(part(place), bases + std::int64_t{columns[place]} * count * count,
                           count);
  }

  /// Where convection rules, the full weight would make the coarse matrices unstable.
  WINDROW_INLINE double weight_at(std::int64_t node) const {
    return smoothing.is_hermitian ? smoothing.weight
                                  : smoothing.weight * larger(0.0, 1 - 0.3 * skew_of(A, node));
  }
};

template <class Executor, class W>
CsrValues<W> prolongator_values(const Executor& exec, const CsrRows<W>& A,
                                const Array<std::uint8_t>& links, const Aggregates& aggregates,
                                const Modes<W>& modes, const Bases<W>& bases, Smoothing smoothing,
                                const Pattern& P) {
  CsrValues<W> values(exec.device(), P, A.height, modes.count);
  const LinkedAggregates linked{A, links.data(), aggregates.of_node.data()};
  sparse::with_shape<W>(A.height, A.height, modes.count, [&](auto shape) {
    exec.for_each(A.rows * A.height,
                  SmoothRow<W, decltype(shape)>{A, linked, modes.values.data(), bases.blocks.data(),
                                                smoothing, values.view(), shape},
                  A.mean_length() * A.height * modes.count);
  });
  return values;
}

}  // namespace windrow::multigrid
