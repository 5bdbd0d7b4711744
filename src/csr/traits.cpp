#include "csr/traits.hpp"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "core/scalars.hpp"
#include "core/scramble.hpp"
#include "csr/loops.hpp"
#include "csr/sort_pattern.hpp"
#include "exec/here.hpp"

namespace windrow::sparse {

/// A bit for each member of `Traits`.
enum RowTrait : std::uint16_t {
  positive = 1,
  negative = 2,
  without_diagonal = 4,
  empty = 8,
  balanced = 16,
  dominant = 32,
  not_finite = 64,
  lacks_mirror = 128,
  differs_from_mirror = 256
};

template <class W>
WINDROW_INLINE int traits_of_row(const CsrRows<W>& A, std::int64_t row, double& largest) {
  constexpr double least_imbalance = 0.01;
  W diagonal{};
  W sum{};
  double magnitudes = 0;
  double most = 0;
  for (std::int64_t entry = A.begin(row), end = A.end(row); entry < end; ++entry) {
    const W value = A.values[entry];
    if (A.columns[entry] == row) diagonal = value;
    sum = sum + value;
    magnitudes += rough_modulus(value) / 0x1p32;  // So that only an Inf or a NaN makes one.
    most = larger(most, rough_modulus(value));
  }
  largest = most;
  if (!is_finite(magnitudes)) return not_finite;
  if (is_zero(diagonal)) return most > 0 ? without_diagonal : empty;
  const double size = rough_modulus(diagonal);
  return (real_part(diagonal) > 0 ? positive : 0) + (real_part(diagonal) < 0 ? negative : 0) +
         (rough_modulus(sum) <= least_imbalance * size ? balanced : 0) +
         (magnitudes <= size / 0x1p31 * (1 + least_imbalance) ? dominant : 0);
}

template <class W>
WINDROW_INLINE int compare_mirrors(const CsrRows<W>& A, std::int64_t row, const double* largest,
                                   double rounding) {
  int found = 0;
  for (std::int64_t entry = A.begin(row), end = A.end(row); entry < end; ++entry) {
    const std::int32_t column = A.columns[entry];
    const std::int64_t mirror = A.find(column, row);
    const double difference =
        rough_modulus(A.values[entry] - conjugate(mirror < 0 ? W{} : A.values[mirror])) / rounding;
    if (mirror < 0) found |= lacks_mirror;
    // An entry may be all that is left of terms as large as the others in its row and its column.
    if (difference > smaller(largest[row], largest[column]) &&
        difference > square_root(largest[row]) * square_root(largest[column]))
      found |= differs_from_mirror;
    if (found == (lacks_mirror | differs_from_mirror)) break;
  }
  return found;
}

template <class Executor>
std::int64_t count_rows(const Executor& exec, const Array<std::uint16_t>& rows, RowTrait trait) {
  return exec.sum(rows.size(), [=, traits = rows.data()] WINDROW_LAMBDA(std::int64_t row) {
    return (traits[row] & trait) != 0;
  });
}

template <class Executor, class W>
Traits traits_of(const Executor& exec, const CsrRows<W>& A, double precision) {
  // Assembly sums the two images of an entry in different orders.
  const double rounding = larger(16 * precision, 1e-12);
  Array<double> largest(exec.device(), A.rows, uninitialized);
  Array<std::uint16_t> rows(exec.device(), A.rows, uninitialized);
  exec.for_each(
      A.rows,
      [=, sizes = largest.data(), traits = rows.data()] WINDROW_LAMBDA(std::int64_t row) {
        traits[row] = static_cast<std::uint16_t>(traits_of_row(A, row, sizes[row]));
      },
      A.mean_length());
  exec.for_each(
      A.rows,
      [=, sizes = largest.data(), traits = rows.data()] WINDROW_LAMBDA(std::int64_t row) {
        traits[row] |= static_cast<std::uint16_t>(compare_mirrors(A, row, sizes, rounding));
      },
      4 * A.mean_length());

  const auto count = [&](RowTrait trait) { return count_rows(exec, rows, trait); };
  const bool is_finite = count(not_finite) == 0;
  return {is_finite,
          is_finite && count(differs_from_mirror) == 0,
          count(lacks_mirror) == 0,
          count(positive),
          count(negative),
          count(without_diagonal),
          count(empty),
          count(balanced),
          count(dominant),
          std::move(largest)};
}

template <class Executor, class W>
std::int64_t count_uniform_layers(const Executor& exec, const CsrRows<W>& A) {
  constexpr std::int64_t fewest_layers = 8;  // A scattered numbering seems to have two or three.
  const auto is_unlike_first = [=] WINDROW_LAMBDA(std::int64_t row) {
    return !is_zero(A.values[A.find(row, row)] - A.values[A.find(0, 0)]);
  };
  if (exec.sum(A.rows, is_unlike_first) > 0) return 0;
  // Rows in the middle have no links that wrap around a periodic grid.
  const auto reach = [=] WINDROW_LAMBDA(std::int64_t i) {
    const std::int64_t row = A.rows / 2 - i;
    return A.columns[A.end(row) - 1] - row;
  };
  const std::int64_t layers = A.rows / larger<std::int64_t>(exec.maximum(A.rows / 4, reach), 1);
  return layers >= fewest_layers ? layers : 0;
}

/// Of a row of blocks, without the one on the diagonal, which says nothing.
struct BlockFill {
  int entries;
  int places;
};

/// It merges the rows, which ascend.
WINDROW_INLINE BlockFill fill_of(const PatternRows& A, std::int64_t first_row, int size) {
  BlockFill fill{};
  for (std::int64_t done = 0, passed = 0;;) {
    std::int64_t next = A.rows;
    std::int64_t entries = 0;
    for (std::int64_t row = first_row; row < first_row + size; ++row) {
      const std::int32_t* const columns = A.columns + A.begin(row);
      const int at = partition_point(A.length(row), [&](int i) { return columns[i] < done; });
      if (at < A.length(row)) next = smaller<std::int64_t>(next, columns[at]);
      entries += at;
    }
    if (done > 0 && done != first_row + size)
      fill = {fill.entries + static_cast<int>(entries - passed), fill.places + size * size};
    if (next == A.rows) return fill;
    passed = entries;
    done = (next / size + 1) * size;
  }
}

template <class Executor>
int find_block_size(const Executor& exec, const Pattern& pattern) {
  constexpr int largest_size = 8;
  const int samples = static_cast<int>(std::clamp<std::int64_t>(pattern.rows() / 128, 16, 128));
  constexpr int longest_sample = 1024;
  // Assemblers drop the entries that happen to be zero. Scalar stencils fill up to a half.
  constexpr std::int64_t least_percent = 70;
  const PatternRows A = pattern.view();
  Array<BlockFill> fills(exec.device(), largest_size * samples);
  exec.for_each(
      fills.size(),
      [=, out = fills.data()] WINDROW_LAMBDA(std::int64_t i) {
        const int size = static_cast<int>(i / samples) + 1;
        if (size == 1 || A.rows % size != 0 || A.rows < size) return;
        const std::int64_t first = sample_of(A.rows / size, i % samples, samples) * size;
        if (A.begin(first + size) - A.begin(first) <= longest_sample * size)
          out[i] = fill_of(A, first, size);
      },
      32);

  const std::vector<BlockFill> found = fills.to_host();
  int best_size = 1;
  std::int64_t best_percent = least_percent;
  for (int size = 2; size <= largest_size; ++size) {
    std::int64_t entries = 0;
    std::int64_t places = 0;
    for (const BlockFill& fill : std::span(found).subspan((size - 1) * samples, samples)) {
      entries += fill.entries;
      places += fill.places;
    }
    if (places == 0 || 100 * entries / places < best_percent) continue;
    best_size = size;
    best_percent = 100 * entries / places;
  }
  return best_size;
}

template <class Executor>
std::int64_t fingerprint(const Executor& exec, const Pattern& pattern) {
  const PatternRows A = pattern.view();
  return exec.sum(
      A.rows,
      [=] WINDROW_LAMBDA(std::int64_t row) {
        std::uint32_t hash = scramble(row);
        for (std::int64_t entry = A.begin(row); entry < A.end(row); ++entry)
          hash = hash * 0x01000193U + A.columns[entry] + 1;
        return scramble(hash + (hash >> 31));
      },
      A.mean_length());
}

WINDROW_COMPILE_FOR_DOUBLES(traits_of)
WINDROW_COMPILE_FOR_DOUBLES(count_uniform_layers)
WINDROW_COMPILE(find_block_size<Here>)
WINDROW_COMPILE(fingerprint<Here>)

}  // namespace windrow::sparse
