#pragma once

#include <limits>

#include "csr/check_indices.hpp"
#include "views/sell/setup.hpp"

namespace windrow::sparse {

template <class Executor>
void check_slice_sizes(const Executor& exec, const SellPattern& pattern) {
  const Slices slices = pattern.slices;
  const std::int64_t wrong = find_first(exec, slices.count, [=] WINDROW_LAMBDA(std::int64_t slice) {
    const std::int64_t size = slices.offsets[slice + 1] - slices.offsets[slice];
    return size % slices.height != 0 || size / slices.height > widest_view_slice;
  });
  if (wrong < slices.count) {
    fail(ErrorCode::invalid_matrix, pattern.operation, ": slice ", wrong, " has ",
         fetch(exec.device(), pattern.offsets, wrong + 1) -
             fetch(exec.device(), pattern.offsets, wrong),
         " slots, which is not slice_height, ", slices.height, ", times a width up to ",
         widest_view_slice);
  }
}

template <class Executor>
void check_row_lengths(const Executor& exec, const SellPattern& pattern) {
  const Slices slices = pattern.slices;
  const std::int64_t rows = pattern.row_lengths.size();
  const std::int64_t wrong = find_first(exec, rows, [=] WINDROW_LAMBDA(std::int64_t row) {
    const std::int64_t slice = row / slices.height;
    const std::int64_t size =
        slices.slots == 0 ? 0 : slices.offsets[slice + 1] - slices.offsets[slice];
    return slices.row_lengths[row] < 0 || slices.row_lengths[row] > size / slices.height;
  });
  if (wrong < rows) {
    fail(ErrorCode::invalid_matrix, pattern.operation, ": row_lengths[", wrong, "] is ",
         fetch(exec.device(), pattern.row_lengths, wrong), ", which does not fit its slice");
  }
}

/// Slots that no product reads, past a row's length or past the last row, may hold any column.
template <class Executor>
void check_sell_columns(const Executor& exec, const SellPattern& pattern) {
  const Slices slices = pattern.slices;
  const Indices columns(pattern.columns);
  const int base = slices.columns.base;
  const std::int64_t cols = pattern.cols;
  if (are_in_range(exec, pattern.columns, base, cols, /*padding=*/-1)) return;
  const std::int64_t wrong = find_first(exec, slices.slots, [=] WINDROW_LAMBDA(std::int64_t slot) {
    const std::int64_t column = columns[slot];
    if (column == -1 || (column >= base && column < cols + base)) return false;
    return slices.is_read(slices.slice_holding(slot), slot);
  });
  if (wrong < slices.slots) {
    fail(ErrorCode::invalid_matrix, pattern.operation, ": columns[", wrong, "] is ",
         fetch(exec.device(), pattern.columns, wrong), ", but the matrix has ", cols,
         " columns, counted from ", base, ", and padding is -1");
  }
}

template <class Executor>
void check_sell(const Executor& exec, const SellPattern& pattern) {
  check_offsets(exec, argument(pattern.operation, "slice_offsets", pattern.offsets),
                pattern.offsets, pattern.slices.columns.base, pattern.slices.slots);
  if (pattern.slices.slots > 0) check_slice_sizes(exec, pattern);
  check_row_lengths(exec, pattern);
  check_sell_columns(exec, pattern);
}

}  // namespace windrow::sparse
