#pragma once

// The cursors of a Matrix: one lane's entries in a slice or a piece.

#include <cstdint>

#include "sparse/gpu_accumulate.hpp"
#include "sparse/layout.hpp"

namespace windrow::sparse {

/// Where a lane starts.
struct LaneStart {
  int part;
  int lane;
  std::int64_t slot;
  int stride;
  std::uint32_t position;  ///< In its row.
};

/// A column in each slot.
class SlotColumns {
 public:
  static constexpr std::int32_t no_column = -1;

  WINDROW_ON_GPU SlotColumns(const LayoutView& layout, const LaneStart& start)
      : next_(layout.columns + start.slot), stride_(start.stride) {}

  WINDROW_ON_GPU std::int32_t load_column() const { return gpu::load_streaming(next_); }
  WINDROW_ON_GPU void advance_column() { next_ += stride_; }
  WINDROW_ON_GPU static std::int32_t decode_column(std::int32_t stored) { return stored; }
  WINDROW_ON_GPU static bool is_entry(std::int32_t column) { return column >= 0; }
  WINDROW_ON_GPU void skip_columns(int steps) { next_ += steps * stride_; }

 private:
  const std::int32_t* next_;
  int stride_;
};

/// A column for each block, which is read again, from the cache, at each of the block's steps.
class BlockColumns {
 public:
  static constexpr std::int32_t no_column = padding_column;

  WINDROW_ON_GPU BlockColumns(const LayoutView& layout, const LaneStart& start)
      : layout_(&layout), position_(start.position) {
    const ColumnLists lists = gpu::load_cached(layout.lists + start.part);
    const std::uint32_t blocks = start.position / layout.block_cols;
    const auto within = static_cast<int>(start.position - blocks * layout.block_cols);
    // Else its parts are added up again for each load.
    first_ = gpu::opaque(layout.columns + lists.first + lists.list_of(start.lane) +
                         std::int64_t{blocks} * lists.count());
    stride_ = lists.count();
    // A lane sees at most one edge of a very wide block, as it would of a narrower one.
    progress_ = larger(within - larger(layout.block_cols - widest_counted_block, 0), 0) *
                layout.block_fraction;
  }

  WINDROW_ON_GPU std::int32_t load_column() const {
    return gpu::load_cached(first_ + (progress_ >> fraction_bits) * stride_);
  }
  WINDROW_ON_GPU void advance_column() { progress_ += layout_->block_fraction; }
  WINDROW_ON_GPU std::int32_t decode_column(std::int32_t stored) {
    return static_cast<std::int32_t>(stored + position_++);
  }
  WINDROW_ON_GPU bool is_entry(std::uint32_t column) const {
    return column < static_cast<std::uint32_t>(layout_->cols);
  }
  WINDROW_ON_GPU void skip_columns(std::uint32_t steps) {
    position_ += steps;
    progress_ += steps * layout_->block_fraction;
  }

 private:
  const LayoutView* layout_;
  const std::int32_t* first_;
  std::uint32_t stride_;
  std::uint32_t position_;  ///< In the row, of the next column to decode.
  std::uint32_t progress_;  ///< In blocks from `first_`, of the next to load.
};

template <class N, class Columns>
class LaneCursor : public Columns {
 public:
  WINDROW_ON_GPU LaneCursor(const LayoutView& layout, const LaneStart& start, const N* values,
                            bool conjugate)
      : Columns(layout, start),
        value_(values + start.slot),
        stride_(start.stride),
        conjugate_(conjugate) {}

  template <bool aligned>
  WINDROW_ON_GPU N load_value() const {
    return gpu::load_streaming(value_);
  }
  WINDROW_ON_GPU void advance_value() { value_ += stride_; }
  WINDROW_ON_GPU N decode_value(N stored) const { return conjugate_if(conjugate_, stored); }
  WINDROW_ON_GPU static bool values_are_aligned() { return true; }

  WINDROW_ON_GPU LaneCursor after(int steps) const {
    LaneCursor later = *this;
    later.skip_columns(steps);
    later.value_ += steps * stride_;
    return later;
  }

 private:
  const N* value_;
  int stride_;
  bool conjugate_;
};

}  // namespace windrow::sparse
