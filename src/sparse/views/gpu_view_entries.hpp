#pragma once

#include <cstdint>

#include "sparse/gpu_accumulate.hpp"
#include "sparse/views/slices.hpp"

namespace windrow::sparse {

/// One thread's entries in the caller's arrays: every `stride`-th slot from `first`.
template <class N>
class ViewEntries {
 public:
  WINDROW_ON_GPU ViewEntries(const Columns& columns, const N* values, std::int64_t first,
                             std::int64_t stride)
      : column_(columns.words + first * columns.words_each),
        value_(values + first),
        column_stride_(stride * columns.words_each),
        value_stride_(stride),
        base_(columns.base),
        aligned_(gpu::is_aligned(values)) {}

  WINDROW_ON_GPU Entry<N> load() const {
    return {gpu::load_streaming<std::int32_t>(column_), gpu::load_callers<true>(value_, aligned_)};
  }

  WINDROW_ON_GPU void advance() {
    column_ += column_stride_;
    value_ += value_stride_;
  }

  /// The caller's padding may hold any value.
  WINDROW_ON_GPU Entry<N> decode(Entry<N> stored) const {
    const std::int32_t column = stored.column - base_;
    return {column, column < 0 ? N{} : stored.value};
  }

 private:
  const Columns::Word* column_;
  const N* value_;
  std::int64_t column_stride_;
  std::int64_t value_stride_;
  int base_;
  bool aligned_;
};

}  // namespace windrow::sparse
