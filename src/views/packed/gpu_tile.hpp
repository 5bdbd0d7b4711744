#pragma once

// Larger problems. Rows and columns are cut into the same bands, and a lane group takes a tile,
// where two bands cross. Its lanes keep their rows' sums and go through the columns, whose sums
// they add up among themselves. Groups never wait for each other.

#include <cstdint>

#include "gpu/kernel.hpp"
#include "views/packed/problems.hpp"

namespace windrow::packed {

/// Narrower tiles write more partial sums. On an H100, bands of 32 are 12% slower at order 8,192.
inline constexpr int widest_band = 128;

/// What each band of columns adds to each row of each problem.
template <class N>
struct PartialSums {
  N* sums;
  std::int64_t rows;  ///< Of all problems.
  int bands;

  WINDROW_ON_GPU N* at(int band, std::int64_t row) const { return sums + band * rows + row; }
};

/// A tile's columns, in shared memory.
template <class N>
struct alignas(16) TileColumns {
  N x[widest_band];
  N sums[widest_band];
};

/// One lane's part in a tile. It has a row in each slice of `lanes` rows.
template <class N, int lanes>
struct TileLane {
  static constexpr int all_slices = widest_band / lanes;
  static constexpr int full_columns_in_flight = sizeof(N) == 16 ? 4 : 8;

  int lane;
  int rows;
  int cols;
  bool on_diagonal;
  int direction;         ///< From a value to the one below it.
  const N* value;        ///< This lane's first, in the next column to load.
  unsigned next_length;  ///< Of that column.
  N x[all_slices];
  N sums[all_slices];

  /// Multiplies the columns from `begin` to `end`, which have no values beyond so many slices.
  /// Loads are issued a turn ahead, so that they travel while the lanes add up their columns.
  template <int slices, bool aligned>
  WINDROW_ON_GPU void sweep(int begin, int end, TileColumns<N>& columns) {
    constexpr int width = full_columns_in_flight * all_slices / slices / (aligned ? 1 : 2);
    N values[width][slices];
    load<aligned>(values, begin, end);
    WINDROW_NO_UNROLL
    for (int first = begin;; first += width) {
      N column_sums[width];
      WINDROW_UNROLL
      for (int j = 0; j < width; ++j) {
        column_sums[j] = multiply(values[j], gpu::load_writable<true>(columns.x + first + j),
                                  rows_left(first + j, end));
      }
      const bool goes_on = first + width < end;
      if (goes_on) load<aligned>(values, first + width, end);
      const N total = gpu::sum_each_over_lanes<lanes>(column_sums, lane);
      constexpr unsigned sharing = lanes / width;
      if (lane % sharing == 0)
        gpu::store_callers(columns.sums + first + lane / sharing, total, true);
      if (!goes_on) return;
    }
  }

  /// The rows that a column has above the diagonal, from this lane's first on.
  WINDROW_ON_GPU int rows_left(int col, int end) const {
    return (col < end ? (on_diagonal ? col : rows) : 0) - lane;
  }

  template <bool aligned, int width, int slices>
  WINDROW_ON_GPU void load(N (&values)[width][slices], int first, int end) {
    WINDROW_UNROLL
    for (int j = 0; j < width; ++j) {
      WINDROW_UNROLL
      for (int slice = 0; slice < slices; ++slice) {
        values[j][slice] = slice * lanes < rows_left(first + j, end)
                               ? gpu::load_callers<aligned, true>(value + direction * slice * lanes)
                               : N{};
      }
      value += std::int64_t{direction} * static_cast<int>(next_length++);
    }
  }

  /// Uses each value for its row and, mirrored, for its column, whose sum it returns.
  template <int slices>
  WINDROW_ON_GPU N multiply(const N (&column)[slices], N factor, int count) {
    N sum{};
    WINDROW_UNROLL
    for (int slice = 0; slice < slices; ++slice) {
      if (slice * lanes < count) {
        sums[slice] = fused(column[slice], factor, sums[slice]);
        sum = fused(conjugate_if(true, column[slice]), x[slice], sum);
      }
    }
    return sum;
  }
};

/// Takes upper triangles, which may run backwards in memory. With one band it stores the results.
template <class N, int lanes>
struct TileProduct : gpu::KernelDefaults {
  using Lane = TileLane<N, lanes>;
  static constexpr int most_threads = 128;
  /// Few enough threads that the loads which each has in flight fit in its registers.
  static constexpr int resident_blocks = 3;

  struct Shared {
    TileColumns<N> columns[most_threads / lanes];
  };

  Problems<N> problems;
  PartialSums<N> partial;
  int band;

  struct Tile {
    std::int64_t problem;
    int row_band;
    int col_band;
  };

  WINDROW_ON_GPU void operator()(Shared& shared) const {
    const unsigned group = static_cast<unsigned>(gpu::thread_index()) / lanes;
    const unsigned groups = static_cast<unsigned>(gpu::block_threads()) / lanes;
    const Tile tile = tile_numbered(std::int64_t{gpu::block_index()} * groups + group);
    if (tile.col_band >= partial.bands) return;
    TileColumns<N>& columns = shared.columns[group];

    const bool needs_sums = problems.epilogue.needs_sums();
    Lane lane = start(tile, needs_sums, columns);
    gpu::group_barrier();
    if (needs_sums) multiply(lane, columns);
    gpu::group_barrier();
    gpu::read_by_lanes(*this).store(tile, lane, columns);
  }

  /// A block lasts as long as its fullest tile, so it takes the same tile of neighbouring problems.
  /// Those of one problem are numbered as values are stored, so neighbours read the same columns.
  WINDROW_ON_GPU Tile tile_numbered(std::int64_t number) const {
    const std::int64_t within = number / problems.count;
    const std::int64_t problem = number - within * problems.count;
    const std::int64_t col_band = column_holding(within);
    return {problem, static_cast<int>(within - triangular(col_band)), static_cast<int>(col_band)};
  }

  /// Reads x, and the diagonal, which the sweeps leave out.
  WINDROW_ON_GPU Lane start(const Tile& tile, bool needs_sums, TileColumns<N>& columns) const {
    const std::int64_t first_row = tile.row_band * band;
    const std::int64_t first_col = tile.col_band * band;
    Lane lane{};
    lane.lane = static_cast<unsigned>(gpu::thread_index()) % lanes;
    lane.cols = smaller(band, static_cast<int>(problems.n - first_col));
    lane.on_diagonal = tile.row_band == tile.col_band;
    lane.rows = lane.on_diagonal ? lane.cols : band;
    lane.direction = static_cast<int>(problems.A.increment);
    lane.next_length = first_col + 1;
    if (needs_sums)
      lane.value = &problems.A.at(tile.problem, triangular(first_col) + first_row + lane.lane);

    N factors[Lane::all_slices]{};
    RealOf<N> diagonal[Lane::all_slices]{};
    if (needs_sums) {
      WINDROW_UNROLL
      for (int slice = 0; slice < Lane::all_slices; ++slice) {
        const int i = slice * lanes + lane.lane;
        const std::int64_t col = first_col + smaller(i, lane.cols - 1);
        factors[slice] = problems.factor(tile.problem, col);
        lane.x[slice] = problems.factor(tile.problem, first_row + smaller(i, lane.rows - 1));
        if (lane.on_diagonal)
          diagonal[slice] = real_part(problems.A.at(tile.problem, triangular(col) + col));
      }
    }
    WINDROW_UNROLL
    for (int slice = 0; slice < Lane::all_slices; ++slice) {
      gpu::store_callers(columns.x + slice * lanes + lane.lane, factors[slice], true);
      gpu::store_callers(columns.sums + slice * lanes + lane.lane, N{}, true);
      if (lane.on_diagonal) lane.sums[slice] = fused_real(diagonal[slice], factors[slice], N{});
    }
    return lane;
  }

  /// Short columns are taken more at a time, to keep as many loads in flight.
  WINDROW_ON_GPU static void multiply(Lane& lane, TileColumns<N>& columns) {
    if constexpr (is_complex<N>) {
      if (!gpu::is_aligned(lane.value))
        return lane.template sweep<Lane::all_slices, false>(0, lane.cols, columns);
    }
    constexpr int half = widest_band / 2;
    const int short_cols = lane.rows <= half ? lane.cols : lane.on_diagonal ? half : 0;
    if (short_cols > 0) lane.template sweep<Lane::all_slices / 2, true>(0, short_cols, columns);
    if (short_cols < lane.cols)
      lane.template sweep<Lane::all_slices, true>(short_cols, lane.cols, columns);
  }

  WINDROW_ON_GPU void store(const Tile& tile, const Lane& lane,
                            const TileColumns<N>& columns) const {
    const auto store_partial = [&](int own_band, int other_band, int i, N sum) {
      const std::int64_t row = tile.problem * problems.n + own_band * band + i;
      gpu::store_callers(partial.at(other_band, row), sum, true);
    };
    WINDROW_UNROLL
    for (int slice = 0; slice < Lane::all_slices; ++slice) {
      const int i = slice * lanes + lane.lane;
      N sum = gpu::load_writable<true>(columns.sums + i);
      if (lane.on_diagonal) {
        sum = sum + lane.sums[slice];
      } else if (i < lane.rows) {
        store_partial(tile.row_band, tile.col_band, i, lane.sums[slice]);
      }
      if (i >= lane.cols) continue;
      if (partial.bands == 1) {
        problems.store(tile.problem, i, sum);
      } else {
        store_partial(tile.col_band, tile.row_band, i, sum);
      }
    }
  }
};

}  // namespace windrow::packed
