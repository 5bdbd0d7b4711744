// One launch multiplies all parts of a Matrix. Its blocks take the pieces of long rows first, then
// the wide slices, then the narrow ones, so that the longest jobs start first.

#include <bit>

#include "matrix/gpu/parts.hpp"
#include "matrix/gpu/products.hpp"
#include "matrix/gpu/tile_dots.hpp"
#include "matrix/layout/layout_tuning.hpp"

namespace windrow::sparse {
namespace {

/// The threads among which a multiprocessor's registers are shared, with `batch` entries in flight
/// in each. A few more threads are worth a few bytes of spill.
template <class N>
constexpr int resident_threads_with(int batch) {
  if (batch == 16) return 512;
  if (sizeof(N) == 16) return batch == 4 ? 896 : 512;
  return is_complex<N> ? 896 : 1024;
}

/// Unless it `decodes`, all values are plain.
template <class N, class V, class Columns, bool decodes, int lanes, int batch>
struct MatrixProduct : gpu::KernelDefaults {
  static constexpr int groups = groups_per_block;
  static constexpr int most_threads = groups * lanes;
  static constexpr int resident_blocks = resident_threads_with<N>(batch) / most_threads;
  static constexpr bool launches_early = true;

  static constexpr int levels = std::countr_zero(unsigned{widest_narrow_slice / run_length});
  static_assert(groups * widest_narrow_slice >= widest_possible_slice);

  /// The widest numbers take more shuffles than a team saves.
  using PieceLoop = Loop<batch, true, sizeof(N) == 16 ? 0 : lanes>;

  struct Shared {
    N sums[groups][lanes];
  };

  Parts<N, V, lanes> parts;
  int piece_blocks;
  int first_narrow_block;

  WINDROW_ON_GPU static int group() { return static_cast<unsigned>(gpu::thread_index()) / lanes; }
  WINDROW_ON_GPU static int piece_index() { return gpu::block_index() * groups + group(); }
  WINDROW_ON_GPU bool takes_pieces() const { return gpu::block_index() < piece_blocks; }
  WINDROW_ON_GPU bool takes_narrow() const { return gpu::block_index() >= first_narrow_block; }

  WINDROW_ON_GPU void operator()(Shared& shared) const {
    const int index = own_part();
    if (index < 0) return;
    const bool needs_sums = parts.operands.epilogue.needs_sums();
    const Part part = parts.load(index, takes_pieces());

    const int width = parts.width_of(part);
    const int share = takes_narrow() ? width : share_of_group(width);
    const int skipped = takes_narrow() ? 0 : group() * share;
    const bool is_own = !takes_narrow() || width <= parts.narrow_width;
    const LaneStart start =
        takes_pieces() ? parts.start_in_piece(part) : parts.start_in_slice(part, skipped);
    const int steps = takes_pieces() ? run_length : smaller(share, width - skipped);
    const int wanted = needs_sums && is_own ? steps : 0;

    // Each coding has one loop for all parts. Otherwise pieces and slices have their own.
    N sum{};
    if constexpr (decodes)
      sum = sum_coded(part, start, takes_pieces() ? part.runs() : lanes, wanted);
    if (takes_pieces()) {
      if constexpr (!decodes) {
        const auto cursor = parts.template plain_cursor<Columns>(part, start, part.runs());
        if (needs_sums) sum = accumulate<PieceLoop>(cursor, run_length, parts.operands.x);
      }
      return parts.join_pieces(piece_index(), part.runs(), sum);
    }
    if constexpr (!decodes)
      sum = sum_runs(parts.template plain_cursor<Columns>(part, start, lanes), wanted);
    // Finding the part again leaves a register to the loop.
    const std::int32_t row =
        parts.layout.row_at(parts.position_in(gpu::opaque(own_part())), part.in_window);
    if (!takes_narrow()) return join_groups(row, sum, shared);
    if (row >= 0 && is_own) parts.operands.store_with_addend(row, sum);
  }

  /// That of this lane group, or -1.
  WINDROW_ON_GPU int own_part() const {
    const LayoutView& layout = parts.layout;
    if (takes_pieces())
      return piece_index() < layout.piece_count ? layout.slice_count + piece_index() : -1;
    if (!takes_narrow()) return parts.wide_slices[gpu::block_index() - piece_blocks];
    const int slice = (gpu::block_index() - first_narrow_block) * groups + group();
    return slice < layout.slice_count ? slice : -1;
  }

  /// The steps that each lane group takes of a wide slice: a power of two of runs.
  WINDROW_ON_GPU static int share_of_group(int width) {
    static_assert(levels == 2);
    const int doublings =
        (width > groups * run_length ? 1 : 0) + (width > 2 * groups * run_length ? 1 : 0);
    return run_length << doublings;
  }

  template <class Cursor>
  WINDROW_ON_GPU N sum_runs(const Cursor& cursor, int steps) const {
    return accumulate<Loop<batch, true>, levels>(cursor, steps, parts.operands.x);
  }

  WINDROW_ON_GPU N sum_coded(const Part& part, const LaneStart& start, int stride,
                             int steps) const {
    const PartValues stored = parts.values.of_part(part.index, part.first_slot);
    const Columns columns(parts.layout, part.columns, start);
    if (stored.coding() == Coding::dictionary) {
      const CodedValues<V> coded(parts.template reader<std::uint8_t>(stored, start, stride),
                                 parts.values.dictionary);
      return sum_runs(cursor_of(columns, coded), steps);
    }
    if constexpr (has_single<V>) {
      if (stored.coding() == Coding::single) {
        return sum_runs(cursor_of(columns, parts.template reader<Single<V>>(stored, start, stride)),
                        steps);
      }
    }
    return sum_runs(cursor_of(columns, parts.template reader<V>(stored, start, stride)), steps);
  }

  /// The groups of a wide slice meet in shared memory.
  WINDROW_ON_GPU void join_groups(std::int32_t row, N sum, Shared& shared) const {
    const int lane = parts.lane();
    shared.sums[group()][lane] = sum;
    // A group that ends early leaves its place to another block.
    gpu::block_barrier(group() == 0);
    if (group() != 0 || row < 0) return;
    N sums[groups];
    WINDROW_UNROLL
    for (int i = 0; i < groups; ++i) sums[i] = shared.sums[i][lane];
    parts.operands.store_with_addend(row, add_pairwise(sums, groups));
  }
};

/// A block takes the narrow slices of one tile, and its dots.
template <class N, class Columns, bool decodes, int lanes, int batch>
struct SlicesWithDots : MatrixProduct<N, N, Columns, decodes, lanes, batch> {
  static constexpr int most_threads = tile_rows;
  static constexpr int resident_blocks = resident_threads_with<N>(batch) / most_threads;
  using Shared = SharedTile<N>;

  vector::TileDots<N> dots;

  WINDROW_ON_GPU void operator()(Shared& shared) const {
    const auto& all = this->parts;
    const int slice = gpu::block_index() * (tile_rows / lanes) + this->group();
    if (slice < all.layout.slice_count) {
      const Part part = all.load(slice, false);
      const LaneStart start = all.start_in_slice(part, 0);
      N y{};
      if constexpr (decodes) {
        y = y + this->sum_coded(part, start, lanes, all.width_of(part));
      } else {
        y = y + this->sum_runs(all.template plain_cursor<Columns>(part, start, lanes),
                               all.width_of(part));
      }
      const std::int32_t row = all.layout.row_at(all.position_in(slice), part.in_window);
      if (row >= 0) all.operands.epilogue.known.z[row] = shared.y[row % tile_rows] = y;
    }
    shared.take_dots(dots, all.layout.sliced_rows);
  }
};

template <class N, class Columns, bool decodes, int batch>
void launch_with_dots(const Device& device, const Layout& layout, const StoredValues& values,
                      const Operands<N>& operands, const vector::TileDots<N>& dots) {
  gpu::with_lanes(device, [&](auto lanes) {
    gpu::launch(device, divide_up(layout.rows, tile_rows),
                SlicesWithDots<N, Columns, decodes, lanes, batch>{
                    {{}, {device, layout, values, operands}, 0, 0}, dots});
  });
}

template <class N>
auto choose_kernel_with_dots(const Layout& layout, const StoredValues& values) {
  constexpr int batch = usual_batch_for(sizeof(N));
  if (values.parts.size() > 0) return launch_with_dots<N, SharedColumns, true, batch>;
  if (layout.shares_offsets()) return launch_with_dots<N, SharedColumns, false, batch>;
  return launch_with_dots<N, SlotColumns, false, batch>;
}

template <class N, class V, class Columns, bool decodes, int batch>
void launch_parts(const Device& device, const Layout& layout, const StoredValues& values,
                  const Operands<N>& operands) {
  const auto pieces = static_cast<int>(divide_up(layout.pieces.size(), groups_per_block));
  const auto wide = static_cast<int>(layout.wide_slices.size());
  const std::int64_t narrow =
      wide == layout.slice_count() ? 0 : divide_up(layout.slice_count(), groups_per_block);
  gpu::with_lanes(device, [&](auto lanes) {
    using Kernel = MatrixProduct<N, V, Columns, decodes, lanes, batch>;
    gpu::launch(device, pieces + wide + narrow,
                Kernel{{}, {device, layout, values, operands}, pieces, pieces + wide});
  });
}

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

/// Copies x into scratch memory, in the order of the layout's ranked columns, and returns the copy.
template <class N>
const N* rank_x(const Device& device, const Layout& layout, const Operands<N>& operands) {
  N* const ranked = ProductScratch<N>(device, layout).ranked_x;
  const std::int64_t count = layout.ranked_columns.size();
  gpu::launch(device, divide_up(count, RankX<N>::most_threads),
              RankX<N>{{}, layout.ranked_columns.data(), count, operands, ranked});
  return ranked;
}

template <class N>
using Launcher = void (*)(const Device&, const Layout&, const StoredValues&, const Operands<N>&);

template <class N, class V>
Launcher<N> choose_kernel(const Device& device, const Layout& layout, const StoredValues& values,
                          const N* x) {
  constexpr int usual_batch = usual_batch_for(sizeof(N));
  if constexpr (std::is_same_v<N, V>) {
    if (values.parts.size() == 0) {
      if (layout.jobs.size() > 0 && gpu::is_aligned(x)) return multiply_jobs<N>;
      if (layout.shares_offsets()) return launch_parts<N, V, SharedColumns, false, usual_batch>;
      const int batch = state_of(device).tuning.batch.value_or(
          choose_batch(layout, sizeof(N), gpu::properties_of(device).resident_threads));
      if (batch <= usual_batch) return launch_parts<N, V, SlotColumns, false, usual_batch>;
      return launch_parts<N, V, SlotColumns, false, 2 * usual_batch>;
    }
  }
  // One kernel serves every coding, and vectors of a wider type.
  return launch_parts<N, V, SharedColumns, true, usual_batch>;
}

}  // namespace

template <class N, class V>
void multiply(const OnGpu& exec, const Layout& layout, const StoredValues& values,
              const Operands<N>& operands, const vector::TileDots<N>& dots) {
  const Device& device = exec.device();
  if (layout.sliced_rows > 0) {
    Operands<N> of_parts = operands;
    if (layout.ranked_columns.size() > 0) of_parts.x = rank_x(device, layout, operands);
    if constexpr (std::is_same_v<N, V>) {
      if (dots.sums != nullptr)
        return choose_kernel_with_dots<N>(layout, values)(device, layout, values, of_parts, dots);
    }
    choose_kernel<N, V>(device, layout, values, of_parts.x)(device, layout, values, of_parts);
  }
  multiply_diagonals<N, V>(device, layout, values, operands, dots);
}

#define WINDROW_INSTANTIATE(T, V)                                                                \
  template void multiply<Number<T>, Number<V>>(const OnGpu&, const Layout&, const StoredValues&, \
                                               const Operands<Number<T>>&,                       \
                                               const vector::TileDots<Number<T>>&);
WINDROW_FOR_MATRIX_PRODUCTS(WINDROW_INSTANTIATE)

}  // namespace windrow::sparse
