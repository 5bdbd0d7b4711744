// Multiplies the tiles of diagonals. Lane k of each group holds step k of its tile, and hands it to
// the others, so one trip to memory tells a thread where all its values and elements of x are.

#include "gpu/kernel.hpp"
#include "matrix/gpu/products.hpp"
#include "matrix/gpu/tile_dots.hpp"
#include "matrix/product.hpp"

namespace windrow::sparse {
namespace {

/// A thread takes `rows` rows, and `batch` steps of them at a time. A multiprocessor's registers
/// are shared among `threads`.
struct TileShape {
  int rows;
  int batch;
  int threads;
};

/// Where few steps have strips, the kernel is bound by its instructions, which more rows share.
template <class N>
constexpr TileShape shape_for(bool few_strips) {
  if (sizeof(N) == 4) return {4, 4, 1024};
  if (sizeof(N) == 16) return few_strips ? TileShape{2, 2, 1024} : TileShape{1, 7, 768};
  return few_strips ? TileShape{4, 3, is_complex<N> ? 768 : 896} : TileShape{2, 7, 768};
}

template <class N, class V, int rows, int batch, int threads, int block_threads = 128>
struct DiagonalProduct : gpu::KernelDefaults {
  static constexpr int most_threads = block_threads;
  static constexpr int resident_blocks = threads / most_threads;
  static constexpr bool launches_early = true;
  /// From a thread's row to its next, and so the threads of a tile.
  static constexpr int spacing = tile_rows / rows;

  DiagonalsView diagonals;
  ValuesView<V> values;
  Operands<N> operands;

  /// What a thread knows of its rows.
  struct Rows {
    unsigned place;  ///< Of the first, in its tile.
    const N* x;      ///< At the first one's diagonal.
    TileDiagonal own_step;
    std::uint32_t uniform;
    std::uint32_t conjugated;
    std::uint32_t read[rows];  ///< The steps of each that the product reads.
  };

  WINDROW_ON_GPU void operator()() const {
    const auto store = [&](unsigned row, bool is_here, N sum) {
      if (is_here) operands.store_with_addend(row, sum);
    };
    if (gpu::is_aligned(operands.x)) {
      multiply<true, batch>(store);
    } else {
      multiply<false, 1>(store);
    }
  }

  /// Nothing branches between the loads that describe a tile, so they are one trip to memory.
  template <bool aligned, int count, class Store>
  WINDROW_ON_GPU void multiply(const Store& store) const {
    const unsigned thread =
        static_cast<unsigned>(gpu::block_index()) * most_threads + gpu::thread_index();
    const unsigned tile = thread / spacing;
    if (spacing < most_threads && tile >= static_cast<unsigned>(diagonals.tiles)) return;
    const bool needs_sums = operands.epilogue.needs_sums();
    const unsigned place = thread % spacing;
    const unsigned first_row = tile * tile_rows + place;

    const TileValues kinds = values.tiles[tile];
    const int step = smaller<int>(place % most_diagonals, diagonals.width - 1);
    Rows own{place,
             gpu::opaque(operands.x + first_row),
             values.steps[diagonals.index(tile, step)],
             kinds.uniform,
             operands.conjugate ? ~kinds.conjugated : kinds.conjugated,
             {}};
    std::uint32_t masks[rows];
    WINDROW_UNROLL
    for (int r = 0; r < rows; ++r) {
      masks[r] = mask_of(first_row + r * spacing);
      own.read[r] = needs_sums ? masks[r] : 0;
    }

    N sums[rows]{};
    int done = 0;
    WINDROW_NO_UNROLL
    do {
      add_batch<aligned, count>(own, done, sums);
      done += count;
    } while (done < diagonals.width);
    WINDROW_UNROLL
    for (int r = 0; r < rows; ++r) store(first_row + r * spacing, masks[r] != 0, sums[r]);
  }

  WINDROW_ON_GPU std::uint32_t mask_of(std::size_t row) const {
    const std::size_t place = row * diagonals.mask_bytes;
    const auto* const words = reinterpret_cast<const std::uint32_t*>(diagonals.masks);
    return gpu::NarrowField(place, diagonals.mask_bytes).of(gpu::load_streaming(words + place / 4));
  }

  /// Values go through the cache, since mirrored and uniform ones are read again.
  template <bool aligned, int count>
  WINDROW_ON_GPU void add_batch(const Rows& own, int done, N (&sums)[rows]) const {
    // With a shuffle between them, the compiler would make loads wait for each other.
    TileDiagonal steps[count];
    WINDROW_UNROLL
    for (int i = 0; i < count; ++i)
      steps[i] = gpu::shuffle(own.own_step, (done + i) % most_diagonals);

    V value[count][rows];
    N factor[count][rows];
    WINDROW_UNROLL
    for (int i = 0; i < count; ++i) {
      const bool is_uniform = has_step(own.uniform >> done, i);
      WINDROW_UNROLL
      for (int r = 0; r < rows; ++r) {
        const bool is_entry = has_step(own.read[r] >> done, i);
        const unsigned at = is_uniform ? steps[i].first : steps[i].first + own.place + r * spacing;
        value[i][r] = is_entry ? gpu::load_cached(values.strips + at) : V{};
        factor[i][r] =
            is_entry ? gpu::load_callers<aligned>(own.x + steps[i].offset + r * spacing) : N{};
      }
    }
    WINDROW_UNROLL
    for (int i = 0; i < count; ++i) {
      const bool conjugate = has_step(own.conjugated >> done, i);
      WINDROW_UNROLL
      for (int r = 0; r < rows; ++r) {
        sums[r] = fused_widened(conjugate_if(conjugate, value[i][r]), factor[i][r], sums[r]);
      }
    }
  }
};

/// A block takes one tile, and its dots.
template <class N, int rows, int batch, int threads>
struct ProductWithDots : DiagonalProduct<N, N, rows, batch, threads, tile_rows / rows> {
  using Shared = SharedTile<N>;

  std::int64_t length;
  vector::TileDots<N> dots;

  WINDROW_ON_GPU void operator()(Shared& shared) const {
    this->template multiply<true, batch>([&](unsigned row, bool is_here, N sum) {
      const N y = sum + N{};
      if (is_here) this->operands.epilogue.known.z[row] = y;
      shared.y[row % tile_rows] = y;
    });
    shared.take_dots(dots, length);
  }
};

template <bool few_strips, class N, class V>
void launch_tiles(const Device& device, const Layout& layout, const ValuesView<V>& values,
                  const Operands<N>& operands, const vector::TileDots<N>& dots) {
  constexpr TileShape shape = shape_for<N>(few_strips);
  const Diagonals& diagonals = layout.diagonals;
  if constexpr (std::is_same_v<N, V>) {
    if (dots.sums != nullptr) {
      return gpu::launch(device, diagonals.tiles(),
                         ProductWithDots<N, shape.rows, shape.batch, shape.threads>{
                             {{}, diagonals.view(), values, operands}, layout.rows, dots});
    }
  }
  using Kernel = DiagonalProduct<N, V, shape.rows, shape.batch, shape.threads>;
  gpu::launch(device, divide_up(diagonals.tiles() * Kernel::spacing, Kernel::most_threads),
              Kernel{{}, diagonals.view(), values, operands});
}

}  // namespace

template <class N, class V>
void multiply_diagonals(const Device& device, const Layout& layout, const StoredValues& values,
                        const Operands<N>& operands, const vector::TileDots<N>& dots) {
  if constexpr (std::is_same_v<N, V>) {
    if (4 * values.strip_count * tile_rows < layout.diagonals.slots) {
      return launch_tiles<true>(device, layout, values.view<V>(), operands, dots);
    }
  }
  launch_tiles<false>(device, layout, values.view<V>(), operands, dots);
}

#define WINDROW_INSTANTIATE(T, V)                                                    \
  template void multiply_diagonals<Number<T>, Number<V>>(                            \
      const Device&, const Layout&, const StoredValues&, const Operands<Number<T>>&, \
      const vector::TileDots<Number<T>>&);
WINDROW_FOR_MATRIX_PRODUCTS(WINDROW_INSTANTIATE)

}  // namespace windrow::sparse
