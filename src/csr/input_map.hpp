#pragma once

#include <cstdint>

#include "device/indices.hpp"
#include "windrow/block_view.hpp"

namespace windrow::sparse {

/// Where each entry's value is among the values as first given. Sorted input needs neither array.
struct InputMap {
  std::int64_t given = 0;  ///< How many values an update takes.
  IndexArray source;       ///< Their positions, sorted by row and column.
  IndexArray first;  ///< With repeats: entry e sums source[first[e]] to source[first[e + 1] - 1].

  /// For values given as BSR, whose `source` and `first` count blocks: the offsets of the sorted
  /// blocks.
  IndexArray block_offsets;
  StorageOrder order = StorageOrder::by_rows;

  std::int64_t bytes() const { return source.bytes() + first.bytes() + block_offsets.bytes(); }
};

}  // namespace windrow::sparse
