// A product on the caller's CSR arrays, balanced for any row lengths with no set-up.
//
// Entries and row ends, merged in order, are cut into equal tiles. Three launches find each tile's
// first row, multiply the tiles, and add up the rows that cross from tile to tile.

#include "exec/gpu_executor.hpp"
#include "views/gpu_chunks.hpp"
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
  /// These two have a tile after the other for each vector.
  N* heads;  ///< A tile's part of its first row, if that began earlier and ends in it.
  N* tails;  ///< Its part of the row that does not end in it.
  std::int32_t* first_rows;

  /// The tile that holds the first entry of a row, or its end if it is empty.
  WINDROW_ON_GPU std::int64_t opening(std::int32_t row) const {
    return (row + csr.offsets[row]) / size;
  }
};

/// Of a row in a tile; `begin` is -1 if it began earlier.
struct Range {
  int begin;
  int end;
};

/// What a thread block knows of its tile.
template <class N, int lanes>
struct Tile {
  const Slices& csr;
  std::int32_t first_row;
  int rows;  ///< That end in it.
  std::int64_t first;
  int entries;
  int team_bits = 0;

  WINDROW_ON_GPU Tile(const Tiles<N>& tiles, int index)
      : csr(tiles.csr),
        first_row(tiles.first_rows[index]),
        rows(tiles.first_rows[index + 1] - first_row),
        first(std::int64_t{index} * Tiles<N>::size - first_row) {
    // Once the last row has ended, the tile is short.
    const std::int64_t left =
        first_row + rows < csr.rows ? Tiles<N>::size : csr.offsets[csr.rows] - first;
    entries = static_cast<int>(
        smaller<std::int64_t>(Tiles<N>::size - rows, larger<std::int64_t>(left, 0)));
    // As many lanes share a row as lets one pass take all rows, and the tail after them.
    while ((2 << team_bits) <= lanes && (rows + 1) << (team_bits + 1) <= Tiles<N>::threads)
      ++team_bits;
  }

  WINDROW_ON_GPU Range range_of(int row) const {
    if (row > rows) return {0, 0};
    const std::int64_t begin = csr.offsets[first_row + row] - first;
    return {static_cast<int>(larger<std::int64_t>(begin, -1)),
            row == rows ? entries : static_cast<int>(csr.offsets[first_row + row + 1] - first)};
  }
};

/// Whether a whole lane group sums a range, and not only its team.
WINDROW_ON_GPU bool is_long_range(int terms, int team) { return terms > 32 * team; }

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
  const int lane = static_cast<unsigned>(gpu::thread_index()) % lanes;
  const int team = 1 << team_bits;
  const int member = lane & (team - 1);
  const bool is_long = is_long_range(end - begin, team);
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
    const Tile<N, lanes> tile(tiles, gpu::block_index());
    const int team = gpu::thread_index() >> tile.team_bits;
    Range range = tile.range_of(team);  // Loaded now, to arrive with the entries.

    const int to_read = epilogue.needs_sums() ? tile.entries : 0;
    if (gpu::is_aligned(values) && gpu::is_aligned(operands.x)) {
      store_products<true>(tile.first, to_read, shared);
    } else {
      store_products<false>(tile.first, to_read, shared);
    }
    gpu::block_barrier();

    for (int row = team; row - team <= tile.rows;
         range = tile.range_of(row += most_threads >> tile.team_bits)) {
      const N sum =
          sum_ranges<lanes>(shared.products, larger(range.begin, 0), range.end, tile.team_bits);
      if (row > tile.rows || team << tile.team_bits != gpu::thread_index()) continue;
      if (row == tile.rows) {
        tiles.tails[gpu::block_index()] = sum;
      } else if (range.begin < 0) {
        tiles.heads[gpu::block_index()] = sum;
      } else {
        epilogue.store(tile.first_row + row, sum);
      }
    }
  }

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

/// The same sums for several vectors. Each thread of MultiplyTiles becomes one for each chunk, and
/// those are neighbours, so that they read a row of X together.
template <class N, int lanes>
struct MultiplyTilesBySeveral : gpu::KernelDefaults {
  using Sum = ViewChunk<N>;
  static constexpr int most_chunks = 2;
  static constexpr int most_threads = Tiles<N>::threads * most_chunks;
  static constexpr int resident_blocks = 3;

  struct Shared {
    Sum of_thread[most_threads];
    N values[Tiles<N>::size];
    std::int32_t columns[Tiles<N>::size];
  };
  Tiles<N> tiles;
  const N* values;
  Several<N> product;
  int chunks;  ///< Of a thread block.
  int groups;  ///< Of so many chunks.

  WINDROW_ON_GPU void operator()(Shared& shared) const {
    const int index = gpu::block_index() / groups;
    const Tile<N, lanes> tile(tiles, index);
    const int thread = gpu::thread_index() / chunks;
    const int chunk = gpu::block_index() % groups * chunks + gpu::thread_index() % chunks;
    const int team = 1 << tile.team_bits;
    const int member = thread & (team - 1);
    const bool reads = chunk * Sum::size < product.count && product.operands.epilogue.needs_sums();
    Sum* const own = shared.of_thread + gpu::thread_index();
    Range range = tile.range_of(thread >> tile.team_bits);
    if (product.operands.epilogue.needs_sums()) stage(tile, shared);
    gpu::block_barrier();

    WINDROW_NO_UNROLL
    for (int row = thread >> tile.team_bits; row - (thread >> tile.team_bits) <= tile.rows;
         range = tile.range_of(row += Tiles<N>::threads >> tile.team_bits)) {
      const int begin = larger(range.begin, 0);
      Sum sum = sum_of_member(shared, begin, reads ? range.end : begin, team, member, chunk);
      for (int distance = 1; distance < team; distance *= 2) {
        if ((member & (2 * distance - 1)) == distance) *own = sum;
        gpu::block_barrier();
        if ((member & (2 * distance - 1)) == 0) sum = sum + own[distance * chunks];
      }
      if (row > tile.rows || member != 0) continue;
      if (row < tile.rows && range.begin >= 0) {
        product.store(tile.first_row + row, chunk, sum);
        continue;
      }
      N* const parts = (row == tile.rows ? tiles.tails : tiles.heads) + index;
      WINDROW_UNROLL
      for (int i = 0; i < Sum::size; ++i) {
        if (chunk * Sum::size + i < product.count)
          parts[(chunk * Sum::size + i) * tiles.count] = sum.of[i];
      }
    }
  }

  WINDROW_ON_GPU void stage(const Tile<N, lanes>& tile, Shared& shared) const {
    const int threads = gpu::block_threads();
    std::int32_t column[Tiles<N>::batch]{};
    N value[Tiles<N>::batch]{};
    WINDROW_UNROLL
    for (int i = 0; i < Tiles<N>::batch; ++i) {
      const int entry = i * threads + gpu::thread_index();
      if (entry >= tile.entries) continue;
      column[i] = tiles.csr.columns[tile.first + entry];
      value[i] = gpu::load_callers<false>(values + tile.first + entry);
    }
    WINDROW_UNROLL
    for (int i = 0; i < Tiles<N>::batch; ++i) {
      const int entry = i * threads + gpu::thread_index();
      if (entry >= tile.entries) continue;
      shared.columns[entry] = column[i];
      shared.values[entry] = value[i];
    }
  }

  /// In a long range, a member stands in for as many neighbouring lanes as fall to it.
  WINDROW_ON_GPU Sum sum_of_member(const Shared& shared, int begin, int end, int team, int member,
                                   int chunk) const {
    const ChunksOfX<N, Sum::size> x(product.X, chunk);
    if (!is_long_range(end - begin, team))
      return sum_of_lane<4>(shared, begin + member, end, team, x);
    const int each = lanes / team;
    RunSums<Sum, lanes == 64 ? 6 : 5> sums;
    WINDROW_NO_UNROLL
    for (int i = 0;; ++i) {
      const Sum sum = sum_of_lane<1>(shared, begin + member * each + i, end, lanes, x);
      if (i + 1 == each) return sums.total(sum);
      sums.add(i, sum);
    }
  }

  template <int together>
  WINDROW_ON_GPU static Sum sum_of_lane(const Shared& shared, int entry, int end, int stride,
                                        const ChunksOfX<N, Sum::size>& x) {
    Sum sum{};
    WINDROW_NO_UNROLL
    for (; entry < end; entry += together * stride) {
      Sum factors[together];
      WINDROW_UNROLL
      for (int i = 0; i < together; ++i)
        factors[i] = x.at(shared.columns[smaller(entry + i * stride, end - 1)]);
      WINDROW_UNROLL
      for (int i = 0; i < together; ++i) {
        if (entry + i * stride < end)
          sum = sum + fused_widened(shared.values[entry + i * stride], factors[i], Sum{});
      }
    }
    return sum;
  }
};

/// A thread for each tile and vector finishes the row that ends there, if it began in an earlier
/// tile.
template <class N, int lanes>
struct JoinTiles : gpu::KernelDefaults {
  Tiles<N> tiles;
  PendingEpilogue<N> epilogue;
  Dense<N> Z;
  int vectors;

  WINDROW_ON_GPU void operator()() const {
    const int tile = gpu::block_index() / vectors * most_threads + gpu::thread_index();
    const int vector = gpu::block_index() % vectors;
    const bool ends_a_row =
        tile < tiles.count && tiles.first_rows[tile + 1] > tiles.first_rows[tile];
    const std::int32_t row = ends_a_row ? tiles.first_rows[tile] : 0;
    const int opening = ends_a_row ? static_cast<int>(tiles.opening(row)) : tile;
    const N earlier = sum_ranges<lanes>(tiles.tails + vector * tiles.count, opening, tile, 0);
    if (opening < tile)
      epilogue.store(Z.place(row, vector), earlier + tiles.heads[vector * tiles.count + tile]);
  }
};

/// `multiply(tiles, lanes)` is the second of the three launches.
template <class N, class Multiply>
void run_tiles(const Device& device, const Slices& csr, const PendingEpilogue<N>& epilogue,
               const Dense<N>& Z, int vectors, const Multiply& multiply) {
  const std::int64_t count = divide_up(csr.rows + csr.slots, Tiles<N>::size);
  const std::int64_t parts = count * vectors;
  N* const scratch = state_of(device).scratch<N>(2 * parts + count + 1);
  const Tiles<N> tiles{csr, count, scratch, scratch + parts,
                       reinterpret_cast<std::int32_t*>(scratch + 2 * parts)};
  OnGpu(device).for_each(count + 1, FindFirstRows<N>{tiles});
  gpu::with_lanes(device, [&](auto lanes) {
    using Join = JoinTiles<N, lanes>;
    multiply(tiles, lanes);
    gpu::launch(device, divide_up(count, Join::most_threads) * vectors,
                Join{{}, tiles, epilogue, Z, vectors});
  });
}

}  // namespace

template <class N>
void multiply_csr(const OnGpu& exec, const Slices& csr, const N* values,
                  const Operands<N>& operands) {
  const auto multiply = [&](const Tiles<N>& tiles, auto lanes) {
    gpu::launch(exec.device(), tiles.count, MultiplyTiles<N, lanes>{{}, tiles, values, operands});
  };
  run_tiles<N>(exec.device(), csr, operands.epilogue, {nullptr, 1, 0}, 1, multiply);
}

template <class N>
void multiply_csr_several(const OnGpu& exec, const Slices& csr, const N* values,
                          const Several<N>& product) {
  const auto multiply = [&](const Tiles<N>& tiles, auto lanes) {
    using Kernel = MultiplyTilesBySeveral<N, lanes>;
    const int all = divide_up(product.count, Kernel::Sum::size);
    const int groups = divide_up(all, Kernel::most_chunks);
    const int chunks = divide_up(all, groups);
    gpu::launch(exec.device(), tiles.count * groups,
                Kernel{{}, tiles, values, product, chunks, groups}, Tiles<N>::threads * chunks);
  };
  run_tiles(exec.device(), csr, product.operands.epilogue, product.Z, product.count, multiply);
}

#define WINDROW_INSTANTIATE(T)                                                      \
  template void multiply_csr(const OnGpu&, const Slices&, const Number<T>*,         \
                             const Operands<Number<T>>&);                           \
  template void multiply_csr_several(const OnGpu&, const Slices&, const Number<T>*, \
                                     const Several<Number<T>>&);
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::sparse
