#pragma once

// The inner loops of a BsrView on the CPU. A block is cut into bands: as many of its rows as there
// are registers to sum them in.

#include <cstddef>
#include <cstdint>

#include "cpu/isa.hpp"
#include "views/bsr/blocks.hpp"

namespace windrow::block {

/// The same band of blocks that follow one another, in one block row or several.
template <class N>
struct Band {
  std::int64_t first_block;
  const int* lengths;  ///< How many blocks each block row has here.
  int block_rows;
  int rows;
  int cols;         ///< Fewer than a block's only if it is read by columns.
  bool continues;   ///< Whether to add to `sums`, and not replace them.
  const N* values;  ///< The band's first, in the first block.
  const N* x;       ///< Moved on by the band's first column.
  N* sums;          ///< Of its rows. Those of the next block row are a block's height further.
  bool prefetches_x;
};

template <class N>
using BandLoop = void (*)(const Blocks&, const Band<N>&);

/// Vectors are no wider on any instruction set, so all give the same bits.
template <class N>
inline constexpr int widest_vector = 32 / sizeof(N);

/// What 16 registers have room for.
inline constexpr int most_rows_by_rows = 8;
inline constexpr int most_vectors_by_columns = 10;

/// The loops prefetch small blocks as they go. In a larger one they jump about, and leave it to
/// their caller.
inline constexpr std::size_t small_block_bytes = 256;

template <class N>
bool is_small(const Blocks& blocks) {
  return blocks.size() <= static_cast<std::int64_t>(small_block_bytes / sizeof(N));
}

/// Prefetching slows a matrix that is in the caches by a fifth to a half.
template <class N>
bool outgrows_caches(const Blocks& blocks) {
  return blocks.count * blocks.size() > static_cast<std::int64_t>((8 << 20) / sizeof(N));
}

inline constexpr int blocks_ahead_in_x = 32;

/// Whether some of the small blocks of a large matrix read x far from the block before them.
template <class N>
bool is_scattered(const Blocks& blocks) {
  constexpr int samples = 256;
  constexpr std::int64_t far = (4 << 20) / sizeof(N);
  if (!is_small<N>(blocks) || !outgrows_caches<N>(blocks)) return false;
  int jumps = 0;
  for (int i = 0; i < samples; ++i) {
    const std::int64_t block = (blocks.count - 1) / samples * i;
    const std::int64_t jump = std::int64_t{blocks.columns[block + 1]} - blocks.columns[block];
    jumps += larger(jump, -jump) * blocks.width > far ? 1 : 0;
  }
  return jumps > samples / 64;
}

/// A block of one row or one column is stored in both orders, and is read along its length.
inline bool is_read_by_columns(const Blocks& blocks) {
  return blocks.width == 1 || (blocks.by_columns && blocks.height > 1);
}

template <class N>
int tallest_band(const Blocks& blocks) {
  return is_read_by_columns(blocks) ? most_vectors_by_columns * widest_vector<N>
                                    : most_rows_by_rows;
}

/// The loop for bands of `rows` rows. If `whole_width`, it always takes all of a block's columns.
template <class N>
BandLoop<N> band_loop(cpu::Isa isa, const Blocks& blocks, int rows, bool whole_width);

}  // namespace windrow::block
