#pragma once

// What can be checked of a view without reading its arrays.

#include "core/fail.hpp"
#include "csr/given_pattern.hpp"
#include "device/checks.hpp"
#include "views/sell/setup.hpp"

namespace windrow::sparse {

inline void check_slice_height(const char* operation, std::int64_t height) {
  if (height < 1 || height > highest_slice) {
    fail(ErrorCode::invalid_argument, operation, ": slice_height is ", height,
         ", but must be from 1 to ", highest_slice);
  }
}

/// For a view that `device` will read in place.
template <class T>
Slices checked_slices(const char* operation, const Device& device, const CsrView<T>& A) {
  pattern_of(operation, A).check_in_place(device, argument(operation, "values", A.values));
  const auto rows = static_cast<std::int32_t>(A.rows);
  return {rows, 1, rows, A.values.size(), {A.offsets, A.base}, {A.columns, A.base}, {}};
}

template <class T>
Slices checked_slices(const char* operation, const Device& device, const SellView<T>& A) {
  check_shape_and_base(operation, A.rows, A.cols, A.base);
  check_slice_height(operation, A.slice_height);
  const std::int64_t count = divide_up(A.rows, A.slice_height);
  const Argument offsets = argument(operation, "slice_offsets", A.slice_offsets);
  const Argument columns = argument(operation, "columns", A.columns);
  const Argument values = argument(operation, "values", A.values);
  const Argument lengths = argument(operation, "row_lengths", A.row_lengths);

  values.require_size(columns.size, "as many as columns");
  if (A.rows == 0) values.require_size(0, "there are no rows");
  if (values.size > 0 || offsets.size > 0) offsets.require_size(count + 1, "the slices + 1");
  if (lengths.size > 0) lengths.require_size(A.rows, "one for each row");
  if (values.size % A.slice_height != 0) {
    fail(ErrorCode::invalid_argument, operation, ": values has ", values.size,
         " elements, which is not a multiple of slice_height, ", A.slice_height,
         "; the last slice must be padded to its full height too");
  }
  for (const Argument& array : {offsets, columns, values, lengths}) array.require_on(device);
  return {static_cast<std::int32_t>(A.rows),
          static_cast<std::int32_t>(A.slice_height),
          static_cast<std::int32_t>(count),
          values.size,
          {A.slice_offsets, A.base},
          {A.columns, A.base},
          lengths.size > 0 ? Indices(A.row_lengths) : Indices()};
}

}  // namespace windrow::sparse
