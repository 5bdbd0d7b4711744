#pragma once

#include <cstdint>

#include "views/bsr/blocks.hpp"

namespace windrow::block {

/// The block row that holds `block` if it has more than `longest` blocks, or else -1.
///
/// Each step halves the rows, and also looks on both sides of where even rows would put the block.
/// So an even matrix takes a few trips to memory, and none takes more than bisection does.
WINDROW_INLINE std::int32_t long_row_holding(const Blocks& blocks, std::int64_t block,
                                             int longest) {
  std::int32_t low = 0;
  std::int32_t high = blocks.block_rows;
  std::int64_t begin = 0;
  std::int64_t end = blocks.count;
  while (end - begin > longest) {
    if (high - low == 1) return low;
    const float rows_per_block = static_cast<float>(high - low) / static_cast<float>(end - begin);
    const auto row_near = [&](std::int64_t at, int beyond) {
      const auto guess = static_cast<std::int64_t>(static_cast<float>(at - begin) * rows_per_block);
      return low + static_cast<std::int32_t>(larger<std::int64_t>(
                       smaller<std::int64_t>(guess + beyond, high - low - 1), 1));
    };
    const std::int32_t rows[] = {low + (high - low) / 2, row_near(block - longest / 4, 0),
                                 row_near(block + longest / 4, 1)};
    const std::int64_t offsets[] = {blocks.offsets[rows[0]], blocks.offsets[rows[1]],
                                    blocks.offsets[rows[2]]};
    WINDROW_UNROLL
    for (int i = 0; i < 3; ++i) {
      if (rows[i] <= low || rows[i] >= high) continue;
      if (offsets[i] <= block) {
        low = rows[i];
        begin = offsets[i];
      } else {
        high = rows[i];
        end = offsets[i];
      }
    }
  }
  return -1;
}

}  // namespace windrow::block
