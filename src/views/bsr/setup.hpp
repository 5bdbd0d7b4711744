#pragma once

// What a device does for blocks besides their product. Arguments are checked before they come here.

#include <cstdint>

#include "exec/executor.hpp"
#include "views/bsr/blocks.hpp"
#include "views/sell/setup.hpp"
#include "windrow/block_view.hpp"

namespace windrow::block {

/// Numbers the places of a matrix as if every block were stored. Rows and columns stay below 2^32
/// when they are rounded up to whole blocks, so the numbers fit.
struct Grid {
  BlockShape shape;
  std::int64_t block_rows;
  std::int64_t block_cols;

  WINDROW_INLINE std::uint64_t block_size() const { return shape.rows * shape.cols; }
  WINDROW_INLINE std::uint64_t start_of(std::int64_t block_row) const {
    return block_size() * block_cols * block_row;
  }
  WINDROW_INLINE std::uint64_t place_of(std::int64_t row, std::int64_t column) const {
    const std::int64_t i = row % shape.rows;
    const std::int64_t j = column % shape.cols;
    return start_of(row / shape.rows) + block_size() * (column / shape.cols) +
           (shape.order == StorageOrder::by_rows ? i * shape.cols + j : j * shape.rows + i);
  }
};

/// The entries of CSR, in the order of their places in a Grid. Repeats keep their order.
struct SortedEntries {
  Array<std::uint64_t> places;
  Array<std::int64_t> sources;        ///< Where each is in the CSR arrays.
  Array<std::int64_t> blocks_before;  ///< How many blocks start before each; and then the total.
};

/// Running sums over what of some Blocks lies within the matrix.
struct EntryCounts {
  Array<std::int64_t> columns_before;  ///< For each block.
  Array<std::int64_t> entries_before;  ///< For each row.
};

template <class Executor>
SortedEntries sort_entries(const Executor& exec, const sparse::Slices& csr, const Grid& grid);

template <class Executor>
EntryCounts count_entries(const Executor& exec, const Blocks& blocks);

/// The first value that is within the matrix and is not finite, or the number of values.
template <class Executor, class N>
std::int64_t first_entry_not_finite(const Executor& exec, const Blocks& blocks, const N* values);

/// `out.values` holds zeros.
template <class Executor, class N>
void fill_bsr(const Executor& exec, const Grid& grid, const SortedEntries& sorted, const N* values,
              const sparse::Converted<N>& out);

template <class Executor, class N>
void fill_csr(const Executor& exec, const Blocks& blocks, const EntryCounts& counts,
              const N* values, const sparse::Converted<N>& out);

}  // namespace windrow::block
