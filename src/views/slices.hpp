#pragma once

#include <bit>
#include <cstdint>

#include "core/arithmetic.hpp"
#include "device/indices.hpp"

namespace windrow::sparse {

/// So that a step, plus a stride, fits in 32 bits.
inline constexpr std::int64_t widest_view_slice = (std::int64_t{1} << 31) - 65536;

/// So that a stride of slots does.
inline constexpr int highest_slice = 1 << 30;

/// The caller's columns. They are below 2^31, so of a 64-bit one only the low half is read, and one
/// kernel serves both widths.
struct Columns {
  static_assert(std::endian::native == std::endian::little);
  using Word = std::int32_t __attribute__((may_alias));

  const Word* words;
  int words_each;
  int base;

  Columns(IndexView view, int index_base)
      : words(static_cast<const Word*>(view.data())),
        words_each(view.index_bytes() / 4),
        base(index_base) {}

  /// Counted from 0; negative for padding.
  WINDROW_INLINE std::int32_t operator[](std::int64_t slot) const {
    return words[slot * words_each] - base;
  }
};

/// The pattern of a SellView. That of a CsrView is the same with slices one row high.
struct Slices {
  std::int32_t rows;
  std::int32_t height;
  std::int32_t count;
  std::int64_t slots;
  Indices offsets;
  Columns columns;
  Indices row_lengths;  ///< May be null.

  /// The rows of a slice that exist: the last one may be short.
  WINDROW_INLINE int rows_in(std::int64_t slice) const {
    return static_cast<int>(smaller<std::int64_t>(height, rows - slice * height));
  }

  /// The steps of a row, in a slice of `width`, that may hold an entry.
  WINDROW_INLINE int length_of(std::int64_t row, int width) const {
    return row_lengths ? static_cast<int>(smaller<std::int64_t>(row_lengths[row], width)) : width;
  }

  WINDROW_INLINE std::int32_t slice_holding(std::int64_t slot) const {
    return partition_point(count, [&](std::int32_t slice) { return offsets[slice + 1] <= slot; });
  }

  /// Whether a slot of a slice is in a row that exists, and within that row's length.
  WINDROW_INLINE bool is_read(std::int32_t slice, std::int64_t slot) const {
    const std::int64_t place = slot - offsets[slice];
    const std::int64_t row = std::int64_t{slice} * height + place % height;
    return row < rows && (!row_lengths || place / height < row_lengths[row]);
  }

  WINDROW_INLINE bool is_entry(std::int32_t slice, std::int64_t slot) const {
    return is_read(slice, slot) && columns[slot] >= 0;
  }
};

}  // namespace windrow::sparse
