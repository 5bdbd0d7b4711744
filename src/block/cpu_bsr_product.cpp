// Threads share spans of blocks, which do not depend on how many threads there are. A block row
// that crosses spans is summed in parts, which are added afterwards.

#include <algorithm>

#include "block/cpu_tiles.hpp"
#include "block/product.hpp"
#include "cpu/threads.hpp"

namespace windrow::block {
namespace {

/// Adds blocks [begin, end) of a block row, times x, to the sums of its rows.
template <class N>
class RowSums {
  static constexpr int side = largest_tile<N>;

 public:
  RowSums(cpu::Isa isa, const Blocks& blocks, const N* values, const N* x)
      : isa_(isa), blocks_(blocks), values_(values), x_(x) {
    constexpr std::int64_t run_bytes = 8 << 10;
    const auto block_bytes = static_cast<std::int64_t>(blocks.size() * sizeof(N));
    run_ = static_cast<int>(larger<std::int64_t>(run_bytes / block_bytes, 1));
    for (const int low : {0, 1}) {
      for (const int narrow : {0, 1}) {
        const int rows = low != 0 ? blocks.height % side : side;
        const int cols = narrow != 0 ? blocks.width % side : side;
        if (rows * cols > 0) loops_[low][narrow] = tile_loop<N>(rows, cols, blocks.by_columns);
      }
    }
  }

  void add(std::int64_t begin, std::int64_t end, N* sums) const {
    const std::int32_t last = blocks_.cols / blocks_.width;
    const bool overhangs = blocks_.cols % blocks_.width != 0;
    while (begin < end) {
      std::int64_t stop = smaller(begin + run_, end);
      for (std::int64_t b = begin; overhangs && b < stop; ++b) {
        if (blocks_.columns[b] == last) stop = b;
      }
      if (stop == begin) {
        add_overhanging(begin++, sums);
      } else {
        add_run(begin, static_cast<int>(stop - begin), sums);
        begin = stop;
      }
    }
  }

 private:
  void add_run(std::int64_t first, int count, N* sums) const {
    constexpr std::int64_t nearest_prefetch = 4096 / sizeof(N);
    const bool one_pass = blocks_.height <= side && blocks_.width <= side;
    const N* values = values_ + first * blocks_.size();
    const N* ahead = values + larger(one_pass ? 0 : count * blocks_.size(), nearest_prefetch);
    const int tiles = blocks_.width / side;
    const std::int64_t rest = tiles * side;
    for (std::int64_t row = 0; row < blocks_.height; row += side) {
      const auto& loops = loops_[row + side > blocks_.height ? 1 : 0];
      const N* band = values + row * blocks_.down();
      if (tiles > 0) loops[0](isa_, {blocks_, first, count, tiles, band, x_, sums + row, ahead});
      if (rest == blocks_.width) continue;
      loops[1](isa_, {blocks_, first, count, 1, band + rest * blocks_.across(), x_ + rest,
                      sums + row, ahead});
    }
  }

  /// A block whose last columns are beyond the matrix.
  void add_overhanging(std::int64_t block, N* sums) const {
    const int cols = blocks_.cols % blocks_.width;
    const N* values = values_ + block * blocks_.size();
    const N* x = x_ + (blocks_.cols - cols);
    for (std::int64_t row = 0; row < blocks_.height; ++row) {
      for (std::int64_t col = 0; col < cols; ++col) {
        sums[row] = fused(values[row * blocks_.down() + col * blocks_.across()], x[col], sums[row]);
      }
    }
  }

  cpu::Isa isa_;
  const Blocks& blocks_;
  const N* values_;
  const N* x_;
  int run_;
  TileLoop<N> loops_[2][2]{};  ///< By whether a tile is at the bottom, and at the right.
};

template <class N>
class BsrProduct {
 public:
  BsrProduct(const Device& device, const Blocks& blocks, const N* values,
             const Operands<N>& operands)
      : blocks_(blocks),
        row_sums_(cpu::isa_of(device), blocks, values, operands.x),
        epilogue_(operands.epilogue.known),
        span_(larger<std::int64_t>(span_values / blocks.size(), 1)),
        // A line apart, since threads write them at every row.
        slot_(blocks.height + cpu::cache_line / sizeof(N)),
        slots_(device.state().scratch<N>(2 * spans() * slot_)) {}

  std::int64_t spans() const { return divide_up(blocks_.count, span_); }

  /// Takes the rows that begin in the span, and the rest of one that began before it.
  void multiply(std::int64_t span) const {
    const std::int64_t begin = span * span_;
    const std::int64_t end = smaller(begin + span_, blocks_.count);
    const cpu::Range rows = rows_of(span);
    std::int64_t next = blocks_.offsets[rows.begin];
    sum(begin, smaller(next, end), continued(span));
    for (std::int64_t row = rows.begin; row < rows.end; ++row) {
      const std::int64_t first = std::exchange(next, blocks_.offsets[row + 1]);
      sum(first, smaller(next, end), own(span));
      if (next <= end) store(row, own(span));
    }
  }

  /// Once all spans are done, completes this one's last row if it runs on.
  void finish(std::int64_t span) const {
    const cpu::Range rows = rows_of(span);
    const std::int64_t row_end = blocks_.offsets[rows.end];
    if (rows.begin == rows.end || row_end <= (span + 1) * span_) return;
    N* const sums = own(span);
    for (std::int64_t later = span + 1; later * span_ < row_end; ++later) {
      for (int i = 0; i < blocks_.height; ++i) sums[i] = sums[i] + continued(later)[i];
    }
    store(rows.end - 1, sums);
  }

 private:
  static constexpr std::int64_t span_values = 32 << 10;

  cpu::Range rows_of(std::int64_t span) const {
    const auto first_row = [&](std::int64_t of) -> std::int64_t {
      if (of == spans()) return blocks_.block_rows;
      return partition_point(blocks_.block_rows,
                             [&](std::int32_t row) { return blocks_.offsets[row] < of * span_; });
    };
    return {first_row(span), first_row(span + 1)};
  }

  N* continued(std::int64_t span) const { return slots_ + 2 * span * slot_; }
  N* own(std::int64_t span) const { return continued(span) + slot_; }

  void sum(std::int64_t begin, std::int64_t end, N* sums) const {
    std::fill_n(sums, blocks_.height, N{});
    row_sums_.add(begin, end, sums);
  }

  void store(std::int64_t block_row, const N* sums) const {
    const std::int64_t first = block_row * blocks_.height;
    const std::int64_t count = smaller<std::int64_t>(blocks_.height, blocks_.rows - first);
    for (std::int64_t i = 0; i < count; ++i) epilogue_.store(first + i, sums[i]);
  }

  const Blocks& blocks_;
  RowSums<N> row_sums_;
  Epilogue<N> epilogue_;
  std::int64_t span_;
  std::int64_t slot_;
  N* slots_;
};

}  // namespace

template <class N>
void ProductOnCpu::multiply(const Device& device, const Blocks& blocks, const N* values,
                            const Operands<N>& operands) {
  const BsrProduct<N> product(device, blocks, values, operands);
  const int threads = cpu::threads_for(device, blocks.count * blocks.size());
  const cpu::Isa isa = cpu::isa_of(device);
  cpu::run_team(static_cast<int>(smaller<std::int64_t>(threads, product.spans())),
                [&](cpu::Worker worker) {
                  const cpu::Range spans = worker.share(product.spans());
                  cpu::run_compiled_for(isa, [&] {
                    for (std::int64_t span = spans.begin; span < spans.end; ++span)
                      product.multiply(span);
                  });
                  worker.barrier();
                  for (std::int64_t span = spans.begin; span < spans.end; ++span)
                    product.finish(span);
                });
}

#define WINDROW_INSTANTIATE(T)                                                         \
  template void ProductOnCpu::multiply(const Device&, const Blocks&, const Number<T>*, \
                                       const Operands<Number<T>>&);
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::block
