// A slice is filled step by step, not lane by lane, so that its lines are written whole and once.

#include "matrix/cpu/slice_values.hpp"

#include <algorithm>

#include "core/arithmetic.hpp"
#include "cpu/streaming.hpp"
#include "cpu/threads.hpp"

namespace windrow::sparse {
namespace {

constexpr int slice_rows = cpu_slice_height;

template <class N>
class SliceFiller {
 public:
  SliceFiller(const Layout& layout, const ValueOrder& order, const N* values, N* slots)
      : layout_(layout.view()),
        block_(order.block),
        block_size_(order.block_size()),
        down_(order.down),
        across_(order.across),
        row_offsets_(layout.row_offsets.reader()),
        block_offsets_(order.offsets),
        values_(values),
        slots_(slots) {}

  void fill(cpu::Range slices) const {
    constexpr std::int64_t uncached_slots = cpu::cached_bytes / sizeof(N);
    const std::int64_t slots = layout_.offsets[slices.end] - layout_.offsets[slices.begin];
    const bool streaming =
        slots > uncached_slots && reinterpret_cast<std::uintptr_t>(slots_) % 16 == 0;
    for (std::int64_t slice = slices.begin; slice < slices.end; ++slice) fill(slice, streaming);
    if (streaming) cpu::finish_streaming();
  }

 private:
  void fill(std::int64_t slice, bool streaming) const {
    const N* rows[slice_rows];
    std::int64_t lengths[slice_rows];
    std::int64_t shortest = widest_possible_slice;
    for (int lane = 0; lane < slice_rows; ++lane) {
      const std::int32_t row = layout_.row_at(slice * slice_rows + lane);
      lengths[lane] = row < 0 ? 0 : row_offsets_[row + 1] - row_offsets_[row];
      rows[lane] = lengths[lane] == 0 ? values_ : first_value(row);
      shortest = smaller(shortest, lengths[lane]);
    }

    N* out = slots_ + layout_.offsets[slice];
    const std::int64_t width = (layout_.offsets[slice + 1] - layout_.offsets[slice]) / slice_rows;
    const N* ahead = ahead_of(slice, width);
    for (std::int64_t step = 0, block = 0, col = 0; step < width; ++step, out += slice_rows) {
      const std::int64_t at = block * block_size_ + col * across_;
      N line[slice_rows];
      if (step < shortest) {
        for (int lane = 0; lane < slice_rows; ++lane) line[lane] = rows[lane][at];
      } else {
        for (int lane = 0; lane < slice_rows; ++lane)
          line[lane] = step < lengths[lane] ? rows[lane][at] : N{};
      }
      if (streaming) {
        cpu::store_streaming(out, line, sizeof(line));
      } else {
        std::copy_n(line, slice_rows, out);
      }
      cpu::prefetch(ahead + step * slice_rows, sizeof(line));
      if (++col < block_.cols) continue;
      col = 0;
      ++block;
    }
  }

  /// Lanes jump about, so values are prefetched in the order of memory, a block row ahead.
  const N* ahead_of(std::int64_t slice, std::int64_t width) const {
    const std::int32_t row = larger(layout_.row_at(slice * slice_rows), 0);
    return values_ + row_offsets_[row] +
           larger(width * larger(block_.rows, slice_rows), std::int64_t{256});
  }

  const N* first_value(std::int32_t row) const {
    return values_ + block_offsets_[row / block_.rows] * block_size_ + row % block_.rows * down_;
  }

  LayoutView layout_;
  BlockSize block_;
  std::int64_t block_size_;
  std::int64_t down_;
  std::int64_t across_;
  Indices row_offsets_;
  Indices block_offsets_;
  const N* values_;
  N* slots_;
};

}  // namespace

template <class N>
void copy_to_slices(const Device& device, const Layout& layout, const ValueOrder& order,
                    const N* values, N* slots) {
  if (layout.slots == 0) return;  // The values may be null.
  const SliceFiller<N> filler(layout, order, values, slots);
  cpu::run_team(cpu::threads_for(device, layout.slots + layout.rows), [&](cpu::Worker worker) {
    filler.fill(worker.share(layout.slice_count(), layout.offsets.data(), slice_rows));
  });
}

#define WINDROW_INSTANTIATE(T)                                                                    \
  template void copy_to_slices(const Device&, const Layout&, const ValueOrder&, const Number<T>*, \
                               Number<T>*);
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::sparse
