#pragma once

// Multiplies blocks by x in small portions, or turns, between which the caller prefetches.

#include <cstdint>

#include "core/arithmetic.hpp"
#include "views/bsr/cpu_bands.hpp"

namespace windrow::block {

/// A place among the values.
struct Place {
  std::int64_t block;
  int line = 0;  ///< A row or a column of a large block, whichever it is read by.
};

template <class N>
class BlockSums {
 public:
  BlockSums(cpu::Isa isa, const Blocks& blocks, const N* values, const N* x)
      : blocks_(blocks),
        values_(values),
        x_(x),
        by_columns_(is_read_by_columns(blocks)),
        overhangs_(blocks.cols % blocks.width != 0),
        is_scattered_(is_scattered<N>(blocks)),
        line_length_(by_columns_ ? blocks.height : blocks.width),
        blocks_per_turn_(static_cast<int>(values_per_turn(blocks) / blocks.size())),
        lines_per_turn_(even_part(by_columns_ ? blocks.width : blocks.height,
                                  larger(values_per_turn(blocks) / line_length_, 1))),
        band_rows_(even_part(
            blocks.height,
            smaller(tallest_band<N>(blocks), by_columns_ ? blocks.height : lines_per_turn_))),
        last_band_((blocks.height - 1) / band_rows_ * band_rows_),
        loop_(band_loop<N>(isa, blocks, band_rows_, blocks_per_turn_ > 0)),
        last_loop_(band_loop<N>(isa, blocks, blocks.height - last_band_, blocks_per_turn_ > 0)) {}

  void read_from(const N* x) { x_ = x; }

  /// 0 if a block takes several turns.
  int blocks_per_turn() const { return blocks_per_turn_; }

  const N* values_at(Place place) const {
    return values_ + place.block * blocks_.size() + std::int64_t{place.line} * line_length_;
  }

  /// The first of these blocks whose last columns are beyond the matrix, or `end`.
  std::int64_t first_overhanging(std::int64_t block, std::int64_t end) const {
    if (!overhangs_) return end;
    const std::int32_t last = blocks_.cols / blocks_.width;
    while (block < end && blocks_.columns[block] != last) ++block;
    return block;
  }

  /// Sets the sums of whole block rows, in which no block overhangs.
  void sum_rows(std::int64_t first_block, const int* lengths, int block_rows, N* sums) const {
    sum_bands({first_block, lengths, block_rows, band_rows_, blocks_.width, false,
               values_at({first_block}), x_, sums, is_scattered_});
  }

  /// Adds one turn's values to the sums of a block row, and returns the place after them.
  Place add_some(Place from, std::int64_t end, N* sums) const {
    const std::int64_t stop = smaller(from.block + larger(blocks_per_turn_, 1), end);
    const auto count = static_cast<int>(first_overhanging(from.block, stop) - from.block);
    const Place next_block{from.block + larger(count, 1)};
    Band<N> band{from.block, &count,          1,  band_rows_, blocks_.width,
                 true,       values_at(from), x_, sums,       is_scattered_};
    if (count == 0) {
      add_overhanging(band.values, sums);
    } else if (blocks_per_turn_ > 0) {
      sum_bands(band);
    } else if (by_columns_) {
      band.cols = smaller(lines_per_turn_, blocks_.width - from.line);
      band.x += from.line;
      sum_bands(band);
      if (from.line + band.cols < blocks_.width) return {from.block, from.line + band.cols};
    } else {
      band.sums += from.line;
      (from.line < last_band_ ? loop_ : last_loop_)(blocks_, band);
      if (from.line < last_band_) return {from.block, from.line + band_rows_};
    }
    return next_block;
  }

 private:
  /// Short turns spread the caller's prefetches over the work. Small blocks need none of them.
  static int values_per_turn(const Blocks& blocks) {
    return (is_small<N>(blocks) ? 16 << 10 : 2 << 10) / sizeof(N);
  }

  void sum_bands(Band<N> band) const {
    for (int row = 0; row < last_band_; row += band_rows_) {
      loop_(blocks_, band);
      band.values += std::int64_t{band_rows_} * blocks_.down();
      band.sums += band_rows_;
    }
    band.rows = blocks_.height - last_band_;
    last_loop_(blocks_, band);
  }

  void add_overhanging(const N* values, N* sums) const {
    const int cols = blocks_.cols % blocks_.width;
    const N* x = x_ + (blocks_.cols - cols);
    for (std::int64_t row = 0; row < blocks_.height; ++row) {
      for (std::int64_t col = 0; col < cols; ++col) {
        sums[row] = fused(values[row * blocks_.down() + col * blocks_.across()], x[col], sums[row]);
      }
    }
  }

  const Blocks& blocks_;
  const N* values_;
  const N* x_;
  bool by_columns_;
  bool overhangs_;
  bool is_scattered_;
  int line_length_;
  int blocks_per_turn_;
  int lines_per_turn_;
  int band_rows_;
  int last_band_;  ///< Its first row.
  BandLoop<N> loop_;
  BandLoop<N> last_loop_;
};

}  // namespace windrow::block
