#pragma once

#include "gpu/kernel.hpp"
#include "matrix/layout/diagonals.hpp"
#include "vector/gpu/tile.hpp"
#include "vector/product_dots.hpp"

namespace windrow::sparse {

/// Sums the dots of a tile. All threads of a team must call, and its first one `stores`.
template <class N, class ElementOfY>
WINDROW_ON_GPU void store_dots(const vector::TileDots<N>& dots, int index,
                               const vector::TeamTile& tile, const vector::TeamTile::Pack<N>& other,
                               bool stores, const ElementOfY& y) {
  using Sum = vector::DotAndSquare<N>;
  const Sum total =
      tile.fold(Sum{}, [&](int e, Sum sum) { return sum.with_element(other[e], y(e)); });
  if (stores) dots.sums[index] = total;
}

/// The shared memory of a block that computes one tile of y = A x, and hands it to its first team.
template <class N>
struct SharedTile {
  static_assert(tile_rows == vector::tile_length);

  N y[tile_rows];

  /// All threads must call, once they have stored their rows.
  WINDROW_ON_GPU void take_dots(const vector::TileDots<N>& dots, std::int64_t length) const {
    const bool takes_dots = vector::first_team_in_step() == 0;
    const vector::TeamTile tile(gpu::block_index(), length);
    const auto other = tile.load_if(takes_dots, dots.other);
    gpu::block_barrier(takes_dots);
    if (!takes_dots) return;
    store_dots(dots, gpu::block_index(), tile, other, gpu::thread_index() == 0,
               [&](int e) { return y[e * vector::accumulators + vector::team_lane()]; });
  }
};

}  // namespace windrow::sparse
