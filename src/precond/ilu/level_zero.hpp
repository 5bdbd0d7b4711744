#pragma once

// ILU(0): Gaussian elimination that keeps only the entries of A's own pattern (Meijerink and van
// der Vorst, 1977). For a Hermitian A the same steps give IC(0), with U the adjoint of D L D⁻¹.
//
// A row subtracts multiples of the finished rows that it needs, in ascending order. Each of its
// entries gets one term from each, so it does not matter how lanes share them.

#include <cstdint>

#include "csr/loops.hpp"
#include "precond/ilu/row_finders.hpp"
#include "precond/ilu/sweep.hpp"
#include "precond/square_block.hpp"

namespace windrow::factor {

template <class W, class Size, class Finder>
struct FactorRow {
  static constexpr bool waits_in_turn = true;

  Half lower;
  const std::int32_t* order;  ///< Null for the nodes' own.
  PivotRule rule;
  W* A;
  W* factors;
  std::uint8_t* swaps;
  std::uint8_t* is_mended;
  Size size;
  mutable Finder finder = {};

  template <class Crew>
  WINDROW_HERE void operator()(const Crew& crew) const {
    const PatternRows& blocks = lower.blocks;
    const std::int64_t node = !crew.is_real      ? 0
                              : order != nullptr ? order[crew.position]
                                                 : crew.position;
    const std::int64_t first = blocks.begin(node);
    const int length = crew.is_real ? blocks.length(node) : 0;
    const int before = crew.is_real ? lower.length(node) : 0;
    const bool leads = crew.is_real && crew.lane() == 0;
    const double given = leads ? rough_modulus(*block(A, first + before)) : 0;
    const double largest = leads ? rule.largest[node * size] : 0;
    finder.prepare(blocks.columns + first, length);
    crew.sync();
    for (int k = 0; crew.any(k < before); ++k) {
      if (k < before) subtract_row(crew, node, first, length, k);
      crew.sync();
    }

    W* const inverse = block(factors, first + before);
    W* const pivot = block(A, first + before);
    if (leads)
      is_mended[node] = Size::known == 1 ? !invert_number(given, largest, *pivot, *inverse)
                                         : !invert_block(node, pivot, inverse);
    crew.sync();
    // From the diagonal on, since other rows wait for U.
    for (int i = crew.lane(); i < (length - 1) * size; i += crew.lanes()) {
      const int after = before + 1 + i / size;
      const std::int64_t entry = first + (after < length ? after : after - length);
      for (int r = 0; r < size; ++r) {
        const W* const column = block(A, entry) + i % size;
        W sum = inverse[r * size] * column[0];
        for (int m = 1; m < size; ++m) sum = sum + inverse[r * size + m] * column[m * size];
        crew.publish(block(factors, entry) + r * size + i % size, sum);
      }
    }
  }

  WINDROW_HERE W* block(W* values, std::int64_t entry) const {
    return values + entry * size * size;
  }

  /// Subtracts the node's block k times U's row for that column. Lanes share the blocks' columns.
  template <class Crew>
  WINDROW_HERE void subtract_row(const Crew& crew, std::int64_t node, std::int64_t first,
                                 int length, int k) const {
    const PatternRows& blocks = lower.blocks;
    const std::int32_t* const own = blocks.columns + first;
    const std::int64_t other_first = lower.diagonals[own[k]] + 1;
    const std::int32_t* const other = blocks.columns + other_first;
    const auto other_length = static_cast<int>(blocks.end(own[k]) - other_first);
    const W* const multiple = block(A, first + k);
    // A dense row must not cost its length to every row that needs it.
    const bool walks_own = other_length / 8 > length - k;
    const int count = walks_own ? length - k - 1 : other_length;
    for (int i = crew.lane(); i < count * size; i += crew.lanes()) {
      const int walked = i / size;
      const int to = walks_own ? k + 1 + walked : finder.find(own, length, other[walked]);
      const int from = walks_own ? SearchedRow::find(other, other_length, own[to]) : walked;
      if (to < 0 || from < 0 || (rule.checks_mirrors && blocks.find(own[to], node) < 0)) continue;
      W* const column = block(A, first + to) + i % size;
      for (int m = 0; m < size; ++m) {
        const W u = crew.await(block(factors, other_first + from) + m * size + i % size);
        for (int r = 0; r < size; ++r)
          column[r * size] = column[r * size] - multiple[r * size + m] * u;
      }
    }
  }

  /// What mends a pivot is as large as its row of A. A small one would make the factors explode.
  WINDROW_HERE W stand_in(double largest) const {
    return from_real<W>((rule.sign < 0 ? -1 : 1) * (largest > 0 ? largest : 1));
  }

  // These two return false if they had to mend the pivot.

  WINDROW_HERE bool invert_number(double given, double largest, W pivot, W& inverse) const {
    const W found = rule.sign != 0 ? from_real<W>(real_part(pivot)) : pivot;
    const double noise = larger(16 * rule.precision * given, 0x1p-50 * largest);
    const bool is_good =
        (rule.sign != 0 ? rule.sign * real_part(found) : rough_modulus(found)) > noise;
    inverse = over(from_real<W>(1), is_good || !is_finite(found) ? found : stand_in(largest));
    return is_good || (rule.sign != 0 && largest == 0);
  }

  WINDROW_HERE bool invert_block(std::int64_t node, W* pivot, W* inverse) const {
    const double* const largest = rule.largest + node * size;
    const precond::SquareBlock<W> square{pivot,    inverse, size, size, swaps + node * size,
                                         rule.sign};
    for (int r = 0; r < size; ++r) {
      if (largest[r] == 0) pivot[r * size + r] = stand_in(0);
    }
    int tries = 0;
    for (; !square.invert() && tries <= size; ++tries) {
      for (int r = 0; r < size; ++r)
        pivot[r * size + r] = pivot[r * size + r] + stand_in(largest[r]);
    }
    return tries == 0;
  }
};

template <class Executor, class W>
void shift_diagonal(const Executor& exec, const Half& lower, const PivotRule& rule, W* A) {
  const int size = lower.block_size;
  exec.for_each(lower.blocks.rows * size, [=] WINDROW_LAMBDA(std::int64_t row) {
    W& diagonal = A[lower.diagonals[row / size] * size * size + row % size * (size + 1)];
    // No scaling of a definite matrix changes what its own diagonal does.
    const double length = modulus(diagonal);
    const W direction = length > 0 ? over_real(diagonal, length) : from_real<W>(1);
    diagonal = diagonal + rule.shift * (rule.sign != 0 ? length : rule.largest[row]) * direction;
  });
}

template <class Executor, class W>
std::int64_t factor_level_zero(const Executor& exec, const Half& lower, const Schedule& nodes,
                               const PivotRule& rule, W* A, W* factors) {
  using Finder = std::conditional_t<is_cpu<Executor>, HashedRow, SearchedRow>;
  const PatternRows& blocks = lower.blocks;
  const int area = lower.block_size * lower.block_size;
  if (rule.shift > 0) shift_diagonal(exec, lower, rule, A);
  Arena::Scope scope = exec.temporaries();
  auto* const swaps = scope.take<std::uint8_t>(blocks.rows * lower.block_size);
  auto* const is_mended = scope.take<std::uint8_t>(blocks.rows);
  auto* const ticket = scope.take<std::int64_t>(2);
  mark_unwritten(exec, ticket, 16);
  mark_unwritten(exec, factors, blocks.entries * area * static_cast<std::int64_t>(sizeof(W)));

  const std::int64_t cost = blocks.mean_length() * blocks.mean_length() * area / 4 + 4;
  const auto run = [&]<class Size>(Size size) {
    FactorRow<W, Size, Finder> row{lower, nullptr, rule, A, factors, swaps, is_mended, size};
    if (sweep_alone(exec, nodes, cost, row)) return;
    row.order = nodes.order.data();
    sweep(exec, nodes, cost, ticket, row);
  };
  sparse::with_shape_among<W, sparse::ProductShape<3, 3, 3>>(
      lower.block_size, lower.block_size, lower.block_size, [&](auto shape) { run(shape.height); });
  return exec.sum(blocks.rows, [=] WINDROW_LAMBDA(std::int64_t node) { return is_mended[node]; });
}

}  // namespace windrow::factor
