// A breadth-first search through all rows would take a launch for each layer, of which there may be
// as many as rows. So the rows are gathered into cells, and the host searches through those.

#include "csr/banded_order.hpp"

#include <utility>

#include "core/scramble.hpp"
#include "csr/locality.hpp"
#include "csr/loops.hpp"
#include "exec/compact.hpp"
#include "exec/here.hpp"

namespace windrow::sparse {

inline constexpr int rows_per_cell = 256;
inline constexpr std::uint32_t no_cell = UINT32_MAX;

/// Calls `visit(column)` for a row's entries, or for a sample of a long row's.
template <class Visit>
WINDROW_INLINE void for_some_columns(const PatternRows& A, std::int64_t row, const Visit& visit) {
  constexpr int most = 32;
  const int step = 1 + A.length(row) / most;
  for (std::int64_t entry = A.begin(row), end = A.end(row); entry < end; entry += step)
    visit(A.columns[entry]);
}

struct Cells {
  std::int32_t count;
  Array<std::uint32_t> of_row;
};

/// Cells grow from scattered seeds, by one link in each round. Where none has arrived after a few
/// rounds, ever more rows become seeds, so there are at most 16 rounds.
template <class Executor>
Cells grow_cells(const Executor& exec, const PatternRows& A) {
  constexpr int patient_rounds = 7;
  Array<std::uint32_t> seeds(exec.device(), A.rows, uninitialized);
  Array<std::uint32_t> next(exec.device(), A.rows, uninitialized);
  for (std::int64_t round = 0, left = A.rows; left > 0; ++round) {
    const std::int64_t bar = (std::int64_t{1} << 31) / rows_per_cell
                             << larger<std::int64_t>(round - patient_rounds, 0);
    const auto stays_alone = [=, before = seeds.data(),
                              after = next.data()] WINDROW_LAMBDA(std::int64_t row) {
      std::uint32_t seed = round == 0 ? no_cell : before[row];
      if (seed == no_cell && round > 0)
        for_some_columns(A, row, [&](std::int32_t other) { seed = smaller(seed, before[other]); });
      if (seed == no_cell && scramble(row) < bar) seed = static_cast<std::uint32_t>(row);
      after[row] = seed;
      return seed == no_cell;
    };
    left = exec.sum(A.rows, stays_alone, A.mean_length());
    std::swap(seeds, next);
  }
  std::uint32_t* const seed = seeds.data();
  const Array<std::int64_t> numbers =
      running_sums(exec, A.rows, [=] WINDROW_LAMBDA(std::int64_t row) { return seed[row] == row; });
  exec.for_each(A.rows, [=, number = numbers.data()] WINDROW_LAMBDA(std::int64_t row) {
    seed[row] = static_cast<std::uint32_t>(number[seed[row]]);
  });
  return {static_cast<std::int32_t>(fetch(exec.device(), numbers, A.rows)), std::move(seeds)};
}

/// Each row names one other cell that it touches, and a cell's rows together name nearly all.
template <class Executor>
std::vector<std::uint64_t> link_cells(const Executor& exec, const PatternRows& A,
                                      const Cells& cells, Array<std::uint64_t>& keys,
                                      Array<std::int64_t>& unused) {
  const int bits = bits_to_index(cells.count);
  exec.for_each(
      A.rows,
      [=, cell = cells.of_row.data(), key = keys.data()] WINDROW_LAMBDA(std::int64_t row) {
        const std::uint64_t own = cell[row];
        std::uint64_t best = own;
        for_some_columns(A, row, [&](std::int32_t column) {
          const std::uint64_t appeal = scramble(cell[column] + row) + 1;
          if (cell[column] != own) best = larger(best, appeal << 32 | cell[column]);
        });
        key[row] = smaller(own, best & UINT32_MAX) << bits | larger(own, best & UINT32_MAX);
      },
      A.mean_length());
  exec.sort_by_key(keys, unused, 2 * bits);
  const std::uint64_t* const key = keys.data();
  Array<std::uint64_t> links = compact<std::uint64_t>(
      exec, A.rows, [=] WINDROW_LAMBDA(std::int64_t i) { return i == 0 || key[i] != key[i - 1]; });
  exec.for_each(links.size(), [=, link = links.data()] WINDROW_LAMBDA(std::int64_t i) {
    const std::uint64_t both = key[link[i]];
    link[i] = both >> bits << 32 | (both & ((std::uint64_t{1} << bits) - 1));
  });
  return links.to_host();
}

/// Moves each row to the mean place of its neighbours a few times, which turns layers of cells into
/// thin layers of rows.
template <class Executor>
void smooth_places(const Executor& exec, const PatternRows& A, Array<std::uint32_t>& places) {
  constexpr int sweeps = 6;
  Array<std::uint32_t> next(exec.device(), A.rows, uninitialized);
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    exec.for_each(
        A.rows,
        [=, before = places.data(), after = next.data()] WINDROW_LAMBDA(std::int64_t row) {
          std::uint64_t sum = 0;
          unsigned count = 0;
          for_some_columns(A, row, [&](std::int32_t other) {
            sum += before[other];
            ++count;
          });
          after[row] = count > 0 ? static_cast<std::uint32_t>(sum / count) : before[row];
        },
        A.mean_length());
    std::swap(places, next);
  }
}

/// The rows go band by band, which keeps their columns within 16 bits of each other, and in a band
/// cell by cell, which lets them share lines of x.
template <class Executor>
Array<std::int32_t> banded_order(const Executor& exec, const Pattern& pattern) {
  const Device& device = exec.device();
  const PatternRows A = pattern.view();
  if (A.rows == 0) return {device, 0};
  const Cells cells = grow_cells(exec, A);
  Array<std::uint64_t> keys(device, A.rows, uninitialized);
  Array<std::int64_t> rows(device, A.rows);
  const Layers layers = order_in_layers(cells.count, link_cells(exec, A, cells, keys, rows));
  const Array<std::int32_t> cell_places(device, layers.place_of_node);
  const auto place_of_cell = [cell = cells.of_row.data(),
                              place = cell_places.data()] WINDROW_LAMBDA(std::int64_t row) {
    return std::int64_t{place[cell[row]]};
  };

  Array<std::uint32_t> places(device, A.rows, uninitialized);
  exec.for_each(A.rows,
                [=, count = cells.count, out = places.data()] WINDROW_LAMBDA(std::int64_t row) {
                  out[row] = static_cast<std::uint32_t>(place_of_cell(row) * A.rows / count);
                });
  smooth_places(exec, A, places);

  // A layer of cells is about six rows thick, and a band is no thinner than one.
  const std::int64_t band = larger<std::int64_t>(layers.largest * A.rows / cells.count / 6, 8192);
  const int bits = bits_to_index(cells.count);
  exec.for_each(A.rows, [=, place = places.data(), key = keys.data(),
                         out = rows.data()] WINDROW_LAMBDA(std::int64_t row) {
    key[row] = place[row] / band << bits | place_of_cell(row);
    out[row] = row;
  });
  exec.sort_by_key(keys, rows, bits + bits_to_index(divide_up(A.rows, band)));
  Array<std::int32_t> order(device, A.rows, uninitialized);
  exec.for_each(A.rows, [row = rows.data(), out = order.data()] WINDROW_LAMBDA(std::int64_t i) {
    out[i] = static_cast<std::int32_t>(row[i]);
  });
  return order;
}

template <class Executor>
Pattern renumbered_pattern(const Executor& exec, const Pattern& pattern,
                           const std::int32_t* order) {
  const PatternRows A = pattern.view();
  Array<std::int32_t> numbers(exec.device(), A.rows, uninitialized);
  std::int32_t* const number = numbers.data();
  exec.for_each(A.rows, [=] WINDROW_LAMBDA(std::int64_t i) {
    number[order[i]] = static_cast<std::int32_t>(i);
  });
  Pattern made{
      A.rows,
      running_sums(exec, A.rows, [=] WINDROW_LAMBDA(std::int64_t i) { return A.length(order[i]); }),
      {exec.device(), A.entries, uninitialized}};
  for_each_entry(exec, made.view(),
                 [=, to = made.view(), out = made.columns.data()] WINDROW_LAMBDA(
                     std::int64_t row, std::int64_t entry) {
                   out[entry] = number[A.columns[A.begin(order[row]) + entry - to.begin(row)]];
                 });
  return made;
}

template <class Executor, class N>
Array<N> renumbered_values(const Executor& exec, const CsrRows<InDouble<N>>& A,
                           const std::int32_t* order, const Pattern& renumbered) {
  Array<N> values(exec.device(), A.entries, uninitialized);
  for_each_entry(exec, renumbered.view(),
                 [=, to = renumbered.view(), out = values.data()] WINDROW_LAMBDA(
                     std::int64_t row, std::int64_t entry) {
                   out[entry] = convert<N>(A.values[A.begin(order[row]) + entry - to.begin(row)]);
                 });
  return values;
}

template <class Executor>
double fresh_share_of(const Executor& exec, const Pattern& A) {
  return fresh_share_of(exec, Indices(A.columns), A.entries(), A.cols);
}

WINDROW_COMPILE(banded_order<Here>)
WINDROW_COMPILE(renumbered_pattern<Here>)
WINDROW_COMPILE_FOR_NUMBERS(renumbered_values)
template double fresh_share_of(const Here&, const Pattern&);

}  // namespace windrow::sparse
