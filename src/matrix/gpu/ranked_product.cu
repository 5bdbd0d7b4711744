// Products whose x is copied in order of use. A cache would keep little of even the most used
// elements, since each rare one takes a whole line. So one block stays on each multiprocessor, with
// the start of the copy in its shared memory.

#include <bit>

#include "matrix/gpu/parts.hpp"
#include "matrix/gpu/products.hpp"
#include "matrix/layout/layout_tuning.hpp"

namespace windrow::sparse {
namespace {

template <class N>
struct RankX : gpu::KernelDefaults {
  static constexpr bool launches_early = true;

  const std::int32_t* columns;
  std::int64_t count;
  Operands<N> operands;
  N* ranked;

  WINDROW_ON_GPU void operator()() const {
    const std::int64_t rank = std::int64_t{gpu::block_index()} * most_threads + gpu::thread_index();
    if (rank < count && operands.epilogue.needs_sums()) ranked[rank] = operands.x[columns[rank]];
  }
};

/// One instruction reads either kind of memory.
template <class N>
struct SplitX {
  using Number = N;
  static constexpr bool is_aligned = true;

  const N* all;
  const N* on_chip;
  std::uint32_t count_on_chip;

  WINDROW_ON_GPU N at(std::uint32_t column) const {
    return gpu::load_writable<true>((column < count_on_chip ? on_chip : all) + column);
  }
};

/// The blocks take the jobs in turn: wide slices, pieces, and then the other slices. In a block,
/// whichever lane group is free takes the next.
template <class N, int lanes>
struct ProductWithXOnChip : gpu::KernelDefaults {
  using Shared = gpu::SizedAtLaunch;
  static constexpr int most_threads = 1024;
  static constexpr bool launches_early = true;

  static constexpr int batch = shortest_batch;
  static constexpr int levels = std::countr_zero(unsigned{widest_possible_slice / run_length});
  /// The count of the jobs taken comes before x.
  static constexpr int counter_bytes = 16;

  Parts<N, N, lanes> parts;
  std::uint32_t count_on_chip;

  WINDROW_ON_GPU void operator()(std::byte* shared) const {
    auto* const taken = reinterpret_cast<unsigned*>(shared);
    auto* const on_chip = reinterpret_cast<N*>(shared + counter_bytes);
    const bool needs_sums = parts.operands.epilogue.needs_sums();
    if (gpu::thread_index() == 0) *taken = 0;
    if (needs_sums) {
      gpu::start_copy(on_chip, parts.operands.x, count_on_chip, gpu::thread_index(),
                      gpu::block_threads());
    }
    gpu::finish_copies();

    const SplitX<N> x{parts.operands.x, on_chip, count_on_chip};
    const int first_slice = parts.wide_count + parts.layout.piece_count;
    while (true) {
      const unsigned turn = gpu::shuffle(parts.lane() == 0 ? gpu::atomic_add(taken, 1) : 0, 0);
      const int job = static_cast<int>(turn) * gpu::block_count() + gpu::block_index();
      if (job >= first_slice + parts.layout.slice_count) return;
      if (job >= parts.wide_count && job < first_slice) {
        multiply_piece(job - parts.wide_count, x, needs_sums);
      } else {
        const bool is_listed = job < parts.wide_count;
        multiply_slice(is_listed ? parts.wide_slices[job] : job - first_slice, is_listed, x,
                       needs_sums);
      }
    }
  }

  WINDROW_ON_GPU void multiply_piece(int index, const SplitX<N>& x, bool needs_sums) const {
    const Part piece = parts.load(parts.layout.slice_count + index, true);
    const auto cursor =
        parts.template plain_cursor<SlotColumns>(piece, parts.start_in_piece(piece), piece.runs());
    parts.join_pieces(
        index, piece.runs(),
        needs_sums ? accumulate_batches<Loop<batch, true, lanes>, 0>(cursor, run_length, x) : N{});
  }

  WINDROW_ON_GPU void multiply_slice(int index, bool is_listed, const SplitX<N>& x,
                                     bool needs_sums) const {
    const Part slice = parts.load(index, false);
    const int width = parts.width_of(slice);
    const bool is_own = is_listed || width <= parts.narrow_width;
    const auto cursor =
        parts.template plain_cursor<SlotColumns>(slice, parts.start_in_slice(slice, 0), lanes);
    const N sum =
        accumulate_batches<Loop<batch, true>, levels>(cursor, needs_sums && is_own ? width : 0, x);
    const std::int32_t row = parts.layout.row_at(parts.position_in(index), slice.in_window);
    if (row >= 0 && is_own) parts.operands.store_with_addend(row, sum);
  }
};

}  // namespace

template <class N>
const N* rank_x(const Device& device, const Layout& layout, const Operands<N>& operands) {
  N* const ranked = ProductScratch<N>(device, layout).ranked_x;
  const std::int64_t count = layout.ranked_columns.size();
  gpu::launch(device, divide_up(count, RankX<N>::most_threads),
              RankX<N>{{}, layout.ranked_columns.data(), count, operands, ranked});
  return ranked;
}

template <class N>
void multiply_with_x_on_chip(const Device& device, const Layout& layout, const StoredValues& values,
                             const Operands<N>& operands) {
  const gpu::driver::Properties& gpu = gpu::properties_of(device);
  const int room =
      gpu.most_shared_bytes * percent_for_x_on_chip / 100 / static_cast<int>(sizeof(N));
  const auto count =
      static_cast<std::uint32_t>(smaller<std::int64_t>(layout.ranked_columns.size(), room));
  gpu::with_lanes(device, [&](auto lanes) {
    using Kernel = ProductWithXOnChip<N, lanes>;
    gpu::launch(device, gpu.multiprocessors, Kernel{{}, {device, layout, values, operands}, count},
                Kernel::most_threads, Kernel::counter_bytes + count * sizeof(N));
  });
}

#define WINDROW_INSTANTIATE_RANKING(T) \
  template const Number<T>* rank_x(const Device&, const Layout&, const Operands<Number<T>>&);
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE_RANKING)

#define WINDROW_INSTANTIATE(N)                                                             \
  template void multiply_with_x_on_chip(const Device&, const Layout&, const StoredValues&, \
                                        const Operands<N>&);
WINDROW_INSTANTIATE(float)
WINDROW_INSTANTIATE(double)
WINDROW_INSTANTIATE(Complex<float>)

}  // namespace windrow::sparse
