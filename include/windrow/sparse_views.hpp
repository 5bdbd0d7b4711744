#pragma once

#include <cstdint>

#include "windrow/array.hpp"
#include "windrow/device.hpp"
#include "windrow/export.hpp"
#include "windrow/view.hpp"

namespace windrow {

/// Compressed sparse rows. A row's columns may be unsorted, and repeats count as their sum.
template <Value T>
struct CsrView {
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

/// CSR arrays that Windrow made, on a Device, counted from 0.
template <Value T>
struct CsrArrays {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  Array<std::int64_t> offsets;
  Array<std::int32_t> columns;
  Array<T> values;

  CsrView<T> view() const { return {rows, cols, offsets, columns, values}; }
};

/// Reads every index, and throws an Error that names the first one that is wrong.
template <Value T>
WINDROW_API void validate(const Device& device, const CsrView<T>& A);
template <Value T>
WINDROW_API void validate(const Device& device, const CooView<T>& A);

}  // namespace windrow
