#include "cpu/lanes.hpp"
#include "cpu/streaming.hpp"
#include "cpu/targets.hpp"
#include "cpu/threads.hpp"
#include "sparse/backend.hpp"

#if WINDROW_HIGHWAY
#define HWY_TARGET_INCLUDE "sparse/cpu_matrix_product.cpp"
#include <hwy/foreach_target.h>
#endif

#include "cpu/lane_sums-inl.hpp"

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

/// With `prefetch_x`, for a scattered matrix, the misses in x overlap instead of following each
/// other.
template <class N, bool prefetch_x>
class MatrixProduct {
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
        values_(values),
        x_(operands.x),
        epilogue_(operands.epilogue.known),
        conjugate_(operands.conjugate) {}

  void multiply_slices(cpu::Range slices) const {
    // The stores to y cannot alias a local copy, so its fields stay in registers.
    const MatrixProduct self = *this;
    const std::int64_t* offsets = layout_.offsets;
    const bool needs_sums = epilogue_.needs_sums();
    const bool streaming = offsets[slices.end] - offsets[slices.begin] > uncached_slots &&
                           layout_.order == nullptr && !epilogue_.needs_y() &&
                           reinterpret_cast<std::uintptr_t>(epilogue_.z) % 16 == 0;
    for (std::int64_t slice = slices.begin; slice < slices.end; ++slice) {
      const std::int64_t first = offsets[slice];
      const int width = needs_sums ? static_cast<unsigned>(offsets[slice + 1] - first) / height : 0;
      N sums[height];
      if (width <= run_length) {
        self.sum_runs(first, width, sums);
      } else {
        self.sum_rows(first, width, sums);
      }
      __builtin_prefetch(offsets + slice + vector_distance / 2);
      self.store(slice * height, sums, streaming);
    }
    if (streaming) cpu::finish_streaming();
  }

  void multiply_pieces(cpu::Range pieces, N* piece_sums) const {
    const std::int64_t* offsets = layout_.piece_offsets();
    for (std::int64_t piece = pieces.begin; piece < pieces.end; ++piece) {
      const int runs = static_cast<int>(offsets[piece + 1] - offsets[piece]) / run_length;
      // Lanes past the last run read on into the next step, and their sums are dropped.
      Sums lanes(conjugate_);
      if (epilogue_.needs_sums())
        add_steps<Columns::padded>(offsets[piece], runs, run_length, lanes);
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
  template <Columns kind>
  WINDROW_INLINE void add_steps(std::int64_t slot, int stride, int steps, Sums& sums) const {
    static constexpr N zero{};
    const N* const x_or_zero[] = {x_, &zero};
    for (const std::int64_t end = slot + steps * stride; slot < end; slot += stride) {
      prefetch(slot);
      const std::int32_t* columns = layout_.columns + slot;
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
    __builtin_prefetch(layout_.columns + slot + matrix_distance + x_distance, 0, locality);
    __builtin_prefetch(values_ + slot + matrix_distance, 0, locality);
    if constexpr (sizeof(N) * height > 64) {
      __builtin_prefetch(values_ + slot + matrix_distance + height / 2, 0, locality);
    }
    if constexpr (prefetch_x) {
      const std::int32_t* ahead = layout_.columns + smaller(slot + x_distance, slots_);
      for (int lane = 0; lane < height; ++lane) __builtin_prefetch(x_ + (ahead[lane] & INT32_MAX));
    }
  }

  /// One run in each lane of a slice. Padding comes last in a lane, so the last step shows it,
  /// and hints at whether the rows are those of a stencil.
  WINDROW_INLINE void sum_runs(std::int64_t slot, int steps, N* out) const {
    Sums sums(conjugate_);
    if (steps > 0) {
      const std::int32_t* last = layout_.columns + slot + (steps - 1) * height;
      // In a banded matrix, the last column is where x is first read.
      __builtin_prefetch(x_ + (last[0] & INT32_MAX) + vector_distance);
      if (simd::are_consecutive<height>(last)) {
        add_steps<Columns::often_consecutive>(slot, height, steps, sums);
      } else if (has_padding(last)) {
        add_steps<Columns::padded>(slot, height, steps, sums);
      } else {
        add_steps<Columns::any>(slot, height, steps, sums);
      }
    }
    sums.store(out);
  }

  /// Several runs in each lane of a slice.
  WINDROW_INLINE void sum_rows(std::int64_t slot, int width, N* out) const {
    cpu::Lanes<N, height> runs[widest_possible_slice / run_length];
    int count = 0;
    for (int step = 0; step < width; step += run_length) {
      sum_runs(slot + step * height, smaller(width - step, run_length), runs[count++].lane);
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
  if (layout.scattered) {
    run_share(MatrixProduct<N, true>(layout, values, operands), worker, layout.view(), piece_sums);
  } else {
    run_share(MatrixProduct<N, false>(layout, values, operands), worker, layout.view(), piece_sums);
  }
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
