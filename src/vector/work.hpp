#pragma once

// An operation is a struct of its arguments, written once for all devices. It is called with a
// range of items, such as the j of Z[j], and a thread's share of a tile, through which it works:
//
//   tile.load(vector)              a pack, indexed by e
//   tile.load_if(wanted, vector)   the same, or zeros
//   tile.make(f)                   a pack of f(e), which may be changed
//   tile.for_each(f)               calls f(e)
//   tile.all(f)                    whether f(e) holds for every e, and on a GPU in nearby threads
//   tile.store(vector, f)          writes f(e)
//
// A thread sees its own stores in later loads, so items that run in order may be chained. A pack is
// valid until a store to its vector.
//
// A map is `operator()(tile, items)`. A reduction is `operator()(tile, items, add)`, which calls
// `add(item, f)` for each item, to have `sum = f(e, sum)` done for each element. It names its type
// `Sum`, which is made of floats or of doubles and has a +, and `none()`, the sum of nothing.
// `finish(item, total)` is called once with the total.
//
// A reduction whose items all read a vector that it first changes does that in `update(tile)`, and
// says that it `updates`. An operation with `is_skipped()` does nothing at all if that is true when
// its turn comes.
//
// Where its packs hold more than 16 bytes for each element, an operation says so in `held_bytes`.
// A map that may go through many vectors at once says that it `takes_many`.
//
// A reduction has one order on every device:
//
// 1. The vector is cut into tiles of `tile_length`.
// 2. In a tile, element i feeds accumulator i mod `accumulators`, in ascending order.
// 3. The upper half of the accumulators is added to the lower half, until one is left.
// 4. The tiles' sums are added pairwise, so any aligned power of two of tiles is a subtree.

#include <cstdint>

#include "core/portable.hpp"

namespace windrow::vector {

inline constexpr int accumulators = 32;
inline constexpr int tile_length = 256;

struct Items {
  int begin;
  int end;
};

template <class Operation>
concept Updates = Operation::updates;
inline constexpr int most_updating_items = 1024;

template <class Operation>
concept MayBeSkipped = requires(const Operation& operation) {
  operation.is_skipped();
};

template <class Operation>
WINDROW_INLINE bool is_skipped([[maybe_unused]] const Operation& operation) {
  if constexpr (MayBeSkipped<Operation>) {
    return operation.is_skipped();
  } else {
    return false;
  }
}

/// What a map or a reduction must know to share out an operation.
struct Work {
  std::int64_t length = 0;
  int items = 1;
  /// So many consecutive items share an input, which is read once if one thread takes them all.
  int together = 1;
  /// How many vectors one item reads or writes.
  int vectors_per_item = 1;
  /// One item writes what another reads or writes, so one thread takes all, in order.
  bool chained = false;
  /// An output is also read, and so is in the cache when it is written.
  bool in_place = false;
};

}  // namespace windrow::vector
