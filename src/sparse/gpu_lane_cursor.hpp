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
  WINDROW_ON_GPU SlotColumns(const LayoutView& layout, const LaneStart& start)
      : next_(layout.columns + start.slot), stride_(start.stride) {}

  WINDROW_ON_GPU std::int32_t load_column() const { return gpu::load_streaming(next_); }
  WINDROW_ON_GPU void advance_column() { next_ += stride_; }
  WINDROW_ON_GPU static std::int32_t decode_column(std::int32_t stored) { return stored; }
  WINDROW_ON_GPU void skip_columns(int steps) { next_ += steps * stride_; }

 private:
  const std::int32_t* next_;
  int stride_;
};

/// A column for each block, which is read again, from the cache, at each of the block's steps.
class BlockColumns {
 public:
  WINDROW_ON_GPU BlockColumns(const LayoutView& layout, const LaneStart& start) : layout_(&layout) {
    const ColumnLists lists = gpu::load_cached(layout.lists + start.part);
    next_ = layout.columns + lists.first + lists.list_of(start.lane);
    stride_ = lists.count();
    skip_columns(start.position);
  }

  WINDROW_ON_GPU std::int32_t load_column() const { return gpu::load_cached(next_); }
  WINDROW_ON_GPU void advance_column() {
    loading_ = following(loading_);
    next_ += loading_ == 0 ? stride_ : 0;
  }
  WINDROW_ON_GPU std::int32_t decode_column(std::int32_t stored) {
    const std::int32_t column = layout_->column_in_block(stored, decoding_);
    decoding_ = following(decoding_);
    return column;
  }
  WINDROW_ON_GPU void skip_columns(std::uint32_t steps) {
    const std::uint32_t from_start = loading_ + steps;
    const std::uint32_t blocks = from_start / layout_->block_cols;
    next_ += std::int64_t{blocks} * stride_;
    loading_ = decoding_ = static_cast<int>(from_start - blocks * layout_->block_cols);
  }

 private:
  WINDROW_ON_GPU int following(int within) const {
    return within + 1 == layout_->block_cols ? 0 : within + 1;
  }

  const LayoutView* layout_;
  const std::int32_t* next_;
  int stride_;
  // The step within its block of the next column to load, and of the next to decode.
  int loading_ = 0;
  int decoding_ = 0;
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
