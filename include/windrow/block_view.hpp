#pragma once

#include <cstdint>

#include "windrow/array.hpp"
#include "windrow/device.hpp"
#include "windrow/export.h"
#include "windrow/sparse_views.hpp"
#include "windrow/view.hpp"

namespace windrow {

struct BlockShape {
  std::int64_t rows = 1;
  std::int64_t cols = 1;
  StorageOrder order = StorageOrder::by_rows;
};

/// Block sparse rows with blocks of any shape, as rocSPARSE's gebsrmv takes them. It borrows its
/// arrays. A row's blocks may be unsorted, and repeats count as their sum.
///
/// `rows` and `cols` count elements, as x and y do, and the block need not divide them: what the
/// last blocks hold beyond the matrix is stored, but never used.
template <Value T>
struct BsrView {
  using value_type = T;

  std::int64_t rows = 0;
  std::int64_t cols = 0;
  BlockShape block = {};
  /// In blocks. There is one more than the block rows, or none if there are no blocks.
  IndexView offsets = {};
  IndexView columns = {};           ///< Block columns.
  VectorView<const T> values = {};  ///< Block after block.
  int base = 0;                     ///< 0 or 1: where offsets and columns count from.
};

template <class Offsets, class Columns, class Values>
BsrView(std::int64_t, std::int64_t, BlockShape, Offsets&&, Columns&&, Values&&, int = 0)
    -> BsrView<detail::Element<Values>>;

/// Reads every index, and throws an Error that names the first one that is wrong.
template <Value T>
WINDROW_API void validate(const Device& device, const BsrView<T>& A);

/// BSR arrays that Windrow made, on a Device, counted from 0.
template <Value T, OffsetType Offset = std::int32_t>
struct BsrArrays {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  BlockShape block = {};
  Array<Offset> offsets;
  Array<std::int32_t> columns;
  Array<T> values;

  BsrView<T> view() const& { return {rows, cols, block, offsets, columns, values}; }
  BsrView<T> view() const&& = delete;
};

/// Validates a view that is on `device`, and makes a block wherever it has an entry. Each row's
/// blocks are sorted, repeats are added in the order given, and zeros fill the rest.
template <OffsetType Offset = std::int32_t, Value T>
WINDROW_API BsrArrays<T, Offset> to_bsr(const Device& device, const CsrView<T>& A,
                                        BlockShape shape);

/// Validates a view that is on `device`, and lists every value within the matrix, zeros too. A
/// row's entries keep the order of its blocks, so repeats stay apart.
template <OffsetType Offset = std::int32_t, Value T>
WINDROW_API CsrArrays<T, Offset> to_csr(const Device& device, const BsrView<T>& A);

}  // namespace windrow
