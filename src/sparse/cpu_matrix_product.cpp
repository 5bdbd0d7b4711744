#include "cpu/lanes.hpp"
#include "cpu/streaming.hpp"
#include "cpu/targets.hpp"
#include "cpu/threads.hpp"
#include "sparse/backend.hpp"
#include "sparse/cpu_block_columns.hpp"

#if WINDROW_HIGHWAY
#define HWY_TARGET_INCLUDE "sparse/cpu_matrix_product.cpp"
#include <hwy/foreach_target.h>
#endif

#include "cpu/lane_sums-inl.hpp"
#include "sparse/cpu_shared_lists-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace windrow::sparse::HWY_NAMESPACE {

namespace simd = cpu::HWY_NAMESPACE;

constexpr int height = cpu_slice_height;

/// What a loop over steps must expect.
enum class Columns { often_consecutive, any, padded };

WINDROW_INLINE bool has_padding(const std::int32_t* columns) {
  std::uint64_t pairs[height / 2];
  __builtin_memcpy(pairs, columns, sizeof(pairs));
  return ((pairs[0] | pairs[1] | pairs[2] | pairs[3]) & 0x8000'0000'8000'0000) != 0;
}

/// For a scattered matrix x is prefetched, so that its misses overlap instead of following each
/// other.
enum class Pattern { plain, scattered, blocks };

template <class N, Pattern pattern>
class MatrixProduct {
  static constexpr bool prefetch_x = pattern == Pattern::scattered;
  using Sums = simd::LaneSums<N, height>;

  // In slots. The hardware's own prefetching leaves a core well short of its bandwidth.
  static constexpr int matrix_distance = 256;
  static constexpr int x_distance = 128;
  static constexpr int vector_distance = 64;  // In elements of x and y.

  /// After so much of the matrix has passed through a core's caches, y has left them anyway.
  static constexpr std::int64_t uncached_slots = (32 << 20) / (4 + sizeof(N));

 public:
  MatrixProduct(const Layout& layout, const N* values, const Operands<N>& operands)
      : layout_(layout.view()),
        slots_(layout.slots),
        lanes_share_lists_(layout.block.rows > 1),
        values_(values),
        x_(operands.x),
        epilogue_(operands.epilogue.known),
        conjugate_(operands.conjugate) {}

  void multiply_slices(cpu::Range slices) const {
    // The stores to y cannot alias a local copy, so its fields stay in registers.
    const MatrixProduct self = *this;
    const std::int64_t* offsets = layout_.offsets;
    const bool streaming = offsets[slices.end] - offsets[slices.begin] > uncached_slots &&
                           layout_.order == nullptr && !epilogue_.needs_y() &&
                           reinterpret_cast<std::uintptr_t>(epilogue_.z) % 16 == 0;
    if constexpr (pattern == Pattern::blocks) {
      self.multiply_halves(slices, streaming);
    } else {
      for (std::int64_t slice = slices.begin; slice < slices.end; ++slice) {
        self.multiply_slice(slice, streaming);
      }
    }
    if (streaming) cpu::finish_streaming();
  }

  void multiply_pieces(cpu::Range pieces, N* piece_sums) const {
    const std::int64_t* offsets = layout_.piece_offsets();
    for (std::int64_t piece = pieces.begin; piece < pieces.end; ++piece) {
      const int runs = static_cast<int>(offsets[piece + 1] - offsets[piece]) / run_length;
      // Lanes past the last run read on into the next step, and their sums are dropped.
      Sums lanes(conjugate_);
      if (epilogue_.needs_sums()) add_piece(piece, offsets[piece], runs, lanes);
      N sums[height];
      lanes.store(sums);
      piece_sums[piece] = add_pairwise(sums, runs);
    }
  }

  void finish_long_rows(cpu::Range pieces, N* piece_sums) const {
    for (std::int64_t index = pieces.begin; index < pieces.end; ++index) {
      const Piece piece = layout_.pieces[index];
      if (piece.index == 0)
        epilogue_.store(piece.row, add_pairwise(piece_sums + index, piece.count));
    }
  }

 private:
  WINDROW_INLINE int width_of(std::int64_t slice) const {
    const auto slots = static_cast<unsigned>(layout_.offsets[slice + 1] - layout_.offsets[slice]);
    return epilogue_.needs_sums() ? slots / height : 0;
  }

  WINDROW_INLINE void multiply_slice(std::int64_t slice, bool streaming) const {
    const std::int64_t first = layout_.offsets[slice];
    const int width = width_of(slice);
    N sums[height];
    if (width <= run_length) {
      sum_runs(slice, first, 0, width, sums);
    } else {
      sum_rows(slice, first, width, sums);
    }
    __builtin_prefetch(layout_.offsets + slice + vector_distance / 2);
    store(slice * height, sums, streaming);
  }

  /// Takes a slice from each half of the range where two match, and else one from the half that
  /// has more left.
  WINDROW_INLINE void multiply_halves(cpu::Range slices, bool streaming) const {
    const std::int64_t ends[] = {lanes_share_lists_ ? (slices.begin + slices.end) / 2 : slices.end,
                                 slices.end};
    std::int64_t next[] = {slices.begin, ends[0]};
    while (next[0] < ends[0] || next[1] < ends[1]) {
      const std::int64_t left[] = {ends[0] - next[0], ends[1] - next[1]};
      int alone = left[1] > left[0] ? 1 : 0;
      if (left[0] > 0 && left[1] > 0) {
        const int lists[] = {shared_lists(next[0]), shared_lists(next[1])};
        if (lists[0] > 0 && lists[1] > 0 && width_of(next[0]) == width_of(next[1])) {
          multiply_pair(next, larger(lists[0], lists[1]), streaming);
          ++next[0];
          ++next[1];
          continue;
        }
        if ((lists[0] == 0) != (lists[1] == 0)) alone = lists[0] == 0 ? 0 : 1;
      }
      multiply_slice(next[alone]++, streaming);
    }
  }

  /// The lists that a SharedListCursor needs for a slice, or 0 if none can walk it.
  WINDROW_INLINE int shared_lists(std::int64_t slice) const {
    const SliceBlocks blocks(layout_, slice);
    const int width = width_of(slice);
    const int lists = blocks.lists_in_a_half();
    return lists <= 2 && width > 0 && blocks.all_exist_at(width - 1) ? lists : 0;
  }

  WINDROW_INLINE void multiply_pair(const std::int64_t (&slices)[2], int lists,
                                    bool streaming) const {
    const int width = width_of(slices[0]);
    cpu::Lanes<N, height> totals[2];
    if (lists == 1) {
      sum_two_slices<1>(layout_, values_, x_, conjugate_, slices, width, totals);
    } else {
      sum_two_slices<2>(layout_, values_, x_, conjugate_, slices, width, totals);
    }
    for (int i = 0; i < 2; ++i) {
      __builtin_prefetch(layout_.offsets + slices[i] + vector_distance / 4);
      __builtin_prefetch(layout_.lists + slices[i] + vector_distance / 4);
      store(slices[i] * height, totals[i].lane, streaming);
    }
  }

  template <Columns kind>
  WINDROW_INLINE void add_steps(const std::int32_t* columns, std::int64_t slot, int stride,
                                int steps, Sums& sums) const {
    static constexpr N zero{};
    const N* const x_or_zero[] = {x_, &zero};
    for (const std::int64_t end = slot + steps * stride; slot < end;
         slot += stride, columns += stride) {
      prefetch(slot);
      if (kind == Columns::often_consecutive && simd::are_consecutive<height>(columns)) {
        sums.add_contiguous(values_ + slot, x_ + columns[0]);
      } else {
        sums.add_gathered(values_ + slot, [&](int lane) {
          const std::int32_t column = columns[lane];
          return kind == Columns::padded ? x_or_zero[column < 0] + (column & INT32_MAX)
                                         : x_ + column;
        });
      }
    }
  }

  WINDROW_INLINE void prefetch(std::int64_t slot) const {
    constexpr int locality = prefetch_x ? 0 : 3;  // If the caches are short, they are for x.
    if constexpr (pattern != Pattern::blocks) {
      __builtin_prefetch(layout_.columns + slot + matrix_distance + x_distance, 0, locality);
    }
    __builtin_prefetch(values_ + slot + matrix_distance, 0, locality);
    if constexpr (sizeof(N) * height > 64) {
      __builtin_prefetch(values_ + slot + matrix_distance + height / 2, 0, locality);
    }
    if constexpr (prefetch_x) {
      const std::int32_t* ahead = layout_.columns + smaller(slot + x_distance, slots_);
      for (int lane = 0; lane < height; ++lane) __builtin_prefetch(x_ + (ahead[lane] & INT32_MAX));
    }
  }

  /// Padding comes last in a lane, so the last step shows it, and hints at whether the rows are
  /// those of a stencil.
  WINDROW_INLINE void add_run(std::int64_t slot, int steps, Sums& sums) const {
    const std::int32_t* columns = layout_.columns + slot;
    const std::int32_t* last = columns + (steps - 1) * height;
    // In a banded matrix, the last column is where x is first read.
    __builtin_prefetch(x_ + (last[0] & INT32_MAX) + vector_distance);
    if (simd::are_consecutive<height>(last)) {
      add_steps<Columns::often_consecutive>(columns, slot, height, steps, sums);
    } else if (has_padding(last)) {
      add_steps<Columns::padded>(columns, slot, height, steps, sums);
    } else {
      add_steps<Columns::any>(columns, slot, height, steps, sums);
    }
  }

  /// A block's columns stay in registers for all of its steps.
  WINDROW_INLINE void add_block_run(const SliceBlocks& blocks, std::int64_t slot, int first,
                                    int steps, Sums& sums) const {
    if (!blocks.all_exist_at(first + steps - 1)) {
      std::int32_t columns[run_length * height];
      blocks.spell_out(first, steps, columns);
      return add_steps<Columns::padded>(columns, slot, height, steps, sums);
    }
    for (int step = first, block = first / layout_.block_cols; step < first + steps; ++block) {
      std::int64_t listed[height];
      for (int lane = 0; lane < height; ++lane) listed[lane] = blocks.listed(block, lane);
      for (const int end = blocks.end_of(block, first + steps); step < end;
           ++step, slot += height) {
        prefetch(slot);
        sums.add_gathered(values_ + slot, [&](int lane) { return x_ + step + listed[lane]; });
      }
    }
  }

  WINDROW_INLINE void add_piece(std::int64_t piece, std::int64_t slot, int runs, Sums& sums) const {
    if constexpr (pattern == Pattern::blocks) {
      std::int32_t columns[(run_length + 1) * height];
      spell_out_piece(layout_, piece, runs, columns);
      add_steps<Columns::padded>(columns, slot, runs, run_length, sums);
    } else {
      add_steps<Columns::padded>(layout_.columns + slot, slot, runs, run_length, sums);
    }
  }

  /// One run in each lane of a slice, from step `first`, which is at `slot`.
  WINDROW_INLINE void sum_runs(std::int64_t slice, std::int64_t slot, int first, int steps,
                               N* out) const {
    Sums sums(conjugate_);
    if constexpr (pattern == Pattern::blocks) {
      if (steps > 0) add_block_run(SliceBlocks(layout_, slice), slot, first, steps, sums);
    } else {
      if (steps > 0) add_run(slot, steps, sums);
    }
    sums.store(out);
  }

  /// Several runs in each lane of a slice.
  WINDROW_INLINE void sum_rows(std::int64_t slice, std::int64_t slot, int width, N* out) const {
    cpu::Lanes<N, height> runs[widest_possible_slice / run_length];
    int count = 0;
    for (int step = 0; step < width; step += run_length) {
      sum_runs(slice, slot + step * height, step, smaller(width - step, run_length),
               runs[count++].lane);
    }
    const auto total = add_pairwise(runs, count);
    for (int lane = 0; lane < height; ++lane) out[lane] = total.lane[lane];
  }

  WINDROW_INLINE void store(std::int64_t position, const N* sums, bool streaming) const {
    if (!streaming) __builtin_prefetch(epilogue_.z + position + vector_distance, 1);
    if (layout_.order != nullptr || position + height > layout_.rows) {
      for (int lane = 0; lane < height; ++lane) {
        const std::int32_t row = layout_.row_at(position + lane);
        if (row >= 0) epilogue_.store(row, sums[lane]);
      }
      return;
    }
    // All loads before any store, since z may be y; then these loops become vector instructions.
    N results[height];
    if (epilogue_.needs_y()) {
      const N* y = epilogue_.y + position;
      for (int lane = 0; lane < height; ++lane)
        results[lane] = epilogue_.result(sums[lane], y[lane]);
    } else {
      for (int lane = 0; lane < height; ++lane) results[lane] = epilogue_.result(sums[lane]);
    }
    if (streaming) return cpu::store_streaming(epilogue_.z + position, results, sizeof(results));
    for (int lane = 0; lane < height; ++lane) epilogue_.z[position + lane] = results[lane];
  }

  LayoutView layout_;
  std::int64_t slots_;
  bool lanes_share_lists_;
  const N* values_;
  const N* x_;
  Epilogue<N> epilogue_;
  bool conjugate_;
};

template <class Product, class N>
void run_share(const Product& product, cpu::Worker worker, const LayoutView& layout,
               N* piece_sums) {
  product.multiply_slices(worker.share(layout.slice_count, layout.offsets, height));
  if (layout.piece_count == 0) return;
  const cpu::Range pieces = worker.share(layout.piece_count, layout.piece_offsets(), height);
  product.multiply_pieces(pieces, piece_sums);
  worker.barrier();
  product.finish_long_rows(pieces, piece_sums);
}

template <class N>
void multiply_share(cpu::Worker worker, const Layout& layout, const N* values,
                    const Operands<N>& operands, N* piece_sums) {
  const auto run = [&](const auto& product) {
    run_share(product, worker, layout.view(), piece_sums);
  };
  if (!layout.block.is_single())
    return run(MatrixProduct<N, Pattern::blocks>(layout, values, operands));
  if (layout.scattered) return run(MatrixProduct<N, Pattern::scattered>(layout, values, operands));
  run(MatrixProduct<N, Pattern::plain>(layout, values, operands));
}

}  // namespace windrow::sparse::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace windrow::sparse {

template <class N>
void OnCpu::multiply(const Device& device, const Layout& layout, const N* slots,
                     const Operands<N>& operands) {
  const auto kernel = WINDROW_CHOOSE(cpu::isa_of(device), multiply_share<N>);
  const PieceScratch<N> scratch(device, layout);
  cpu::run_team(cpu::threads_for(device, layout.slots + layout.rows),
                [&](cpu::Worker worker) { kernel(worker, layout, slots, operands, scratch.sums); });
}

#define WINDROW_INSTANTIATE(T)                                                  \
  template void OnCpu::multiply(const Device&, const Layout&, const Number<T>*, \
                                const Operands<Number<T>>&);
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::sparse
#endif
