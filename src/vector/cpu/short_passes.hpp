#pragma once

// The passes of vector/cpu/passes.hpp, with the same bits, for one item on vectors so short that
// any preparation would cost more than their arithmetic. They use the caller's instruction set.

#include <cstdint>

#include "core/pairwise.hpp"
#include "vector/cpu/accumulators.hpp"

namespace windrow::vector {

inline constexpr int most_short_tiles = 4;
inline constexpr int longest_short = most_short_tiles * tile_length;
inline constexpr int short_step = 8;

template <class Operation>
WINDROW_FLATTENED inline void map_short(std::int64_t length, const Operation& operation) {
  for_each_step<short_step>(0, length, {},
                            [&](const auto& tile, std::int64_t /*at*/) WINDROW_FLATTENED {
                              operation(tile, Items{0, 1});
                            });
}

/// With so few elements, each has an accumulator to itself, and the others would add nothing.
template <class Operation>
WINDROW_FLATTENED inline auto sum_few(std::int64_t length, const Operation& operation) {
  const auto term = [&](int i) WINDROW_FLATTENED {
    typename Operation::Sum sum = operation.none();
    if (i < length) {
      operation(CpuTile<1>(i), Items{0, 1},
                [&](int /*item*/, const auto& step) WINDROW_FLATTENED { sum = step(0, sum); });
    }
    return sum;
  };
  if (length <= 4) return (term(0) + term(2)) + (term(1) + term(3));
  return ((term(0) + term(4)) + (term(2) + term(6))) + ((term(1) + term(5)) + (term(3) + term(7)));
}

template <class Operation>
WINDROW_FLATTENED inline void reduce_short(std::int64_t length, const Operation& operation) {
  using Sum = typename Operation::Sum;
  if (length <= 8) return operation.finish(0, sum_few(length, operation));
  Sum of_tile[most_short_tiles];
  int tiles = 0;
  for (std::int64_t first = 0; first < length; first += tile_length) {
    Accumulators<Sum> running;
    running.clear(operation.none());
    for_each_step<short_step>(first, smaller(first + tile_length, length), {},
                              [&](const auto& tile, std::int64_t at) WINDROW_FLATTENED {
                                operation(tile, Items{0, 1},
                                          [&](int /*item*/, const auto& step)
                                              WINDROW_FLATTENED { running.add(tile, at, step); });
                              });
    of_tile[tiles++] = running.total();
  }
  operation.finish(0, add_pairwise(of_tile, tiles));
}

}  // namespace windrow::vector
