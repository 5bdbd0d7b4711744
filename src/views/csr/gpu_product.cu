// A product on the caller's CSR arrays, balanced for any row lengths with no set-up.
//
// Entries and row ends, merged in order, are cut into equal tiles. Three launches find each tile's
// first row, multiply the tiles, and add up the rows that cross from tile to tile.

#include "exec/gpu_executor.hpp"
#include "views/gpu_view_cursor.hpp"
#include "views/product.hpp"

namespace windrow::sparse {
namespace {

template <class N>
struct Tiles {
  static constexpr int threads = 128;
  static constexpr int batch = is_complex<N> ? 4 : 6;
  static constexpr int size = threads * batch;

  Slices csr;
  std::int64_t count;
  N* heads;  ///< A tile's part of its first row, if that began earlier and ends in it.
  N* tails;  ///< Its part of the row that does not end in it.
  std::int32_t* first_rows;

  /// The tile that holds the first entry of a row, or its end if it is empty.
  WINDROW_ON_GPU std::int64_t opening(std::int32_t row) const {
    return (row + csr.offsets[row]) / size;
  }
};

template <class N>
struct FindFirstRows {
  Tiles<N> tiles;

  WINDROW_ON_GPU void operator()(std::int64_t tile) const {
    tiles.first_rows[tile] = partition_point(tiles.csr.rows, [&](std::int32_t row) {
      return row + tiles.csr.offsets[row + 1] < tile * Tiles<N>::size;
    });
  }
};

/// Each team of 2^team_bits neighbouring lanes sums its own range of `terms`, and its first lane
/// gets the result. The whole group helps with any range that is long. All lanes must call.
template <int lanes, class N>
WINDROW_ON_GPU N sum_ranges(const N* terms, int begin, int end, int team_bits) {
  constexpr int most_steps = 32;
  const int lane = static_cast<unsigned>(gpu::thread_index()) % lanes;
  const int team = 1 << team_bits;
  const int member = lane & (team - 1);
  const bool is_long = end - begin > most_steps * team;
  N sum{};
  for (int i = is_long ? end : begin + member; i < end; i += team) sum = sum + terms[i];
  for (int distance = 1; distance < team; distance *= 2)
    sum = sum + gpu::shuffle_down(sum, distance);

  for (std::uint64_t left = gpu::ballot(is_long && member == 0); left != 0; left &= left - 1) {
    const int owner = gpu::lowest_bit(left);
    const int owner_end = gpu::shuffle(end, owner);
    N part{};
    for (int i = gpu::shuffle(begin, owner) + lane; i < owner_end; i += lanes)
      part = part + terms[i];
    part = gpu::shuffle(gpu::sum_lanes<lanes>(part), 0);
    if (lane == owner) sum = part;
  }
  return sum;
}

template <class N, int lanes>
struct MultiplyTiles : gpu::KernelDefaults {
  static constexpr int most_threads = Tiles<N>::threads;
  static constexpr int resident_blocks = sizeof(N) == 16 ? 7 : 12;
  static constexpr int batch = Tiles<N>::batch;
  static constexpr int size = Tiles<N>::size;

  struct Shared {
    N products[size];
  };
  Tiles<N> tiles;
  const N* values;
  Operands<N> operands;

  WINDROW_ON_GPU void operator()(Shared& shared) const {
    const PendingEpilogue<N>& epilogue = operands.epilogue;
    const Slices& csr = tiles.csr;
    const int tile = gpu::block_index();
    const std::int32_t first_row = tiles.first_rows[tile];
    const int rows = tiles.first_rows[tile + 1] - first_row;
    const std::int64_t first = std::int64_t{tile} * size - first_row;
    // Once the last row has ended, the tile is short.
    const std::int64_t left = first_row + rows < csr.rows ? size : csr.offsets[csr.rows] - first;
    const auto entries =
        static_cast<int>(smaller<std::int64_t>(size - rows, larger<std::int64_t>(left, 0)));

    // As many lanes share a row as lets one pass take all rows, and the tail after them.
    int team_bits = 0;
    while ((2 << team_bits) <= lanes && (rows + 1) << (team_bits + 1) <= most_threads) ++team_bits;
    const auto range_of = [&](int row) -> Range {
      if (row > rows) return {0, 0};
      const std::int64_t begin = csr.offsets[first_row + row] - first;
      return {static_cast<int>(larger<std::int64_t>(begin, -1)),
              row == rows ? entries : static_cast<int>(csr.offsets[first_row + row + 1] - first)};
    };
    const int team = gpu::thread_index() >> team_bits;
    Range range = range_of(team);  // Loaded now, to arrive with the entries.

    const int to_read = epilogue.needs_sums() ? entries : 0;
    if (gpu::is_aligned(values) && gpu::is_aligned(operands.x)) {
      store_products<true>(first, to_read, shared);
    } else {
      store_products<false>(first, to_read, shared);
    }
    gpu::block_barrier();

    for (int row = team; row - team <= rows; range = range_of(row += most_threads >> team_bits)) {
      const N sum =
          sum_ranges<lanes>(shared.products, larger(range.begin, 0), range.end, team_bits);
      if (row > rows || team << team_bits != gpu::thread_index()) continue;
      if (row == rows) {
        tiles.tails[tile] = sum;
      } else if (range.begin < 0) {
        tiles.heads[tile] = sum;
      } else {
        epilogue.store(first_row + row, sum);
      }
    }
  }

  /// Of a row in the tile; `begin` is -1 if it began earlier.
  struct Range {
    int begin;
    int end;
  };

  template <bool aligned>
  WINDROW_ON_GPU void store_products(std::int64_t first, int entries, Shared& shared) const {
    const int thread = gpu::thread_index();
    ViewCursor<N, true> cursor{tiles.csr.columns, values, first + thread, most_threads};
    const auto columns = load_columns<batch>(cursor, divide_up(entries - thread, most_threads));
    const auto terms =
        load_terms<Loop<batch, false>>(cursor, columns, WholeX<N, aligned>{operands.x});
    WINDROW_UNROLL
    for (int i = 0; i < batch; ++i) {
      shared.products[i * most_threads + thread] = fused(terms.value[i], terms.factor[i], N{});
    }
  }
};

/// A thread for each tile finishes the row that ends there, if it began in an earlier tile.
template <class N, int lanes>
struct JoinTiles : gpu::KernelDefaults {
  Tiles<N> tiles;
  PendingEpilogue<N> epilogue;

  WINDROW_ON_GPU void operator()() const {
    const int tile = gpu::block_index() * most_threads + gpu::thread_index();
    const bool ends_a_row =
        tile < tiles.count && tiles.first_rows[tile + 1] > tiles.first_rows[tile];
    const std::int32_t row = ends_a_row ? tiles.first_rows[tile] : 0;
    const int opening = ends_a_row ? static_cast<int>(tiles.opening(row)) : tile;
    const N earlier = sum_ranges<lanes>(tiles.tails, opening, tile, 0);
    if (opening < tile) epilogue.store(row, earlier + tiles.heads[tile]);
  }
};

}  // namespace

template <class N>
void multiply_csr(const OnGpu& exec, const Slices& csr, const N* values,
                  const Operands<N>& operands) {
  const Device& device = exec.device();
  const std::int64_t count = divide_up(csr.rows + csr.slots, Tiles<N>::size);
  N* const scratch = state_of(device).scratch<N>(3 * count + 1);
  const Tiles<N> tiles{csr, count, scratch, scratch + count,
                       reinterpret_cast<std::int32_t*>(scratch + 2 * count)};
  OnGpu(device).for_each(count + 1, FindFirstRows<N>{tiles});
  gpu::with_lanes(device, [&](auto lanes) {
    using Join = JoinTiles<N, lanes>;
    gpu::launch(device, count, MultiplyTiles<N, lanes>{{}, tiles, values, operands});
    gpu::launch(device, divide_up(count, Join::most_threads), Join{{}, tiles, operands.epilogue});
  });
}

#define WINDROW_INSTANTIATE(T)                                              \
  template void multiply_csr(const OnGpu&, const Slices&, const Number<T>*, \
                             const Operands<Number<T>>&);
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::sparse
