#pragma once

#include "csr/given_pattern.hpp"
#include "views/bsr/blocks.hpp"

namespace windrow::block {

/// All that can be checked without reading the arrays, of a view that `device` will read in place.
template <class T>
Blocks checked_blocks(const char* operation, const Device& device, const BsrView<T>& A) {
  const sparse::GivenPattern pattern = sparse::pattern_of(operation, A);
  pattern.check_in_place(device, argument(operation, "values", A.values));
  return {static_cast<std::int32_t>(A.rows),
          static_cast<std::int32_t>(A.cols),
          static_cast<std::int32_t>(pattern.listed_rows()),
          static_cast<std::int32_t>(A.block.rows),
          static_cast<std::int32_t>(A.block.cols),
          A.block.order == StorageOrder::by_columns,
          A.columns.size(),
          {A.offsets, A.base},
          {A.columns, A.base}};
}

}  // namespace windrow::block
