// Chooses the kernels for packed products.

#include <bit>

#include "device/device_state.hpp"
#include "views/packed/gpu_rows.hpp"
#include "views/packed/gpu_staged.hpp"
#include "views/packed/gpu_tile.hpp"
#include "views/packed/product.hpp"

namespace windrow::packed {
namespace {

/// Adds the partial sums of each row, which several threads share, in a fixed order.
template <class N>
struct AddBands : gpu::KernelDefaults {
  static constexpr bool launches_early = true;
  static constexpr int batch = 8;

  struct Shared {
    N sums[most_threads];
  };

  Problems<N> problems;
  PartialSums<N> partial;
  int row_bits;  ///< Of the rows in a thread block.

  WINDROW_ON_GPU void operator()(Shared& shared) const {
    const int rows = 1 << row_bits;
    const int thread = gpu::thread_index();
    const std::int64_t row = (std::int64_t{gpu::block_index()} << row_bits) + (thread & (rows - 1));
    N sum = row < partial.rows ? sum_bands(row, thread >> row_bits, most_threads >> row_bits) : N{};
    shared.sums[thread] = sum;
    gpu::block_barrier();
    if (thread >= rows || row >= partial.rows) return;
    for (int other = thread + rows; other < most_threads; other += rows)
      sum = sum + shared.sums[other];
    const std::int64_t problem = row / problems.n;
    problems.store(problem, row - problem * problems.n, sum);
  }

  WINDROW_ON_GPU N sum_bands(std::int64_t row, int first, int step) const {
    N sum{};
    WINDROW_NO_UNROLL
    for (; first < partial.bands; first += batch * step) {
      N terms[batch];
      WINDROW_UNROLL
      for (int i = 0; i < batch; ++i) {
        const int band = first + i * step;
        terms[i] = band < partial.bands ? gpu::load_writable<true>(partial.at(band, row)) : N{};
      }
      WINDROW_UNROLL
      for (const N& term : terms) sum = sum + term;
    }
    return sum;
  }
};

template <class N>
void add_bands(const Device& device, const Problems<N>& problems, const PartialSums<N>& partial) {
  using Kernel = AddBands<N>;
  constexpr unsigned most_sharing = 16;
  const unsigned sharing =
      smaller(std::bit_ceil<unsigned>(divide_up(partial.bands, Kernel::batch)), most_sharing);
  const unsigned rows = Kernel::most_threads / sharing;
  gpu::launch(device, divide_up(partial.rows, rows),
              Kernel{{}, problems, partial, std::countr_zero(rows)});
}

template <class N>
void multiply_staged(const Device& device, const Problems<N>& problems) {
  using Kernel = StagedProduct<N>;
  const auto room = static_cast<int>(Kernel::room_for(problems.n));
  // A small batch is spread over the whole GPU.
  const std::int64_t blocks = gpu::properties_of(device).resident_threads / Kernel::most_threads;
  const auto per_block = static_cast<int>(
      smaller<std::int64_t>(smaller(Kernel::capacity / room, Kernel::most_threads / problems.n),
                            divide_up(problems.count, larger<std::int64_t>(blocks / 4, 1))));
  gpu::launch(device, divide_up(problems.count, per_block),
              Kernel{{},
                     problems,
                     room,
                     per_block,
                     SmallDivisor(Kernel::most_threads / per_block),
                     SmallDivisor(problems.n)});
}

template <class N>
void multiply_rows(const Device& device, const Problems<N>& problems) {
  gpu::with_lanes(device, [&](auto lanes) {
    using Kernel = RowProduct<N, lanes>;
    gpu::launch(device, divide_up(problems.count * problems.n, Kernel::rows_per_block),
                Kernel{{}, problems}, Kernel::most_threads);
  });
}

/// The widest that makes enough tiles to fill the GPU.
int choose_band(const Device& device, std::int64_t count, std::int64_t n) {
  constexpr int narrowest_band = 16;
  const auto& gpu = gpu::properties_of(device);
  const int enough = gpu.resident_threads / gpu.lanes / 16;
  int band = widest_band;
  while (band > narrowest_band && count * triangular(divide_up(n, band)) < enough) band /= 2;
  return band;
}

template <class N>
void launch_tiles(const Device& device, const Problems<N>& problems, int band, int bands) {
  const std::int64_t tiles = problems.count * triangular<std::int64_t>(bands);
  PartialSums<N> partial{nullptr, problems.count * problems.n, bands};
  if (bands > 1) partial.sums = state_of(device).scratch<N>(bands * partial.rows);
  gpu::with_lanes(device, [&](auto lanes) {
    using Kernel = TileProduct<N, lanes>;
    const int threads = smaller(state_of(device).tuning.block.value_or(64), Kernel::most_threads);
    gpu::launch(device, divide_up(tiles, threads / lanes), Kernel{{}, problems, partial, band},
                threads);
  });
  if (bands > 1) add_bands(device, problems, partial);
}

/// Problems that share a matrix could have more partial sums than it has values, so a batch is
/// taken in rounds. The first is the largest, and takes the scratch memory for all.
template <class N>
void multiply_tiles(const Device& device, const Problems<N>& problems) {
  constexpr int usual_scratch = 16 << 20;  // Enough for a round to read about a gigabyte.
  const Tuning& tuning = state_of(device).tuning;
  const int band = tuning.band.value_or(choose_band(device, problems.count, problems.n));
  const std::int64_t bands = divide_up(std::int64_t{problems.n}, band);
  const std::int64_t bytes_each = bands * problems.n * std::int64_t{sizeof(N)};
  const std::int64_t per_round =
      bands == 1 ? problems.count
                 : larger<std::int64_t>(tuning.scratch.value_or(usual_scratch) / bytes_each, 1);
  for (std::int64_t first = 0; first < problems.count; first += per_round) {
    launch_tiles(device, problems.part(first, per_round), band, static_cast<int>(bands));
  }
}

}  // namespace

template <class N>
void multiply(const OnGpu& exec, const Problems<N>& problems) {
  const Device& device = exec.device();
  if (problems.epilogue.alpha_is_known_zero()) {
    return add_bands(device, problems, {nullptr, problems.count * problems.n, 0});
  }
  using Staged = StagedProduct<N>;
  constexpr int usual_row_wise = triangular(1024);
  const Tuning& tuning = state_of(device).tuning;
  const Problems<N> upper = problems.as_upper();
  if (upper.n <= tuning.staged.value_or(widest_band) &&
      Staged::room_for(upper.n) <= Staged::capacity)
    return multiply_staged(device, upper);
  // Going by rows reads each value twice, but saves a launch, which is half of a small product.
  if (upper.count <= tuning.row_wise.value_or(usual_row_wise) / upper.values_each())
    return multiply_rows(device, upper);
  multiply_tiles(device, upper);
}

#define WINDROW_INSTANTIATE(T) template void multiply(const OnGpu&, const Problems<Number<T>>&);
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::packed
