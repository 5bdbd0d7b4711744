#pragma once

#include <cstdint>

#include "views/gpu_accumulate.hpp"
#include "views/slices.hpp"

namespace windrow::sparse {

/// One thread's entries in the caller's arrays: every `stride`-th slot from `first`. `streaming` is
/// for lanes that together read whole sectors; otherwise the cache must keep the rest for later
/// steps.
template <class N, bool streaming>
class ViewCursor {
 public:
  static constexpr std::int32_t no_column = -1;

  WINDROW_ON_GPU ViewCursor(const Columns& columns, const N* values, std::int64_t first,
                            unsigned stride)
      : column_(columns.words + first * columns.words_each),
        value_(values + first),
        column_stride_(stride * columns.words_each),
        value_stride_(stride),
        base_(columns.base),
        aligned_(gpu::is_aligned(values)) {}

  WINDROW_ON_GPU std::int32_t load_column() const {
    return gpu::load_callers<true, streaming, std::int32_t>(column_);
  }
  WINDROW_ON_GPU void advance_column() { column_ += column_stride_; }
  WINDROW_ON_GPU Column<std::int32_t> decode_column(std::int32_t stored) const {
    return {stored - base_, stored >= base_};
  }

  template <bool aligned>
  WINDROW_ON_GPU N load_value() const {
    return gpu::load_callers<aligned, streaming>(value_);
  }
  WINDROW_ON_GPU void advance_value() { value_ += value_stride_; }
  WINDROW_ON_GPU static N decode_value(N stored) { return stored; }
  WINDROW_ON_GPU bool values_are_aligned() const { return aligned_; }

 private:
  const Columns::Word* column_;
  const N* value_;
  unsigned column_stride_;
  unsigned value_stride_;
  int base_;
  bool aligned_;
};

}  // namespace windrow::sparse
