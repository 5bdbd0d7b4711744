#pragma once

#include <cstdint>

#include "device/indices.hpp"
#include "views/slices.hpp"

namespace windrow::block {

/// The pattern of a BsrView, as kernels take it.
struct Blocks {
  std::int32_t rows;
  std::int32_t cols;
  std::int32_t block_rows;  ///< How many rows of blocks there are.
  std::int32_t height;
  std::int32_t width;
  bool by_columns;
  std::int64_t count;
  Indices offsets;
  sparse::Columns columns;

  WINDROW_INLINE std::int64_t size() const { return std::int64_t{height} * width; }
  /// From a value to the one below it, and to the one on its right.
  WINDROW_INLINE std::int32_t down() const { return by_columns ? 1 : width; }
  WINDROW_INLINE std::int32_t across() const { return by_columns ? height : 1; }
};

/// The size of the fewest equal parts of `length` that are at most `limit`.
inline int even_part(std::int64_t length, std::int64_t limit) {
  return static_cast<int>(divide_up(length, divide_up(length, limit)));
}

}  // namespace windrow::block
