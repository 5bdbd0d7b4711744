#pragma once

// The form in which set-up code holds a matrix of its own.

#include <cstdint>

#include "exec/segments.hpp"
#include "windrow/array.hpp"

namespace windrow::sparse {

/// What a kernel takes of a SortedCsr.
template <class N>
struct CsrRows {
  Segments rows;
  const std::int32_t* columns;
  const N* values;

  /// The value at that place, or null if there is no entry.
  WINDROW_INLINE const N* find(std::int64_t row, std::int64_t column) const {
    const std::int64_t first = rows.offsets[row];
    const std::int64_t length = rows.offsets[row + 1] - first;
    const std::int64_t at =
        partition_point(length, [&](std::int64_t i) { return columns[first + i] < column; });
    return at < length && columns[first + at] == column ? values + first + at : nullptr;
  }
};

/// CSR that owns its arrays. It counts from 0, and each row's columns ascend and are distinct.
template <class N>
struct SortedCsr {
  /// Whoever makes it fills the arrays.
  SortedCsr(const Device& device, std::int64_t rows, std::int64_t column_count,
            std::int64_t entries)
      : cols(column_count),
        offsets(device, rows + 1, entries),
        columns(device, entries, uninitialized),
        values(device, entries, uninitialized) {}

  std::int64_t cols;
  IndexArray offsets;
  Array<std::int32_t> columns;
  Array<N> values;

  std::int64_t rows() const { return offsets.size() - 1; }
  CsrRows<N> view() const {
    return {{offsets.reader(), rows(), values.size()}, columns.data(), values.data()};
  }
};

}  // namespace windrow::sparse
