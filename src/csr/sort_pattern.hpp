#pragma once

// Brings any CSR or COO pattern to one form: CSR with ascending, distinct columns. The blocks of
// BSR count as its entries here.

#include <bit>
#include <cstdint>
#include <utility>

#include "csr/given_pattern.hpp"
#include "csr/input_map.hpp"
#include "device/indices.hpp"

namespace windrow::sparse {

struct SortedPattern {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::int64_t entries = 0;
  IndexArray row_offsets;
  Indices columns;  ///< The caller's, if they were sorted already.
  IndexArray own_columns;
};

inline int bits_to_index(std::int64_t count) {
  return static_cast<int>(
      std::bit_width(static_cast<std::uint64_t>(larger<std::int64_t>(count, 1) - 1)));
}

WINDROW_INLINE std::int64_t row_holding(Indices offsets, std::int64_t rows, std::int64_t entry) {
  return partition_point(rows, [&](std::int64_t row) { return offsets[row + 1] <= entry; });
}

/// One from the i-th of `samples` equal parts of [0, count). Where in it varies, since a matrix may
/// repeat itself.
WINDROW_INLINE std::int64_t sample_of(std::int64_t count, std::int64_t i, std::int64_t samples) {
  const std::int64_t first = count * i / samples;
  const std::uint64_t scrambled = static_cast<std::uint64_t>(i * i) * 0x9E37'79B9'7F4A'7C15 >> 24;
  return first + static_cast<std::int64_t>(scrambled % larger<std::int64_t>(count / samples, 1));
}

/// CSR offsets for entries that are in order of `row_of(entry)`.
template <class Executor, class RowOf>
IndexArray find_row_offsets(const Executor& exec, std::int64_t rows, std::int64_t entries,
                            const RowOf& row_of) {
  IndexArray offsets(exec.device(), rows + 1, entries);
  exec.for_each(rows + 1, [=, out = offsets.writer()] WINDROW_LAMBDA(std::int64_t row) {
    out.set(row, partition_point(entries, [&](std::int64_t e) { return row_of(e) < row; }));
  });
  return offsets;
}

template <class Executor, class Element>
IndexArray tabulate(const Executor& exec, std::int64_t size, std::int64_t largest,
                    const Element& element) {
  IndexArray table(exec.device(), size, largest);
  exec.for_each(
      size, [=, out = table.writer()] WINDROW_LAMBDA(std::int64_t i) { out.set(i, element(i)); });
  return table;
}

template <class Executor>
bool is_sorted(const Executor& exec, const GivenPattern& given) {
  const std::int64_t entries = given.entries();
  if (entries < 2) return true;
  const Indices of_rows(given.of_rows, given.base);
  const Indices columns(given.columns);
  if (given.format == GivenPattern::Format::coo) {
    return 0 == exec.sum(entries - 1, [=] WINDROW_LAMBDA(std::int64_t e) {
      return of_rows[e] > of_rows[e + 1] ||
             (of_rows[e] == of_rows[e + 1] && columns[e] >= columns[e + 1]);
    });
  }
  // Columns may fall only where a row starts. Counting both spares a search for each entry's row.
  const std::int64_t falls = exec.sum(
      entries - 1, [=] WINDROW_LAMBDA(std::int64_t e) { return columns[e] >= columns[e + 1]; });
  return falls == exec.sum(given.listed_rows(), [=] WINDROW_LAMBDA(std::int64_t row) {
    const std::int64_t e = of_rows[row];
    return e > 0 && e < of_rows[row + 1] && columns[e - 1] >= columns[e];
  });
}

template <class Executor>
SortedPattern borrow_sorted(const Executor& exec, const GivenPattern& given) {
  const std::int64_t entries = given.entries();
  const Indices of_rows(given.of_rows, given.base);
  SortedPattern pattern{
      given.listed_rows(), given.listed_cols(), entries, {}, {given.columns, given.base}, {}};
  if (given.format != GivenPattern::Format::coo && entries > 0) {
    pattern.row_offsets = tabulate(exec, given.listed_rows() + 1, entries,
                                   [=] WINDROW_LAMBDA(std::int64_t row) { return of_rows[row]; });
  } else {
    pattern.row_offsets =
        find_row_offsets(exec, given.listed_rows(), entries,
                         [=] WINDROW_LAMBDA(std::int64_t e) { return of_rows[e]; });
  }
  return pattern;
}

/// Returns the entries as (row, column) keys in ascending order, and notes where each came from.
template <class Executor>
Array<std::uint64_t> sort_entries(const Executor& exec, const GivenPattern& given, InputMap& map) {
  const std::int64_t count = given.entries();
  const std::int64_t rows = given.listed_rows();
  const int column_bits = bits_to_index(given.listed_cols());
  const bool is_coo = given.format == GivenPattern::Format::coo;
  const Indices of_rows(given.of_rows, given.base);
  const Indices columns(given.columns, given.base);

  Array<std::uint64_t> keys(exec.device(), count, uninitialized);
  Array<std::int64_t> positions(exec.device(), count, uninitialized);
  exec.for_each(count,
                [=, key = keys.data(), position = positions.data()] WINDROW_LAMBDA(std::int64_t e) {
                  const std::int64_t row = is_coo ? of_rows[e] : row_holding(of_rows, rows, e);
                  key[e] = row << column_bits | columns[e];
                  position[e] = e;
                });
  exec.sort_by_key(keys, positions, bits_to_index(rows) + column_bits);
  map.source = tabulate(
      exec, count, count,
      [position = positions.data()] WINDROW_LAMBDA(std::int64_t i) { return position[i]; });
  return keys;
}

/// Leaves one of each key, and notes where each group of equal keys began.
template <class Executor>
void merge_repeats(const Executor& exec, Array<std::uint64_t>& keys, InputMap& map) {
  const std::int64_t count = keys.size();
  const auto starts_group = [=, key = keys.data()] WINDROW_LAMBDA(std::int64_t i) {
    return i == 0 || i == count || key[i] != key[i - 1];
  };
  const std::int64_t entries = exec.sum(count, starts_group);
  if (entries == count) return;

  Array<std::int64_t> groups_before(exec.device(), count + 1, uninitialized);
  std::int64_t* const group = groups_before.data();
  exec.for_each(count + 1, [=] WINDROW_LAMBDA(std::int64_t i) { group[i] = starts_group(i); });
  exec.exclusive_scan(groups_before);

  Array<std::uint64_t> distinct(exec.device(), entries, uninitialized);
  map.first = IndexArray(exec.device(), entries + 1, count);
  exec.for_each(count + 1, [=, key = keys.data(), out = distinct.data(),
                            first = map.first.writer()] WINDROW_LAMBDA(std::int64_t i) {
    if (!starts_group(i)) return;
    first.set(group[i], i);
    if (i < count) out[group[i]] = key[i];
  });
  keys = std::move(distinct);
}

/// The pattern of entries that are in order, and whose keys hold both their indices.
template <class Executor, class RowOf, class ColumnOf>
SortedPattern collect_pattern(const Executor& exec, std::int64_t rows, std::int64_t cols,
                              std::int64_t entries, const RowOf& row_of,
                              const ColumnOf& column_of) {
  SortedPattern pattern{rows,    cols,
                        entries, find_row_offsets(exec, rows, entries, row_of),
                        {},      tabulate(exec, entries, cols, column_of)};
  pattern.columns = pattern.own_columns.reader();
  return pattern;
}

template <class Executor>
SortedPattern sort_anew(const Executor& exec, const GivenPattern& given, InputMap& map) {
  Array<std::uint64_t> keys = sort_entries(exec, given, map);
  merge_repeats(exec, keys, map);
  const std::uint64_t* key = keys.data();
  const int column_bits = bits_to_index(given.listed_cols());
  const std::uint64_t column_mask = (std::uint64_t{1} << column_bits) - 1;
  return collect_pattern(
      exec, given.listed_rows(), given.listed_cols(), keys.size(),
      [=] WINDROW_LAMBDA(std::int64_t e) {
        return static_cast<std::int64_t>(key[e] >> column_bits);
      },
      [=] WINDROW_LAMBDA(std::int64_t e) {
        return static_cast<std::int64_t>(key[e] & column_mask);
      });
}

template <class Executor>
SortedPattern sort_pattern(const Executor& exec, const GivenPattern& given, InputMap& map) {
  map.given = given.entries();
  if (given.is_own || is_sorted(exec, given)) return borrow_sorted(exec, given);
  return sort_anew(exec, given, map);
}

}  // namespace windrow::sparse
