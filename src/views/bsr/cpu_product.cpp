// Threads share spans of blocks, which do not depend on how many threads there are. A block row
// that crosses spans is summed in parts, which are added afterwards.

#include <algorithm>
#include <utility>

#include "cpu/array_prefetcher.hpp"
#include "cpu/compiled_for.hpp"
#include "cpu/streaming.hpp"
#include "cpu/threads.hpp"
#include "views/bsr/cpu_block_sums.hpp"
#include "views/bsr/product.hpp"

namespace windrow::block {
namespace {

template <class N>
class BsrProduct {
 public:
  BsrProduct(const Device& device, const Blocks& blocks, const N* values, const Several<N>& product)
      : blocks_(blocks),
        block_sums_(cpu::isa_of(device), blocks, values, product.X.first),
        x_(product.X.first),
        epilogue_(product.operands.epilogue.known),
        rows_per_turn_(sums_per_turn / blocks.height),
        span_(larger<std::int64_t>(span_values / blocks.size(), 1)),
        // A line apart, since threads write them at every row.
        slot_(blocks.height + cpu::cache_line / sizeof(N)),
        slots_(state_of(device).scratch<N>(2 * spans() * slot_ * product.count)) {}

  std::int64_t spans() const { return divide_up(blocks_.count, span_); }

  /// The same product for another column.
  BsrProduct of_column(const Several<N>& product, int column) const {
    BsrProduct other = *this;
    other.x_ += column * product.X.across;
    other.block_sums_.read_from(other.x_);
    other.epilogue_.y += column * product.Z.across;
    other.epilogue_.z += column * product.Z.across;
    other.slots_ += 2 * spans() * slot_ * column;
    return other;
  }

  void multiply(cpu::Range spans) const {
    std::int64_t row = first_row(spans.begin);
    for (std::int64_t span = spans.begin; span < spans.end; ++span) {
      Walk walk = start(span, row);
      while (walk.place.block < walk.row_end || walk.rows.begin < walk.rows.end) take_turn(walk);
      row = walk.rows.end;
    }
  }

  /// Once all spans are done, completes this one's last row if it runs on.
  void finish(std::int64_t span) const {
    const std::int64_t row = first_row(span + 1) - 1;
    const std::int64_t row_end = blocks_.offsets[row + 1];
    if (blocks_.offsets[row] < span * span_ || row_end <= (span + 1) * span_) return;
    N* const sums = own(span);
    for (std::int64_t later = span + 1; later * span_ < row_end; ++later) {
      for (int i = 0; i < blocks_.height; ++i) sums[i] = sums[i] + continued(later)[i];
    }
    store({row, row + 1}, sums);
  }

 private:
  static constexpr std::int64_t span_values = 32 << 10;
  static constexpr int sums_per_turn = 256;

  /// A span takes the rest of a row that began before it, and then the rows that begin in it.
  struct Walk {
    std::int64_t span;
    std::int64_t span_end;
    cpu::Range rows;  ///< Those that are not yet begun.
    Place place;
    std::int64_t row_end;  ///< Or the span's, if that comes first. Between rows, `place` is here.
    N* sums;
  };

  /// The first that begins in the span or after it.
  std::int64_t first_row(std::int64_t span) const {
    if (span == spans()) return blocks_.block_rows;
    return partition_point(blocks_.block_rows,
                           [&](std::int32_t row) { return blocks_.offsets[row] < span * span_; });
  }

  N* continued(std::int64_t span) const { return slots_ + 2 * span * slot_; }
  N* own(std::int64_t span) const { return continued(span) + slot_; }

  Walk start(std::int64_t span, std::int64_t row) const {
    const std::int64_t begin = span * span_;
    const std::int64_t end = smaller(begin + span_, blocks_.count);
    std::fill_n(continued(span), blocks_.height, N{});
    return {.span = span,
            .span_end = end,
            .rows = {row, first_row(span + 1)},
            .place = {begin},
            .row_end = smaller(blocks_.offsets[row], end),
            .sums = continued(span)};
  }

  void take_turn(Walk& walk) const {
    const N* const first = block_sums_.values_at(walk.place);
    if (walk.place.block < walk.row_end) {
      continue_row(walk);
    } else if (!multiply_short_rows(walk)) {
      begin_row(walk);
      continue_row(walk);
    }
    if (!is_small<N>(blocks_) && outgrows_caches<N>(blocks_)) prefetch_after_turn(walk, first);
  }

  /// Takes as many whole rows as fit in a turn, and returns whether there were any.
  bool multiply_short_rows(Walk& walk) const {
    const std::int64_t first = walk.place.block;
    const std::int64_t limit = smaller(first + block_sums_.blocks_per_turn(), walk.span_end);
    const std::int64_t most_rows = smaller(rows_per_turn_, walk.rows.end - walk.rows.begin);
    int lengths[sums_per_turn];
    int count = 0;
    std::int64_t block = first;
    for (; count < most_rows; ++count) {
      const std::int64_t end = blocks_.offsets[walk.rows.begin + count + 1];
      if (end > limit || block_sums_.first_overhanging(block, end) < end) break;
      lengths[count] = static_cast<int>(end - std::exchange(block, end));
    }
    if (count == 0) return false;

    N sums[sums_per_turn];
    block_sums_.sum_rows(first, lengths, count, sums);
    store({walk.rows.begin, walk.rows.begin + count}, sums);
    walk.rows.begin += count;
    walk.place.block = walk.row_end = block;
    return true;
  }

  void begin_row(Walk& walk) const {
    walk.row_end = smaller(blocks_.offsets[++walk.rows.begin], walk.span_end);
    walk.sums = own(walk.span);
    std::fill_n(walk.sums, blocks_.height, N{});
  }

  void continue_row(Walk& walk) const {
    if (walk.place.block < walk.row_end) {
      walk.place = block_sums_.add_some(walk.place, walk.row_end, walk.sums);
    }
    if (walk.sums == own(walk.span) && walk.place.block == blocks_.offsets[walk.rows.begin]) {
      store({walk.rows.begin - 1, walk.rows.begin}, walk.sums);
    }
  }

  WINDROW_INLINE static void prefetch_part(const N* vector, std::int64_t part, int size) {
    constexpr std::size_t most_bytes = 1024;
    cpu::prefetch(vector + part * size, smaller(size * sizeof(N), most_bytes));
  }

  WINDROW_INLINE void prefetch_after_turn(const Walk& walk, const N* first) const {
    prefetcher_.follow(first, (block_sums_.values_at(walk.place) - first) * sizeof(N));
    if (walk.place.block < walk.row_end || walk.place.block == 0) return;
    prefetch_part(epilogue_.z, walk.rows.begin + 1, blocks_.height);
    // In a banded matrix, the last column is where x is first read.
    prefetch_part(x_, std::int64_t{blocks_.columns[walk.place.block - 1]} + 2, blocks_.width);
  }

  void store(cpu::Range block_rows, const N* sums) const {
    const Epilogue<N> epilogue = epilogue_;  // The stores cannot alias a local copy.
    const std::int64_t first = block_rows.begin * blocks_.height;
    const std::int64_t end = smaller<std::int64_t>(block_rows.end * blocks_.height, blocks_.rows);
    for (std::int64_t row = first; row < end; ++row) epilogue.store(row, sums[row - first]);
  }

  const Blocks& blocks_;
  BlockSums<N> block_sums_;
  const N* x_;
  Epilogue<N> epilogue_;
  std::int64_t rows_per_turn_;
  std::int64_t span_;
  std::int64_t slot_;
  N* slots_;
  cpu::ArrayPrefetcher prefetcher_;
};

}  // namespace

/// All columns take a span in turn, while it is in the cache.
template <class N>
void multiply_several(const OnCpu& exec, const Blocks& blocks, const N* values,
                      const Several<N>& product) {
  const Device& device = exec.device();
  const BsrProduct<N> first(device, blocks, values, product);
  const auto threads = static_cast<int>(smaller<std::int64_t>(
      cpu::threads_for(device, blocks.count * blocks.size() * product.count), first.spans()));
  const cpu::Isa isa = cpu::isa_of(device);
  cpu::run_team(threads, [&](cpu::Worker worker) {
    const cpu::Range spans = worker.share(first.spans());
    const std::int64_t step = product.count > 1 ? 1 : spans.end - spans.begin;
    cpu::run_compiled_for(isa, [&] {
      for (std::int64_t span = spans.begin; span < spans.end; span += step) {
        for (int column = 0; column < product.count; ++column)
          first.of_column(product, column).multiply({span, span + step});
      }
    });
  });
  cpu::run_team(threads, [&](cpu::Worker worker) {
    const auto [begin, end] = worker.share(first.spans());
    for (int column = 0; column < product.count; ++column) {
      const BsrProduct<N> own = first.of_column(product, column);
      for (std::int64_t span = begin; span < end; ++span) own.finish(span);
    }
  });
}

template <class N>
void multiply(const OnCpu& exec, const Blocks& blocks, const N* values,
              const Operands<N>& operands) {
  multiply_several<N>(exec, blocks, values,
                      {1, {operands.x, 1, 0}, operands, {operands.epilogue.known.z, 1, 0}});
}

#define WINDROW_INSTANTIATE(T)                                                  \
  template void multiply(const OnCpu&, const Blocks&, const Number<T>*,         \
                         const Operands<Number<T>>&);                           \
  template void multiply_several(const OnCpu&, const Blocks&, const Number<T>*, \
                                 const Several<Number<T>>&);
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::block
