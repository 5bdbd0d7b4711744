#pragma once

// Makes the whole pattern of a matrix whose symmetry is declared, and notes for each entry the
// given one that it takes its value from.

#include <cstdint>
#include <utility>

#include "core/fail.hpp"
#include "csr/sort_pattern.hpp"
#include "exec/find_first.hpp"
#include "exec/segments.hpp"
#include "matrix/layout/given_values.hpp"

namespace windrow::sparse {

struct SortedRowsOf {
  Segments rows;
  Indices columns;

  explicit SortedRowsOf(const SortedPattern& A)
      : rows{A.row_offsets.reader(), A.rows, A.entries}, columns(A.columns) {}

  /// Where in its row that entry is, or -1.
  WINDROW_INLINE std::int64_t position_of(std::int64_t row, std::int64_t column) const {
    const std::int64_t first = rows.offsets[row];
    const std::int64_t length = rows.offsets[row + 1] - first;
    const std::int64_t position =
        partition_point(length, [&](std::int64_t i) { return columns[first + i] < column; });
    return position < length && columns[first + position] == column ? position : -1;
  }
};

/// Whether there are blocks above the diagonal, or with a `side` of -1 below it.
template <class Executor>
bool has_triangle(const Executor& exec, const SortedRowsOf& A, int block, int side) {
  return 0 < exec.sum(A.rows.count, [=] WINDROW_LAMBDA(std::int64_t row) {
    const std::int64_t first = A.rows.offsets[row];
    const std::int64_t last = A.rows.offsets[row + 1] - 1;
    return first <= last && side * (A.columns[side > 0 ? last : first] / block - row / block) > 0;
  });
}

template <class Executor>
void require_symmetric_pattern(const Executor& exec, const SortedRowsOf& A, int base) {
  const std::int64_t alone = find_first(
      exec, A.rows.elements,
      [=] WINDROW_LAMBDA(std::int64_t e) {
        return A.position_of(A.columns[e], A.rows.holding(e)) < 0;
      },
      8);
  if (alone == A.rows.elements) return;
  const std::int64_t row =
      base + exec.sum(1, [=] WINDROW_LAMBDA(std::int64_t) { return A.rows.holding(alone); });
  const std::int64_t column =
      base + exec.sum(1, [=] WINDROW_LAMBDA(std::int64_t) { return A.columns[alone]; });
  fail(ErrorCode::invalid_matrix,
       "Matrix: A is declared symmetric or Hermitian, but has an entry at (", row, ", ", column,
       ") and none at (", column, ", ", row, "); give one whole triangle, or both");
}

template <class Executor>
SortedPattern with_mirror_images(const Executor& exec, const SortedRowsOf& A) {
  const std::int64_t entries = A.rows.elements;
  Array<std::int32_t> rows(exec.device(), 2 * entries, uninitialized);
  Array<std::int32_t> columns(exec.device(), 2 * entries, uninitialized);
  for_each_in_segments(
      exec, A.rows,
      [=, i = rows.data(), j = columns.data()] WINDROW_LAMBDA(std::int64_t row, std::int64_t e) {
        i[e] = j[entries + e] = static_cast<std::int32_t>(row);
        j[e] = i[entries + e] = static_cast<std::int32_t>(A.columns[e]);
      });
  InputMap unused;
  return sort_anew(
      exec, {"Matrix", GivenPattern::Format::coo, A.rows.count, A.rows.count, rows, columns, 0},
      unused);
}

/// `map` describes the `given` pattern, whose blocks are spelt out. Of a block on the diagonal,
/// too, one triangle is read.
template <class Executor>
SortedPattern mirror_triangle(const Executor& exec, SortedPattern given, BlockSize block, int base,
                              InputMap& map) {
  const SortedRowsOf A(given);
  const bool has_lower = has_triangle(exec, A, block.rows, -1);
  map.has_both_triangles = has_lower == has_triangle(exec, A, block.rows, 1);
  const bool reads_lower = has_lower && !map.has_both_triangles;
  if (map.has_both_triangles) require_symmetric_pattern(exec, A, base);
  SortedPattern made = map.has_both_triangles ? SortedPattern{} : with_mirror_images(exec, A);
  SortedPattern& whole = map.has_both_triangles ? given : made;

  const ValueOrder order = ValueOrder::as_given(A.rows.offsets, block, map);
  const SortedRowsOf all(whole);
  map.mirrored = IndexArray(exec.device(), whole.entries, 4 * map.given);
  for_each_in_segments(
      exec, all.rows,
      [=, out = map.mirrored.writer()] WINDROW_LAMBDA(std::int64_t row, std::int64_t e) {
        const std::int64_t column = all.columns[e];
        const bool is_given = (column < row) == reads_lower;
        const auto own_row = static_cast<std::int32_t>(is_given ? row : column);
        const auto position =
            static_cast<std::uint32_t>(A.position_of(own_row, is_given ? column : row));
        const auto side = column == row ? MirroredPlace::diagonal
                          : is_given    ? MirroredPlace::given
                                        : MirroredPlace::mirrored;
        out.set(e, MirroredPlace::at(Places(order, own_row, position).next(), side).word);
      });
  return std::move(whole);
}

}  // namespace windrow::sparse
