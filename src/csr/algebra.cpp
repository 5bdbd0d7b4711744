#include "csr/algebra.hpp"

#include "core/scalars.hpp"
#include "csr/gather_pattern.hpp"
#include "csr/loops.hpp"
#include "csr/sort_pattern.hpp"
#include "exec/here.hpp"

namespace windrow::sparse {
namespace {

/// Each lane takes whole rows of B, so none waits for another.
struct ColumnsOfProduct {
  PatternRows A;
  PatternRows B;

  template <class Set>
  WINDROW_HERE void operator()(std::int64_t row, int lane, int lanes, Set& set) const {
    for (std::int64_t k = A.begin(row) + lane, last = A.end(row); k < last; k += lanes)
      set.insert(B.columns + B.begin(A.columns[k]), B.length(A.columns[k]), B.columns + B.entries);
  }
};

struct ColumnsOfBlocks {
  PatternRows A;
  std::uint32_t size;

  template <class Set>
  WINDROW_HERE void operator()(std::int64_t row, int lane, int lanes, Set& set) const {
    for (std::int64_t j = A.begin(row * size) + lane, end = A.begin((row + 1) * size); j < end;
         j += lanes)
      set.insert(static_cast<std::int32_t>(A.columns[j] / size));
  }
};

/// Gustavson's product. A team takes the entries of a row of A in turn, and its lanes share the
/// row of B that each one names. So no two lanes add to one place at the same time.
template <class N, class Shape>
struct ValuesOfProduct {
  CsrRows<N> A;
  CsrRows<N> B;
  CsrRows<N> C;
  Shape shape;

  template <class Team>
  WINDROW_HERE void operator()(const Team& team) const {
    team.for_each_item([&](std::int64_t row, bool is_real) {
      const int length = is_real ? C.length(row) : 0;
      const std::int64_t first = is_real ? C.begin(row) : 0;
      // Summing in a GPU's shared memory is no faster, since the search bounds this loop.
      N* const sums = C.values + first * shape.height * shape.width;
      for (std::int64_t i = team.lane(); i < std::int64_t{length} * shape.height * shape.width;
           i += team.lanes())
        sums[i] = {};

      // A thread notes where each column is. A GPU's team has no room for that, and searches.
      const std::int32_t* const columns = C.columns + first;
      auto* const places = team.template scratch<std::int32_t>();
      for (int i = 0; Team::is_thread && i < length; ++i) places[columns[i]] = i;
      const auto sum_for = [&](std::int32_t column) {
        const int place =
            Team::is_thread ? places[column] : last_not_above(columns, length, column);
        return sums + std::int64_t{place} * shape.height * shape.width;
      };

      const std::int64_t end = is_real ? A.end(row) : 0;
      for (std::int64_t k = is_real ? A.begin(row) : 0; team.any(k < end); ++k) {
        team.sync();
        if constexpr (Team::is_thread) prefetch_after(k);
        if (k < end) add_row_of_B(team, k, sum_for);
      }
    });
  }

  void prefetch_after(std::int64_t k) const {
    constexpr int ahead = 8;
    if (k + 2 * ahead >= A.entries) return;
    __builtin_prefetch(B.offsets + A.columns[k + 2 * ahead]);
    const std::int64_t first = B.begin(A.columns[k + ahead]);
    __builtin_prefetch(B.columns + first);
    __builtin_prefetch(B.values + first * shape.inner * shape.width);
  }

  /// A thread takes whole blocks, and a lane one column of a block.
  template <class Team, class SumFor>
  WINDROW_HERE void add_row_of_B(const Team& team, std::int64_t k, const SumFor& sum_for) const {
    const unsigned sharing = Team::is_thread ? 1 : shape.width;
    const N* const a = A.values + k * shape.height * shape.inner;
    const std::int64_t first = B.begin(A.columns[k]);
    const unsigned count = B.length(A.columns[k]) * sharing;
    for (unsigned i = team.lane(); i < count; i += team.lanes()) {
      const std::int64_t entry = first + i / sharing;
      add_product(a, B.values + entry * shape.inner * shape.width + i % sharing,
                  sum_for(B.columns[entry]) + i % sharing, Team::is_thread ? shape.width : 1);
    }
  }

  /// Where the height is known, all loads come before any store, and so are one trip to memory.
  WINDROW_HERE void add_product(const N* __restrict a, const N* __restrict b, N* __restrict sums,
                                int columns) const {
    constexpr int together = larger(decltype(shape.height)::known, 1);
    for (int c = 0; c < columns; ++c) {
      for (int top = 0; top < shape.height; top += together) {
        N own[together];
        for (int r = 0; r < together; ++r) own[r] = sums[(top + r) * shape.width + c];
        for (int m = 0; m < shape.inner; ++m) {
          for (int r = 0; r < together; ++r)
            own[r] = own[r] + a[(top + r) * shape.inner + m] * b[m * shape.width + c];
        }
        for (int r = 0; r < together; ++r) sums[(top + r) * shape.width + c] = own[r];
      }
    }
  }
};

template <class N, class Shape>
struct AdjointBlock {
  static constexpr bool takes_elements = true;

  CsrRows<N> A;
  CsrRows<N> adjoint;
  Shape shape;

  WINDROW_INLINE void operator()(std::int64_t row, std::int64_t entry, Elements own) const {
    const int size = shape.height * shape.width;
    const N* const from = A.values + A.find(adjoint.columns[entry], row) * size;
    for (int i = own.first; i < size; i += own.step)
      adjoint.values[entry * size + i] =
          conjugate(from[i % shape.width * shape.height + i / shape.width]);
  }
};

/// Adds an entry to its block.
template <class N, class Size>
struct GroupEntry {
  CsrRows<N> A;
  CsrRows<N> blocks;
  Size size;

  WINDROW_INLINE void operator()(std::int64_t row, std::int64_t entry) const {
    const int node = static_cast<int>(row) / size;
    const int column = A.columns[entry] / size;
    // The guess is right if the row is sorted and its blocks are full.
    std::int64_t block = blocks.begin(node) + static_cast<int>(entry - A.begin(row)) / size;
    if (block >= blocks.end(node) || blocks.columns[block] != column)
      block = blocks.find(node, column);
    N& sum = blocks.values[(block * size + (row - node * size)) * size +
                           (A.columns[entry] - column * size)];
    sum = sum + A.values[entry];
  }
};

}  // namespace

template <class Executor>
std::optional<Pattern> product_pattern(const Executor& exec, const Pattern& A, const Pattern& B,
                                       std::int64_t most_entries) {
  const std::int64_t of_A = A.view().mean_length();
  const std::int64_t of_B = B.view().mean_length();
  return gather_pattern(exec, {A.rows(), B.cols, of_A, of_A * of_B, 4 * of_B, most_entries},
                        ColumnsOfProduct{A.view(), B.view()});
}

template <class Executor, class N>
CsrValues<N> product_values(const Executor& exec, const CsrRows<N>& A, const CsrRows<N>& B,
                            const Pattern& product) {
  CsrValues<N> C(exec.device(), product, A.height, B.width);
  const std::int64_t width = B.mean_length() * B.width;
  const TeamWork work{A.rows, width, A.mean_length() * width,
                      Executor::Team::is_thread ? product.cols * 4 : 0};
  with_shape<N>(A.height, A.width, B.width, [&](auto shape) {
    exec.run_teams(work, ValuesOfProduct<N, decltype(shape)>{A, B, C.view(), shape});
  });
  return C;
}

template <class Executor>
Pattern transposed_pattern(const Executor& exec, const Pattern& A) {
  const Device& device = exec.device();
  const std::int64_t entries = A.entries();
  Array<std::uint64_t> keys(device, entries, uninitialized);
  Array<std::int64_t> rows(device, entries, uninitialized);
  for_each_entry(exec, A.view(),
                 [columns = A.columns.data(), key = keys.data(), out = rows.data()] WINDROW_LAMBDA(
                     std::int64_t row, std::int64_t entry) {
                   key[entry] = columns[entry];
                   out[entry] = row;
                 });
  // The sort is stable, so each column's rows stay ascending.
  exec.sort_by_key(keys, rows, bits_to_index(A.cols));

  Pattern transposed{
      A.rows(), {device, A.cols + 1, uninitialized}, {device, entries, uninitialized}};
  exec.for_each(entries + 1, [=, last = A.cols, key = keys.data(), row = rows.data(),
                              offsets = transposed.offsets.data(),
                              columns =
                                  transposed.columns.data()] WINDROW_LAMBDA(std::int64_t entry) {
    if (entry < entries) columns[entry] = static_cast<std::int32_t>(row[entry]);
    const std::uint64_t own = entry < entries ? key[entry] : last;
    for (std::uint64_t starting = entry > 0 ? key[entry - 1] + 1 : 0; starting <= own; ++starting)
      offsets[starting] = entry;
  });
  return transposed;
}

template <class Executor, class N>
CsrValues<N> adjoint_values(const Executor& exec, const CsrRows<N>& A, const Pattern& transposed) {
  CsrValues<N> adjoint(exec.device(), transposed, A.width, A.height);
  for_each_block(exec, adjoint.view(), [&](auto shape) {
    return AdjointBlock<N, decltype(shape)>{A, adjoint.view(), shape};
  });
  return adjoint;
}

template <class Executor>
Pattern grouped_pattern(const Executor& exec, const Pattern& A, int size) {
  const std::int64_t length = A.view().mean_length();
  return *gather_pattern(
      exec, {A.rows() / size, A.cols / size, length, length * size, divide_up(length, size)},
      ColumnsOfBlocks{A.view(), static_cast<std::uint32_t>(size)});
}

template <class Executor, class N>
CsrValues<N> grouped_values(const Executor& exec, const CsrRows<N>& A, const Pattern& grouped,
                            int size) {
  CsrValues<N> blocks(exec.device(), grouped, size, size);
  if (blocks.size() > 0)
    state_of(exec.device()).zero(blocks.view().values, blocks.size() * sizeof(N));
  with_size<N>(size, [&](auto extent) {
    // Repeats must fall to one lane.
    const TeamWork work{A.rows, size == 1 ? 1 : A.mean_length() / 2, A.mean_length()};
    using Body = GroupEntry<N, decltype(extent)>;
    exec.run_teams(work, EachBlock<1, Body>{A, {A, blocks.view(), extent}});
  });
  return blocks;
}

WINDROW_COMPILE(product_pattern<Here>)
WINDROW_COMPILE(transposed_pattern<Here>)
WINDROW_COMPILE(grouped_pattern<Here>)
WINDROW_COMPILE_FOR_DOUBLES(product_values)
WINDROW_COMPILE_FOR_DOUBLES(adjoint_values)
WINDROW_COMPILE_FOR_DOUBLES(grouped_values)

}  // namespace windrow::sparse
