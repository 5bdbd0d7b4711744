#pragma once

#include <cstdint>
#include <vector>

#include "harness/problem.hpp"
#include "windrow/windrow.hpp"

namespace windrow::bench {

/// A matrix of blocks on a device, with 32-bit indices, and its vectors.
template <class T>
struct ResidentBlocks {
  /// A random block for each entry of `pattern`.
  ResidentBlocks(const Device& on, const io::HostCsr<double>& pattern, BlockShape shape);

  /// Stores the same matrix in another order.
  void reorder(StorageOrder order);

  BsrView<T> view() const { return {y.size(), x.size(), block, offsets, columns, values}; }
  std::int64_t block_rows() const { return offsets.size() - 1; }
  std::int64_t block_cols() const { return x.size() / block.cols; }
  /// The values, 4 bytes for each block and block row, x and y.
  std::int64_t floor_bytes() const {
    return (values.size() + x.size() + y.size()) * sizeof(T) + 4 * (columns.size() + block_rows());
  }

  const Device& device;
  BlockShape block;
  Problem<T> as_csr;
  Array<std::int32_t> offsets;
  Array<std::int32_t> columns;
  Array<T> values;
  Array<T> x;
  Array<T> y;
};

}  // namespace windrow::bench
