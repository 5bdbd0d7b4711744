#pragma once

// The inner loop of a BsrView: one thread's share of one row.

#include <cstdint>

#include "block/gpu_plan.hpp"
#include "gpu/kernel.hpp"

namespace windrow::block {

#ifndef STREAMING
#define STREAMING false
#endif

/// Visits the same place in every `stride`-th block. With `in_passes`, it visits every
/// `plan.cols`-th column of each.
template <class N, bool in_passes>
class Walk {
 public:
  WINDROW_ON_GPU Walk(const Blocks& blocks, const GpuPlan& plan, const N* values,
                      std::int64_t first_block, int stride, int row, int col)
      : blocks_(blocks),
        plan_(plan),
        column_(blocks.columns.words + first_block * blocks.columns.words_each),
        value_(values + first_block * blocks.size() + std::int64_t{row} * blocks.down() +
               std::int64_t{col} * blocks.across()),
        stride_(stride),
        col_(col) {}

  /// The sum over `count` blocks. Values do not wait for their columns, so a batch is one trip to
  /// memory and one to the cache that holds x.
  template <int batch, bool aligned>
  WINDROW_ON_GPU N sum(int count, const N* x) {
    N total{};
    WINDROW_NO_UNROLL
    for (int left = in_passes ? count * plan_.passes : count; left > 0; left -= batch) {
      N value[batch];
      std::int32_t block_column[batch];
      unsigned col[batch];
      WINDROW_UNROLL
      for (int i = 0; i < batch; ++i) {
        const bool exists = i < left && (!in_passes || col_ < static_cast<unsigned>(blocks_.width));
        value[i] = exists ? gpu::load_callers<aligned, STREAMING>(value_) : N{};
        block_column[i] = exists ? gpu::load_cached<std::int32_t>(column_) : -1;
        col[i] = col_;
        advance();
      }
      N factor[batch];
      WINDROW_UNROLL
      for (int i = 0; i < batch; ++i) {
        const unsigned at =
            static_cast<unsigned>(block_column[i] - blocks_.columns.base) * blocks_.width + col[i];
        const bool inside = block_column[i] >= 0 && at < static_cast<unsigned>(blocks_.cols);
        factor[i] = inside ? gpu::load_callers<aligned>(x + at) : N{};
        value[i] = inside ? value[i] : N{};
      }
      WINDROW_UNROLL
      for (int i = 0; i < batch; ++i) total = fused(value[i], factor[i], total);
    }
    return total;
  }

 private:
  WINDROW_ON_GPU void advance() {
    if constexpr (in_passes) {
      const std::int64_t pass_values = std::int64_t{plan_.cols} * blocks_.across();
      col_ += plan_.cols;
      value_ += pass_values;
      const unsigned crossed = static_cast<unsigned>(plan_.passes) * plan_.cols;
      if (col_ < crossed) return;
      col_ -= crossed;
      value_ -= plan_.passes * pass_values;
    }
    column_ += stride_ * blocks_.columns.words_each;
    value_ += stride_ * blocks_.size();
  }

  const Blocks& blocks_;
  const GpuPlan& plan_;
  const sparse::Columns::Word* column_;
  const N* value_;
  int stride_;
  unsigned col_;
};

}  // namespace windrow::block
