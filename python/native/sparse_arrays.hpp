#pragma once

// The arrays that Python gives for a sparse matrix.

#include "arrays.hpp"

namespace windrow::python {

/// The arrays of CSR or BSR; or of COO, whose `of_rows` are indices.
struct SparseArrays {
  std::int64_t rows;
  std::int64_t cols;
  Input of_rows;
  Input columns;
  Input values;
  bool is_coo;
  std::int64_t block_rows;
  std::int64_t block_cols;

  template <class T>
  CsrView<T> csr() const {
    return {rows, cols, indices_of(of_rows), indices_of(columns), view_as<const T>(values)};
  }
  template <class T>
  BsrView<T> blocks() const {
    const CsrView<T> arrays = csr<T>();
    return {rows, cols, {block_rows, block_cols}, arrays.offsets, arrays.columns, arrays.values};
  }

  /// Returns `job(view)`, for any but COO.
  template <class Job>
  auto with_compressed_view(const Job& job) const {
    return with_type(values.dtype(), [&]<class T>(T /*tag*/) {
      return block_rows == 1 && block_cols == 1 ? job(csr<T>()) : job(blocks<T>());
    });
  }

  /// The same for COO too.
  template <class Job>
  auto with_view(const Job& job) const {
    if (!is_coo) return with_compressed_view(job);
    return with_type(values.dtype(), [&]<class T>(T /*tag*/) {
      return job(CooView<T>{rows, cols, indices_of(of_rows), indices_of(columns),
                            view_as<const T>(values)});
    });
  }
};

/// The arrays of sliced ELLPACK.
struct SlicedArrays {
  std::int64_t rows;
  std::int64_t cols;
  std::int64_t slice_height;
  Input offsets;
  Input columns;
  Input values;
  int base;
  std::optional<Input> lengths;
  std::int64_t widest_slice;

  /// Returns `job(view)`.
  template <class Job>
  auto with_view(const Job& job) const {
    return with_type(values.dtype(), [&]<class T>(T /*tag*/) {
      return job(SellView<T>{rows, cols, slice_height, indices_of(offsets), indices_of(columns),
                             view_as<const T>(values), base,
                             lengths ? indices_of(*lengths) : IndexView(), widest_slice});
    });
  }
};

}  // namespace windrow::python
