#pragma once

#include <concepts>
#include <cstdint>
#include <string>

#include "windrow/array.hpp"
#include "windrow/device.hpp"
#include "windrow/export.h"
#include "windrow/view.hpp"

// Views of sparse matrices. They borrow their arrays, which must outlive them. Offsets start at
// `base` and end at `base` plus the number of values.

namespace windrow {

/// Compressed sparse rows. A row's columns may be unsorted, and repeats count as their sum.
template <Value T>
struct CsrView {
  using value_type = T;

  std::int64_t rows = 0;
  std::int64_t cols = 0;
  IndexView offsets = {};  ///< rows + 1 of them; may be empty if there are no entries.
  IndexView columns = {};
  VectorView<const T> values = {};
  int base = 0;  ///< 0 or 1: where offsets and columns count from.
};

template <class Offsets, class Columns, class Values>
CsrView(std::int64_t, std::int64_t, Offsets&&, Columns&&, Values&&, int = 0)
    -> CsrView<detail::Element<Values>>;

/// Coordinates, in any order. Repeats count as their sum.
template <Value T>
struct CooView {
  using value_type = T;

  std::int64_t rows = 0;
  std::int64_t cols = 0;
  IndexView row_indices = {};
  IndexView columns = {};
  VectorView<const T> values = {};
  int base = 0;  ///< 0 or 1: where rows and columns count from.
};

template <class Rows, class Columns, class Values>
CooView(std::int64_t, std::int64_t, Rows&&, Columns&&, Values&&, int = 0)
    -> CooView<detail::Element<Values>>;

/// Sliced ELLPACK, as PETSc, cuSPARSE and rocSPARSE store it. Entry j of row r of slice s is in
/// slot slice_offsets[s] + j slice_height + r, and the last slice is as high as the others.
///
/// A slot whose column is -1, in either base, is padding. So is one past its row's length. Padding
/// that repeats a column with a value of 0, as PETSc's does, is multiplied unless row lengths are
/// given.
template <Value T>
struct SellView {
  using value_type = T;

  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::int64_t slice_height = 1;
  IndexView slice_offsets = {};  ///< One more than the slices; may be empty if there are no slots.
  IndexView columns = {};
  VectorView<const T> values = {};
  int base = 0;                ///< 0 or 1: where offsets and columns count from.
  IndexView row_lengths = {};  ///< One for each row, or none.
  /// A hint, which `inspect` sets. A wrong one may cost time, but the result is still right.
  std::int64_t widest_slice = -1;
};

template <class Offsets, class Columns, class Values, class... Rest>
SellView(std::int64_t, std::int64_t, std::int64_t, Offsets&&, Columns&&, Values&&, Rest&&...)
    -> SellView<detail::Element<Values>>;

/// Reads every index, and throws an Error that names the first one that is wrong. Products on a
/// view do not do that: they trust its indices.
template <Value T>
WINDROW_API void validate(const Device& device, const CsrView<T>& A);
template <Value T>
WINDROW_API void validate(const Device& device, const CooView<T>& A);
template <Value T>
WINDROW_API void validate(const Device& device, const SellView<T>& A);

struct SellStatistics {
  std::int64_t entries = 0;
  std::int64_t widest_slice = 0;
  double mean_slice_width = 0;
  double fill = 1;           ///< Entries over slots.
  std::string kernels = {};  ///< For people; it may change from release to release.
};

/// Validates a view, and notes in it what lets products pick a faster kernel.
template <Value T>
WINDROW_API SellStatistics inspect(const Device& device, SellView<T>& A);

/// What conversions may store offsets in.
template <class Offset>
concept OffsetType = std::same_as<Offset, std::int32_t> || std::same_as<Offset, std::int64_t>;

/// CSR arrays that Windrow made, on a Device, counted from 0.
template <Value T, OffsetType Offset = std::int32_t>
struct CsrArrays {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  Array<Offset> offsets;
  Array<std::int32_t> columns;
  Array<T> values;

  CsrView<T> view() const& { return {rows, cols, offsets, columns, values}; }
  CsrView<T> view() const&& = delete;
};

/// The same for sliced ELLPACK.
template <Value T, OffsetType Offset = std::int32_t>
struct SellArrays {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::int64_t slice_height = 1;
  Array<Offset> slice_offsets;
  Array<std::int32_t> columns;
  Array<T> values;
  Array<std::int32_t> row_lengths;  ///< Only with SellPadding::repeat_column.

  SellView<T> view() const&& = delete;
  SellView<T> view() const& {
    return {rows, cols, slice_height, slice_offsets, columns, values, 0, row_lengths};
  }
};

enum class SellPadding {
  minus_one,      ///< As in cuSPARSE and rocSPARSE.
  repeat_column,  ///< As in PETSc: the row's last column, or else 0.
};

struct SellOptions {
  std::int64_t slice_height = 32;
  SellPadding padding = SellPadding::minus_one;
};

/// Conversions validate a view that is on `device`, and keep the order of each row's entries.
template <OffsetType Offset = std::int32_t, Value T>
WINDROW_API SellArrays<T, Offset> to_sell(const Device& device, const CsrView<T>& A,
                                          const SellOptions& options = {});
template <OffsetType Offset = std::int32_t, Value T>
WINDROW_API CsrArrays<T, Offset> to_csr(const Device& device, const SellView<T>& A);

}  // namespace windrow
