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

/// Where few steps have strips, the kernel is bound by its loads and instructions. A lane group
/// then takes a whole tile, so that a step is set up once for the most rows.
template <class N>
constexpr TileShape shape_for(bool few_strips, int lanes) {
  if (few_strips) return {sizeof(N) == 16 ? 4 : tile_rows / lanes, 1, is_complex<N> ? 768 : 1024};
  if (sizeof(N) == 4) return {4, 4, 1024};
  return {sizeof(N) == 16 ? 1 : 2, 7, 768};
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
    std::uint32_t first_bit;  ///< That of step 0, or none if the product reads nothing.
    std::uint32_t masks[rows];

    WINDROW_ON_GPU bool reads(int r, int done, int i) const {
      return (masks[r] & first_bit << done << i) != 0;
    }
  };

  WINDROW_ON_GPU void operator()() const {
    const auto store = [&](int /*r*/, unsigned row, bool is_here, N sum) {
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
    const unsigned place = thread % spacing;
    const unsigned first_row = tile * tile_rows + place;

    const TileValues kinds = values.tiles[tile];
    const int step = smaller<int>(place % most_diagonals, diagonals.width - 1);
    Rows own{place,
             gpu::opaque(operands.x + first_row),
             values.steps[diagonals.index(tile, step)],
             kinds.uniform,
             operands.conjugate ? ~kinds.conjugated : kinds.conjugated,
             gpu::opaque(operands.epilogue.needs_sums() ? 1U : 0U),
             {}};
    const std::size_t first_mask = std::size_t{first_row} * diagonals.mask_bytes;
    const gpu::NarrowField mask(first_mask, diagonals.mask_bytes);
    const auto* const words =
        reinterpret_cast<const std::uint32_t*>(diagonals.masks) + first_mask / 4;
    WINDROW_UNROLL
    for (int r = 0; r < rows; ++r)
      own.masks[r] = mask.of(gpu::load_streaming(words + r * (spacing / 4) * diagonals.mask_bytes));

    N sums[rows]{};
    int done = 0;
    WINDROW_NO_UNROLL
    do {
      if (batch == 1 && has_step(own.uniform, done)) {
        add_uniform_step<aligned>(own, done, sums);
      } else {
        add_batch<aligned, count>(own, done, sums);
      }
      done += count;
    } while (done < diagonals.width);
    WINDROW_UNROLL
    for (int r = 0; r < rows; ++r) store(r, first_row + r * spacing, own.masks[r] != 0, sums[r]);
  }

  /// A uniform value is finite, so a row that lacks the step adds a zero.
  template <bool aligned>
  WINDROW_ON_GPU void add_uniform_step(const Rows& own, int step, N (&sums)[rows]) const {
    const TileDiagonal at = gpu::shuffle(own.own_step, step);
    const V value = gpu::load_cached(values.strips + at.first);
    const N* const x = gpu::opaque(own.x + at.offset);
    N factor[rows];
    WINDROW_UNROLL
    for (int r = 0; r < rows; ++r) {
      factor[r] = own.reads(r, step, 0) ? gpu::load_callers<aligned>(x + r * spacing) : N{};
    }
    gpu::group_barrier();  // Or the compiler makes the loads wait for each other.
    WINDROW_UNROLL
    for (int r = 0; r < rows; ++r)
      sums[r] = fused_widened(conjugate_if(operands.conjugate, value), factor[r], sums[r]);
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
      const bool is_uniform = batch > 1 && has_step(own.uniform >> done, i);
      const V* const strip =
          gpu::opaque(values.strips + (steps[i].first + (is_uniform ? 0 : own.place)));
      const N* const x = gpu::opaque(own.x + steps[i].offset);
      WINDROW_UNROLL
      for (int r = 0; r < rows; ++r) {
        const bool is_entry = own.reads(r, done, i);
        value[i][r] = is_entry ? gpu::load_cached(strip + (is_uniform ? 0 : r * spacing)) : V{};
        factor[i][r] = is_entry ? gpu::load_callers<aligned>(x + r * spacing) : N{};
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
    this->template multiply<true, batch>([&](int /*r*/, unsigned row, bool is_here, N sum) {
      const N y = sum + N{};
      if (is_here) this->operands.epilogue.known.z[row] = y;
      shared.y[row % tile_rows] = y;
    });
    shared.take_dots(dots, length);
  }
};

/// The same where a tile is one team's, whose threads hold just the rows that they are to sum.
template <class N, int threads>
struct TeamsWithDots : DiagonalProduct<N, N, tile_rows / vector::accumulators, 1, threads> {
  std::int64_t length;
  vector::TileDots<N> dots;

  WINDROW_ON_GPU void operator()() const {
    const int tile =
        gpu::block_index() * (this->most_threads / this->spacing) + vector::team_index();
    if (tile >= this->diagonals.tiles) return;
    vector::TeamTile::Pack<N> y;
    this->template multiply<true, 1>([&](int r, unsigned row, bool is_here, N sum) {
      y[r] = sum + N{};
      if (is_here) this->operands.epilogue.known.z[row] = y[r];
    });
    const vector::TeamTile team(tile, length);
    store_dots(dots, tile, team, team.load(dots.other), vector::team_lane() == 0,
               [&](int e) { return y[e]; });
  }
};

template <bool few_strips, int lanes, class N, class V>
void launch_tiles(const Device& device, const Layout& layout, const ValuesView<V>& values,
                  const Operands<N>& operands, const vector::TileDots<N>& dots) {
  constexpr TileShape shape = shape_for<N>(few_strips, lanes);
  using Kernel = DiagonalProduct<N, V, shape.rows, shape.batch, shape.threads>;
  const Diagonals& diagonals = layout.diagonals;
  const std::int64_t blocks = divide_up(diagonals.tiles() * Kernel::spacing, Kernel::most_threads);
  const Kernel product{{}, diagonals.view(), values, operands};
  if (dots.sums == nullptr) return gpu::launch(device, blocks, product);
  if constexpr (std::is_same_v<N, V> && Kernel::spacing == vector::accumulators) {
    gpu::launch(device, blocks, TeamsWithDots<N, shape.threads>{product, layout.rows, dots});
  } else if constexpr (std::is_same_v<N, V>) {
    gpu::launch(device, diagonals.tiles(),
                ProductWithDots<N, shape.rows, shape.batch, shape.threads>{
                    {{}, diagonals.view(), values, operands}, layout.rows, dots});
  }
}

}  // namespace

template <class N, class V>
void multiply_diagonals(const Device& device, const Layout& layout, const StoredValues& values,
                        const Operands<N>& operands, const vector::TileDots<N>& dots) {
  if constexpr (std::is_same_v<N, V>) {
    if (4 * values.strip_count * tile_rows < layout.diagonals.slots) {
      return gpu::with_lanes(device, [&](auto lanes) {
        launch_tiles<true, lanes>(device, layout, values.view<V>(), operands, dots);
      });
    }
  }
  launch_tiles<false, 0>(device, layout, values.view<V>(), operands, dots);
}

#define WINDROW_INSTANTIATE(T, V)                                                    \
  template void multiply_diagonals<Number<T>, Number<V>>(                            \
      const Device&, const Layout&, const StoredValues&, const Operands<Number<T>>&, \
      const vector::TileDots<Number<T>>&);
WINDROW_FOR_MATRIX_PRODUCTS(WINDROW_INSTANTIATE)

}  // namespace windrow::sparse
