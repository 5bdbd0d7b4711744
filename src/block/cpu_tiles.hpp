#pragma once

// The inner loop of a BsrView on the CPU. A block of any shape is cut into tiles small enough for
// registers, and one pass takes the same tiles from a run of blocks that fits in the nearest cache.

#include <array>
#include <cstdint>
#include <utility>

#include "block/blocks.hpp"
#include "core/arithmetic.hpp"
#include "cpu/compiled_for.hpp"
#include "cpu/streaming.hpp"

namespace windrow::block {

template <class N>
inline constexpr int largest_tile = is_complex<N> ? 2 : 4;

/// Tiles side by side, in each of `count` blocks.
template <class N>
struct Pass {
  const Blocks& blocks;
  std::int64_t first_block;
  int count;
  int tiles;
  const N* values;  ///< Of the first tile.
  const N* x;       ///< Moved on by that tile's first column.
  N* sums;          ///< Of its rows, to be added to.
  const N*& ahead;  ///< Passes jump about, so they prefetch in the order of memory.
};

/// Each value of a tile has a sum of its own, so no addition waits for another.
template <class N, int rows, int cols, bool by_columns>
WINDROW_INLINE void sum_tiles(const Pass<N>& pass) {
  constexpr int lines = by_columns ? cols : rows;  // NOLINT(bugprone-branch-clone): if square.
  constexpr int line = rows * cols / lines;
  const Blocks& blocks = pass.blocks;
  const std::int64_t line_stride = by_columns ? blocks.height : blocks.width;
  const N* ahead = pass.ahead;
  N sums[lines][line]{};

  const auto add_tile = [&](const N* values, const N* x) {
    for (std::size_t at = 0; at < sizeof(sums); at += cpu::cache_line) {
      __builtin_prefetch(reinterpret_cast<const char*>(ahead) + at);
    }
    ahead += rows * cols;
    for (int l = 0; l < lines; ++l) {
      for (int i = 0; i < line; ++i) {
        sums[l][i] = fused(values[l * line_stride + i], x[by_columns ? l : i], sums[l][i]);
      }
    }
  };
  const N* values = pass.values;
  for (int b = 0; b < pass.count; ++b, values += blocks.size()) {
    const N* x = pass.x + std::int64_t{blocks.columns[pass.first_block + b]} * blocks.width;
    add_tile(values, x);
    if constexpr (cols == largest_tile<N>) {
      for (int t = 1; t < pass.tiles; ++t) {
        add_tile(values + t * cols * (by_columns ? line_stride : 1), x + t * cols);
      }
    }
  }

  pass.ahead = ahead;
  for (int l = 0; l < lines; ++l) {
    for (int i = 0; i < line; ++i) {
      N& sum = pass.sums[by_columns ? i : l];
      sum = sum + sums[l][i];
    }
  }
}

template <class N>
using TileLoop = void (*)(cpu::Isa, const Pass<N>&);

template <class N, int rows, int cols, bool by_columns>
void run_tile_loop(cpu::Isa isa, const Pass<N>& pass) {
  cpu::run_compiled_for(isa, [&] { sum_tiles<N, rows, cols, by_columns>(pass); });
}

template <class N, bool by_columns, int... index>
TileLoop<N> tile_loop_among(int which, std::integer_sequence<int, index...> /*all*/) {
  constexpr int side = largest_tile<N>;
  static constexpr std::array loops{
      run_tile_loop<N, index / side + 1, index % side + 1, by_columns>...};
  return loops[which];
}

template <class N>
TileLoop<N> tile_loop(int rows, int cols, bool by_columns) {
  constexpr int side = largest_tile<N>;
  constexpr std::make_integer_sequence<int, side * side> all;
  const int which = (rows - 1) * side + cols - 1;
  return by_columns ? tile_loop_among<N, true>(which, all) : tile_loop_among<N, false>(which, all);
}

}  // namespace windrow::block
