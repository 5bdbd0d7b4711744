// One launch multiplies a whole Matrix. Its blocks take the pieces of long rows first, then the
// wide slices, then the narrow ones, so that the longest jobs start first.

#include <bit>

#include "gpu/kernel.hpp"
#include "sparse/backend.hpp"
#include "sparse/gpu_lane_cursor.hpp"
#include "sparse/layout_tuning.hpp"

namespace windrow::sparse {
namespace {

/// The threads among which a multiprocessor's registers are shared, with `batch` entries in flight
/// in each. A few more threads are worth a few bytes of spill.
template <class N>
constexpr int resident_threads_with(int batch) {
  if (batch == 16) return sizeof(N) == 16 ? 256 : 512;
  if (sizeof(N) == 16) return batch == 4 ? 896 : 512;
  if (is_complex<N>) return batch == 4 ? 1280 : 896;
  return batch == 4 ? 1280 : 1024;
}

template <class N, class Columns, int lanes, int batch>
struct MatrixProduct : gpu::KernelDefaults {
  using Shape = Loop<batch, true>;
  static constexpr int groups = groups_per_block;
  static constexpr int most_threads = groups * lanes;
  static constexpr int resident_blocks = resident_threads_with<N>(batch) / most_threads;

  static constexpr int levels = std::countr_zero(unsigned{widest_narrow_slice / run_length});
  static_assert(groups * widest_narrow_slice >= widest_possible_slice);

  struct Shared {
    N sums[groups][lanes];
  };

  LayoutView layout;
  const N* values;
  Operands<N> operands;
  const std::int32_t* wide_slices;
  PieceScratch<N> scratch;
  int narrow_width;
  int piece_blocks;
  int wide_blocks;

  WINDROW_ON_GPU void operator()(Shared& shared) const {
    const int block = gpu::block_index();
    if (block >= piece_blocks + wide_blocks) {
      multiply_narrow((block - piece_blocks - wide_blocks) * groups + group());
    } else if (block >= piece_blocks) {
      multiply_wide(wide_slices[block - piece_blocks], shared);
    } else {
      multiply_piece(block * groups + group());
    }
  }

  WINDROW_ON_GPU static int lane() { return static_cast<unsigned>(gpu::thread_index()) % lanes; }
  WINDROW_ON_GPU static int group() { return static_cast<unsigned>(gpu::thread_index()) / lanes; }

  /// The slots of a slice or a piece.
  struct Extent {
    std::int64_t first;
    unsigned size;
  };
  WINDROW_ON_GPU static Extent extent_at(const std::int64_t* offset) {
    const std::int64_t first = gpu::load_cached(offset);
    return {first, static_cast<unsigned>(gpu::load_cached(offset + 1) - first)};
  }

  WINDROW_ON_GPU LaneCursor<N, Columns> cursor_in(int part, Extent extent, int stride,
                                                  std::uint32_t position = 0) const {
    return {layout,
            {part, lane(), extent.first + lane(), stride, position},
            values,
            operands.conjugate};
  }

  /// A lane for each row.
  WINDROW_ON_GPU void multiply_narrow(int slice) const {
    if (slice >= layout.slice_count) return;
    const Extent extent = extent_at(layout.offsets + slice);
    const std::int32_t row = layout.row_at(static_cast<unsigned>(slice) * lanes + lane());
    const int width = extent.size / lanes;
    if (width > narrow_width) return;
    const N sum = accumulate<Shape, levels>(cursor_in(slice, extent, lanes),
                                            operands.epilogue.needs_sums() ? width : 0, operands.x);
    if (row >= 0) operands.epilogue.store(row, sum);
  }

  /// Each lane group sums a power of two of runs from every row, and they meet in shared memory.
  WINDROW_ON_GPU void multiply_wide(int slice, Shared& shared) const {
    const Extent extent = extent_at(layout.offsets + slice);
    const int width = extent.size / lanes;
    int share = run_length;
    while (share * groups < width) share *= 2;
    const int start = smaller(group() * share, width);
    const int steps = operands.epilogue.needs_sums() ? smaller(share, width - start) : 0;
    shared.sums[group()][lane()] =
        accumulate<Shape, levels>(cursor_in(slice, extent, lanes).after(start), steps, operands.x);
    const std::int32_t row =
        group() == 0 ? layout.row_at(static_cast<unsigned>(slice) * lanes + lane()) : -1;
    // A group that ends early leaves its place to another block.
    gpu::block_barrier(group() == 0);
    if (row < 0) return;
    N sums[groups];
    WINDROW_UNROLL
    for (int i = 0; i < groups; ++i) sums[i] = shared.sums[i][lane()];
    operands.epilogue.store(row, add_pairwise(sums, groups));
  }

  /// A lane for each run. The pieces of a row then meet `lanes` at a time, level by level. The last
  /// to arrive adds them up, always in the same order, and goes on alone.
  WINDROW_ON_GPU void multiply_piece(int index) const {
    if (index >= layout.piece_count) return;
    const Extent extent = extent_at(layout.piece_offsets() + index);
    const Piece piece = layout.pieces[index];
    const int runs = extent.size / run_length;
    const int steps = operands.epilogue.needs_sums() && lane() < runs ? run_length : 0;
    const std::uint32_t run = piece.index * lanes + lane();
    const auto cursor = cursor_in(layout.slice_count + index, extent, runs, run * run_length);
    N sum = gpu::sum_lanes<lanes>(accumulate<Shape>(cursor, steps, operands.x));

    N* const sums = scratch.sums + (index - piece.index);
    unsigned* const arrivals = scratch.arrivals + (index - piece.index);
    int place = piece.index;
    for (int stride = 1; stride < piece.count; stride *= lanes) {
      const int leader = place & -(stride * lanes);
      const int members = smaller(divide_up(piece.count - leader, stride), lanes);
      if (members > 1) {
        if (lane() == 0) sums[place] = sum;
        // A leader leads again at the next level, so the counter is that of the second member.
        const bool last = lane() == 0 && gpu::arrive(arrivals + leader + stride, members);
        if (gpu::ballot(last) == 0) return;
        gpu::group_barrier();
        sum = lane() < members ? gpu::load_published(sums + leader + lane() * stride) : N{};
        sum = gpu::sum_lanes<lanes>(sum);
      }
      place = leader;
    }
    if (lane() == 0) operands.epilogue.store(piece.row, sum);
  }
};

template <class Kernel, class N>
void launch_product(const Device& device, const Layout& layout, const N* slots,
                    const Operands<N>& operands) {
  const LayoutView view = layout.view();
  const int pieces = divide_up(view.piece_count, Kernel::groups);
  const auto wide = static_cast<int>(layout.wide_slices.size());
  const int narrow = wide == view.slice_count ? 0 : divide_up(view.slice_count, Kernel::groups);
  gpu::launch(device, std::int64_t{pieces} + wide + narrow,
              Kernel{{},
                     view,
                     slots,
                     operands,
                     layout.wide_slices.data(),
                     PieceScratch<N>(device, layout),
                     layout.narrow_width,
                     pieces,
                     wide});
}

}  // namespace

template <class N>
void OnGpu::multiply(const Device& device, const Layout& layout, const N* slots,
                     const Operands<N>& operands) {
  const int batch = device.state().tuning.batch.value_or(
      choose_batch(layout, sizeof(N), gpu::properties_of(device).resident_threads));
  gpu::with_lanes(device, [&](auto lanes) {
    if (!layout.block.is_single()) {
      constexpr int block_batch = sizeof(N) == 16 ? 4 : 8;
      launch_product<MatrixProduct<N, BlockColumns, lanes, block_batch>>(device, layout, slots,
                                                                         operands);
    } else if (batch == 4) {
      launch_product<MatrixProduct<N, SlotColumns, lanes, 4>>(device, layout, slots, operands);
    } else if (batch == 8) {
      launch_product<MatrixProduct<N, SlotColumns, lanes, 8>>(device, layout, slots, operands);
    } else {
      launch_product<MatrixProduct<N, SlotColumns, lanes, 16>>(device, layout, slots, operands);
    }
  });
}

#define WINDROW_INSTANTIATE(T)                                                  \
  template void OnGpu::multiply(const Device&, const Layout&, const Number<T>*, \
                                const Operands<Number<T>>&);
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::sparse
