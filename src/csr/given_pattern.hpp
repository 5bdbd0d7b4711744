#pragma once

#include <cstdint>

#include "core/portable.hpp"
#include "device/checks.hpp"
#include "windrow/block_view.hpp"
#include "windrow/sparse_views.hpp"

namespace windrow::sparse {

/// The indices of a CsrView, a CooView or a BsrView, as the caller gave them.
struct GivenPattern {
  enum class Format { csr, coo, bsr };

  const char* operation;
  Format format;
  std::int64_t rows;
  std::int64_t cols;
  IndexView of_rows;  ///< Offsets, or COO's row indices.
  IndexView columns;
  int base;
  /// The matrix is made of such blocks. Only in BSR do the indices count them.
  BlockShape block = {};
  /// Windrow has made it, so it is valid and sorted.
  bool is_own = false;
  /// It is known to have no diagonals, and rows of many lengths.
  bool is_irregular = false;

  std::int64_t listed_rows() const {
    return format == Format::bsr ? divide_up(rows, block.rows) : rows;
  }
  std::int64_t listed_cols() const {
    return format == Format::bsr ? divide_up(cols, block.cols) : cols;
  }
  /// Or blocks, in BSR.
  std::int64_t entries() const { return columns.size(); }
  Argument rows_argument() const {
    return argument(operation, format == Format::coo ? "row_indices" : "offsets", of_rows);
  }
  Argument columns_argument() const { return argument(operation, "columns", columns); }

  /// All that can be checked without reading the arrays.
  void check_shapes(const Argument& values) const;
  /// The same, for arrays that `device` will read in place.
  void check_in_place(const Device& device, const Argument& values) const;
};

/// Refuses a shape or an index base that no matrix can have.
void check_shape_and_base(const char* operation, std::int64_t rows, std::int64_t cols, int base);

void check_block_shape(const char* operation, BlockShape block);

template <class T>
GivenPattern pattern_of(const char* operation, const CsrView<T>& A) {
  return {operation, GivenPattern::Format::csr, A.rows, A.cols, A.offsets, A.columns, A.base};
}

template <class T>
GivenPattern pattern_of(const char* operation, const CooView<T>& A) {
  return {operation, GivenPattern::Format::coo, A.rows, A.cols, A.row_indices, A.columns, A.base};
}

template <class T>
GivenPattern pattern_of(const char* operation, const BsrView<T>& A) {
  return {operation, GivenPattern::Format::bsr, A.rows, A.cols, A.offsets, A.columns, A.base,
          A.block};
}

/// Checks a view whose arrays will be copied to `device` if they are on the host.
template <class View>
GivenPattern checked_pattern(const char* operation, const Device& device, const View& A) {
  const GivenPattern pattern = pattern_of(operation, A);
  const Argument values = argument(operation, "values", A.values);
  pattern.check_shapes(values);
  for (const Argument& array : {pattern.rows_argument(), pattern.columns_argument(), values}) {
    array.require_on_host_or(device);
  }
  return pattern;
}

}  // namespace windrow::sparse
