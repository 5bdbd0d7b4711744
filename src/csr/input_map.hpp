#pragma once

#include <cstdint>

#include "device/indices.hpp"
#include "windrow/block_view.hpp"

namespace windrow::sparse {

/// Names the given entry whose value an entry takes, and what a Hermitian matrix does to that.
struct MirroredPlace {
  enum Side { given, mirrored, diagonal };

  std::int64_t word;

  WINDROW_INLINE static MirroredPlace at(std::int64_t place, Side side) {
    return {4 * place + side};
  }
  WINDROW_INLINE std::int64_t place() const { return word / 4; }
  WINDROW_INLINE Side side() const { return static_cast<Side>(word % 4); }
};

/// Where each entry's value is among the values as first given. Sorted input needs neither array.
struct InputMap {
  std::int64_t given = 0;  ///< How many values an update takes.
  IndexArray source;       ///< Their positions, sorted by row and column.
  IndexArray first;  ///< With repeats: entry e sums source[first[e]] to source[first[e + 1] - 1].

  /// For values given as BSR, whose `source` and `first` count blocks: the offsets of the sorted
  /// blocks.
  IndexArray block_offsets;
  StorageOrder order = StorageOrder::by_rows;

  /// For a declared symmetry: a MirroredPlace for each entry of the whole matrix.
  IndexArray mirrored;
  bool has_both_triangles = false;

  std::int64_t bytes() const {
    return source.bytes() + first.bytes() + block_offsets.bytes() + mirrored.bytes();
  }
};

}  // namespace windrow::sparse
