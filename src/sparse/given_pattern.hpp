#pragma once

#include <cstdint>

#include "core/checks.hpp"
#include "windrow/sparse_views.hpp"

namespace windrow::sparse {

/// The indices of a CsrView or a CooView, as the caller gave them.
struct GivenPattern {
  enum class Format { csr, coo };

  const char* operation;
  Format format;
  std::int64_t rows;
  std::int64_t cols;
  IndexView of_rows;  ///< CSR's offsets, or COO's row indices.
  IndexView columns;
  int base;

  std::int64_t entries() const { return columns.size(); }
  Argument rows_argument() const {
    return argument(operation, format == Format::csr ? "offsets" : "row_indices", of_rows);
  }
  Argument columns_argument() const { return argument(operation, "columns", columns); }

  /// All that can be checked without reading the arrays.
  void check_shapes(const Argument& values) const;
};

/// Refuses a shape or an index base that no matrix can have.
void check_shape_and_base(const char* operation, std::int64_t rows, std::int64_t cols, int base);

template <class T>
GivenPattern pattern_of(const char* operation, const CsrView<T>& A) {
  return {operation, GivenPattern::Format::csr, A.rows, A.cols, A.offsets, A.columns, A.base};
}

template <class T>
GivenPattern pattern_of(const char* operation, const CooView<T>& A) {
  return {operation, GivenPattern::Format::coo, A.rows, A.cols, A.row_indices, A.columns, A.base};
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
