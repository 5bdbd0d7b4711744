#pragma once

// The values of some Blocks that lie within the matrix: counting, checking and listing them.

#include "exec/find_first.hpp"
#include "exec/running_sums.hpp"
#include "views/bsr/setup.hpp"

namespace windrow::block {

WINDROW_INLINE std::int64_t block_row_holding(const Blocks& blocks, std::int64_t block) {
  return partition_point(std::int64_t{blocks.block_rows},
                         [&](std::int64_t row) { return blocks.offsets[row + 1] <= block; });
}

WINDROW_INLINE std::int64_t first_column(const Blocks& blocks, std::int64_t block) {
  return std::int64_t{blocks.columns[block]} * blocks.width;
}

WINDROW_INLINE bool is_entry(const Blocks& blocks, std::int64_t position) {
  const std::int64_t block = position / blocks.size();
  const std::int64_t i = position / blocks.down() % blocks.height;
  const std::int64_t j = position / blocks.across() % blocks.width;
  return block_row_holding(blocks, block) * blocks.height + i < blocks.rows &&
         first_column(blocks, block) + j < blocks.cols;
}

template <class Executor, class N>
std::int64_t first_entry_not_finite(const Executor& exec, const Blocks& blocks, const N* values) {
  return find_first(exec, blocks.count * blocks.size(), [=] WINDROW_LAMBDA(std::int64_t position) {
    return !is_finite(values[position]) && is_entry(blocks, position);
  });
}

template <class Executor>
EntryCounts count_entries(const Executor& exec, const Blocks& blocks) {
  EntryCounts counts;
  counts.columns_before = running_sums(exec, blocks.count, [=] WINDROW_LAMBDA(std::int64_t block) {
    return smaller<std::int64_t>(blocks.width, blocks.cols - first_column(blocks, block));
  });
  counts.entries_before = running_sums(
      exec, blocks.rows,
      [=, before = counts.columns_before.data()] WINDROW_LAMBDA(std::int64_t row) -> std::int64_t {
        if (blocks.count == 0) return 0;  // Then there may be no offsets.
        const std::int64_t block_row = row / blocks.height;
        return before[blocks.offsets[block_row + 1]] - before[blocks.offsets[block_row]];
      });
  return counts;
}

/// Work is shared out by the rows of blocks, so that one huge block row slows nothing.
template <class Executor, class N>
void fill_csr(const Executor& exec, const Blocks& blocks, const EntryCounts& counts,
              const N* values, const sparse::Converted<N>& out) {
  const std::int64_t* columns_before = counts.columns_before.data();
  const std::int64_t* entries_before = counts.entries_before.data();
  exec.for_each(counts.entries_before.size(), [=] WINDROW_LAMBDA(std::int64_t row) {
    out.offsets.set(row, entries_before[row]);
  });
  exec.for_each(blocks.count * blocks.height, [=] WINDROW_LAMBDA(std::int64_t line) {
    const std::int64_t block = line / blocks.height;
    const std::int64_t i = line % blocks.height;
    const std::int64_t block_row = block_row_holding(blocks, block);
    const std::int64_t row = block_row * blocks.height + i;
    if (row >= blocks.rows) return;
    const std::int64_t first =
        entries_before[row] + columns_before[block] - columns_before[blocks.offsets[block_row]];
    const N* source = values + block * blocks.size() + i * blocks.down();
    for (std::int64_t j = 0; j < columns_before[block + 1] - columns_before[block]; ++j) {
      out.columns[first + j] = static_cast<std::int32_t>(first_column(blocks, block) + j);
      out.values[first + j] = source[j * blocks.across()];
    }
  });
}

}  // namespace windrow::block
