// A thread takes one chunk of one row of the result. The threads of a row are neighbours, so they
// read each index and value together, and a row of X in one piece.

#include <bit>

#include "matrix/gpu/lane_cursor.hpp"
#include "matrix/several/several.hpp"
#include "views/gpu_chunks.hpp"

namespace windrow::sparse {
namespace {

template <class N>
using RowChunk = Chunk<N, chunk_bytes<OnGpu> / sizeof(N)>;

/// Deals out `positions` rows, and calls `Rows::multiply(position, chunk)`.
template <class N, class Rows>
struct RowsInChunks : gpu::KernelDefaults {
  static constexpr int most_threads = 512;
  static constexpr int resident_blocks = 2;

  Several<N> product;
  bool stores_whole_chunks;
  std::int64_t positions;
  unsigned chunks;
  unsigned positions_per_block;

  RowsInChunks(const Several<N>& of, std::int64_t rows)
      : product(of),
        stores_whole_chunks(of.Z.across == 1 && of.count % RowChunk<N>::size == 0 &&
                            of.Z.down % RowChunk<N>::size == 0 && is_whole(of.Z.first) &&
                            is_whole(of.operands.epilogue.known.y) && is_whole(of.operands.addend)),
        positions(rows),
        chunks(divide_up(of.count, RowChunk<N>::size)) {}

  /// A block stays with neighbouring rows for a few rounds, since they share rows of X.
  void launch(const Device& device) {
    const Tuning& tuning = state_of(device).tuning;
    const int threads = tuning.block.value_or(128);
    const std::int64_t waves = positions * chunks / gpu::properties_of(device).resident_threads;
    const auto rounds =
        tuning.rounds.value_or(static_cast<int>(std::clamp<std::int64_t>(waves / 8, 1, 4)));
    positions_per_block = larger(threads * rounds / chunks, 1U);
    gpu::launch(device, divide_up(positions, positions_per_block), static_cast<Rows&>(*this),
                threads);
  }

  WINDROW_ON_GPU void operator()() const {
    const std::int64_t first = std::int64_t{gpu::block_index()} * positions_per_block;
    const unsigned items = smaller<std::int64_t>(positions - first, positions_per_block) * chunks;
    WINDROW_NO_UNROLL
    for (unsigned item = gpu::thread_index(); item < items; item += gpu::block_threads())
      static_cast<const Rows&>(*this).multiply(first + item / chunks, item % chunks);
  }

  WINDROW_ON_GPU ChunksOfX<N, RowChunk<N>::size> x_at(unsigned chunk) const {
    return {product.X, chunk};
  }

  WINDROW_ON_GPU void store(std::int64_t row, unsigned chunk, RowChunk<N> sum) const {
    if (!stores_whole_chunks) return product.store(row, chunk, sum);
    const Epilogue<N> epilogue = product.operands.epilogue.now();
    const N* const addend = product.operands.addend;
    const int left = chunk * RowChunk<N>::size;
    const std::int64_t place = row * product.Z.down + left;
    const auto load_if = [&](bool is_wanted, const N* array) {
      return is_wanted ? same_bits<RowChunk<N>>(gpu::load_words<sizeof(sum)>(array + place))
                       : RowChunk<N>{};
    };
    const RowChunk<N> old = load_if(epilogue.needs_y(), epilogue.y);
    const RowChunk<N> more = load_if(addend != nullptr, addend);
    WINDROW_UNROLL
    for (int i = 0; i < RowChunk<N>::size; ++i)
      sum.of[i] =
          epilogue.needs_y() ? epilogue.result(sum.of[i], old.of[i]) : epilogue.result(sum.of[i]);
    if (addend != nullptr) sum = sum + more;
    gpu::store_words<sizeof(sum)>(epilogue.z + place, same_bits<gpu::Words<sizeof(sum)>>(sum));
  }

  static bool is_whole(const N* array) {
    return reinterpret_cast<std::uintptr_t>(array) % sizeof(RowChunk<N>) == 0;
  }
};

template <class N>
struct RowsOfParts : RowsInChunks<N, RowsOfParts<N>> {
  static constexpr int levels = std::countr_zero(unsigned{widest_possible_slice / run_length});

  LayoutView layout;
  ValuesView<N> values;
  SeveralScratch<N> scratch;

  WINDROW_ON_GPU void multiply(std::int64_t position, unsigned chunk) const {
    const int height_bits = trailing_zeros(layout.height);
    const auto part = static_cast<int>(position >> height_bits);
    const auto lane = static_cast<int>(position & (layout.height - 1));
    const std::int64_t first_slot = gpu::load_cached(layout.offsets + part);
    const auto slots = static_cast<int>(gpu::load_cached(layout.offsets + part + 1) - first_slot);
    const PartColumns encoded = gpu::load_cached(layout.parts + part);
    const bool is_piece = part >= layout.slice_count;
    const int stride = is_piece ? slots / run_length : layout.height;
    if (lane >= stride) return;
    const std::uint32_t in_window = layout.order_at(is_piece ? 0 : position);
    const std::uint32_t run =
        is_piece ? layout.pieces[part - layout.slice_count].index * layout.height + lane : 0;
    const int steps = is_piece ? run_length : slots >> height_bits;

    const RowChunk<N> sum =
        sum_lane(SharedColumns(layout, encoded, {part, lane, run * run_length, 0}),
                 values.of_part(part, first_slot), lane, stride,
                 this->product.operands.epilogue.needs_sums() ? steps : 0, chunk);
    if (is_piece) {
      const std::int64_t place = (first_slot - layout.piece_offsets()[0]) / run_length + lane;
      reinterpret_cast<RowChunk<N>*>(scratch.run_sums + place * scratch.stride)[chunk] = sum;
    } else if (const std::int32_t row = layout.row_at(position, in_window); row >= 0) {
      this->store(row, chunk, sum);
    }
  }

  WINDROW_ON_GPU RowChunk<N> sum_lane(const SharedColumns& columns, PartValues stored, int lane,
                                      int stride, int steps, unsigned chunk) const {
    const auto reader = [&]<class Stored>(Stored /*tag*/) {
      return SlotValues<Stored>(values.slots + stored.first(), lane, stride,
                                this->product.operands.conjugate);
    };
    const auto sum_with = [&](const auto& of_values) {
      const auto cursor = cursor_of(columns, of_values);
      if (steps <= run_length)
        return accumulate_batches<Loop<4, true>, 0>(cursor, steps, this->x_at(chunk));
      return accumulate_batches<Loop<2, true>, levels>(cursor, steps, this->x_at(chunk));
    };
    if (stored.coding() == Coding::dictionary)
      return sum_with(CodedValues<N>(reader(std::uint8_t{}), values.dictionary));
    if constexpr (has_single<N>) {
      if (stored.coding() == Coding::single) return sum_with(reader(Single<N>{}));
    }
    return sum_with(reader(N{}));
  }
};

template <class N>
struct RowsOfTiles : RowsInChunks<N, RowsOfTiles<N>> {
  static constexpr int batch = 4;

  DiagonalsView diagonals;
  ValuesView<N> values;

  WINDROW_ON_GPU void multiply(std::int64_t row, unsigned chunk) const {
    const std::int64_t tile = row / tile_rows;
    const TileValues kinds = gpu::load_cached(values.tiles + tile);
    const TileDiagonal* const steps = values.steps + diagonals.index(tile, 0);
    const std::uint32_t mask = diagonals.mask(row);
    const std::uint32_t read = this->product.operands.epilogue.needs_sums() ? mask : 0;
    const std::uint32_t conjugated =
        this->product.operands.conjugate ? ~kinds.conjugated : kinds.conjugated;
    const auto x = this->x_at(chunk);
    RowChunk<N> sum{};
    WINDROW_NO_UNROLL
    for (int done = 0; done < diagonals.width; done += batch) {
      N value[batch];
      RowChunk<N> factor[batch];
      WINDROW_UNROLL
      for (int i = 0; i < batch; ++i) {
        const TileDiagonal step = gpu::load_cached(steps + smaller(done + i, diagonals.width - 1));
        const bool is_entry = has_step(read >> done, i);
        const unsigned place = has_step(kinds.uniform >> done, i) ? 0 : row % tile_rows;
        value[i] = is_entry ? gpu::load_cached(values.strips + (step.first + place)) : N{};
        factor[i] = is_entry ? x.at(row + step.offset) : RowChunk<N>{};
      }
      WINDROW_UNROLL
      for (int i = 0; i < batch; ++i)
        sum =
            fused_widened(conjugate_if(has_step(conjugated >> done, i), value[i]), factor[i], sum);
    }
    if (mask != 0) this->store(row, chunk, sum);
  }
};

}  // namespace

template <class N>
void multiply_rows(const OnGpu& exec, const Layout& layout, const StoredValues& values,
                   const Several<N>& product, const SeveralScratch<N>& scratch) {
  RowsOfParts<N>{
      {product, layout.part_count() * layout.height}, layout.view(), values.view<N>(), scratch}
      .launch(exec.device());
  RowsOfTiles<N>{
      {product, layout.diagonals.view().rows()}, layout.diagonals.view(), values.view<N>()}
      .launch(exec.device());
}

#define WINDROW_INSTANTIATE(T)                                                  \
  template void multiply_rows(const OnGpu&, const Layout&, const StoredValues&, \
                              const Several<Number<T>>&, const SeveralScratch<Number<T>>&);
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::sparse
