// One launch multiplies a BsrView. Its first thread blocks are the scouts, which find and sum the
// long block rows. The others have a team for each band of the remaining block rows.

#include "block/gpu_walk.hpp"
#include "block/product.hpp"
#include "core/device_state.hpp"

namespace windrow::block {
namespace {

#ifndef BATCH
#define BATCH 8
#endif
#ifndef RES
#define RES 4
#endif

/// A thread's place: in which team, and over which value of which of the team's blocks.
struct Place {
  int team;
  int depth;
  int row;
  int col;
};

template <class N, bool in_passes>
struct BsrProduct : gpu::KernelDefaults {
  static constexpr int most_threads = largest_thread_block;
  static constexpr int resident_blocks = RES;
  static constexpr int batch = sizeof(N) == 16 ? 4 : BATCH;

  struct Shared {
    N sums[most_threads];
    std::int32_t found[most_threads];
    bool is_last;
  };

  Blocks blocks;
  GpuPlan plan;
  const N* values;
  Operands<N> operands;
  N* partial_sums;  ///< For each scout, of a row that began earlier and of one that goes on.
  unsigned* arrivals;

  WINDROW_ON_GPU void operator()(Shared& shared) const {
    if (gpu::block_index() >= plan.scouts) {
      multiply_short_rows(gpu::block_index() - plan.scouts, shared);
    } else if (operands.epilogue.needs_sums()) {
      scout(shared);
    }
  }

  WINDROW_ON_GPU Place place() const {
    const int team = plan.team.quotient(gpu::thread_index());
    const int in_team = gpu::thread_index() - team * plan.team.value;
    const int depth = plan.layer.quotient(in_team);
    const int in_layer = in_team - depth * plan.layer.value;
    const int line = plan.line.quotient(in_layer);
    const int in_line = in_layer - line * plan.line.value;
    return {team, depth, blocks.by_columns ? in_line : line, blocks.by_columns ? line : in_line};
  }

  /// One thread's sum over `count` blocks that are `stride` apart.
  WINDROW_ON_GPU N walk(std::int64_t first, int count, int stride, int row, int col) const {
    Walk<N, in_passes> steps(blocks, plan, values, first, stride, row, col);
    if constexpr (is_complex<N>) {
      if (!gpu::is_aligned(values) || !gpu::is_aligned(operands.x)) {
        return steps.template sum<2, false>(count, operands.x);
      }
    }
    return steps.template sum<batch, true>(count, operands.x);
  }

  /// `sums` has a line of `outputs` for each member. Thread i gets the total of output i.
  WINDROW_ON_GPU static N add_members(N* sums, int outputs, int members) {
    constexpr int most_in_turn = 32;
    const int thread = gpu::thread_index();
    gpu::block_barrier();
    while (members > most_in_turn) {
      const int kept = divide_up(members, 2);
      if (thread < (members - kept) * outputs)
        sums[thread] = sums[thread] + sums[thread + kept * outputs];
      members = kept;
      gpu::block_barrier();
    }
    N total{};
    if (thread >= outputs) return total;
    for (int member = 0; member < members; ++member)
      total = total + sums[member * outputs + thread];
    return total;
  }

  /// What a team takes.
  struct Band {
    std::int64_t block_row;
    int first_row;  ///< In the block.
  };
  WINDROW_ON_GPU Band band_of(int thread_block, int team) const {
    const std::int64_t job = std::int64_t{thread_block} * plan.teams + team;
    if (plan.bands == 1) return {job, 0};
    // There are no more bands than rows, and a few.
    const unsigned block_row = static_cast<unsigned>(job) / plan.bands;
    return {block_row, static_cast<int>(job - block_row * plan.bands) * plan.rows};
  }

  WINDROW_ON_GPU bool is_row(std::int64_t block_row, unsigned row) const {
    return row < static_cast<unsigned>(blocks.height) &&
           block_row * blocks.height + row < blocks.rows;
  }

  WINDROW_ON_GPU void multiply_short_rows(int thread_block, Shared& shared) const {
    const Place at = place();
    const int outputs = plan.teams * plan.rows;
    if (at.team < plan.teams) {
      const Band band = band_of(thread_block, at.team);
      const int row = band.first_row + at.row;
      bool is_own = is_row(band.block_row, row);
      N sum{};
      if (is_own && operands.epilogue.needs_sums()) {
        const std::int64_t first = blocks.offsets[band.block_row];
        const std::int64_t length = blocks.offsets[band.block_row + 1] - first;
        is_own = length <= plan.longest;
        const unsigned mine = is_own ? static_cast<int>(length) + plan.depth - 1 - at.depth : 0;
        sum = walk(first + at.depth, mine / plan.depth, plan.depth, row, at.col);
      }
      const int output = at.team * plan.rows + at.row;
      const int member = at.depth * plan.cols + at.col;
      shared.sums[member * outputs + output] = sum;
      if (member == 0) {
        shared.found[output] =
            is_own ? static_cast<std::int32_t>(band.block_row * blocks.height + row) : -1;
      }
    }
    const N total = add_members(shared.sums, outputs, plan.depth * plan.cols);
    if (gpu::thread_index() < outputs && shared.found[gpu::thread_index()] >= 0) {
      operands.epilogue.store(shared.found[gpu::thread_index()], total);
    }
  }

  /// The block row that holds a block if that row is long, or else -1.
  WINDROW_ON_GPU std::int32_t long_row_holding(std::int64_t block) const {
    std::int32_t low = 0;
    std::int32_t high = blocks.block_rows;
    std::int64_t begin = 0;
    std::int64_t end = blocks.count;
    while (end - begin > plan.longest) {
      if (high - low == 1) return low;
      const std::int32_t middle = low + (high - low) / 2;
      const std::int64_t offset = blocks.offsets[middle];
      (offset <= block ? low : high) = middle;
      (offset <= block ? begin : end) = offset;
    }
    return -1;
  }

  /// A long row that reaches into the span holds one of its ends or one of the probes between.
  WINDROW_ON_GPU void scout(Shared& shared) const {
    const std::int64_t begin = gpu::block_index() * plan.span;
    const std::int64_t end = smaller(begin + plan.span, blocks.count);
    const std::int64_t probe = begin + std::int64_t{gpu::thread_index()} * plan.longest;
    const bool probes = probe < end + plan.longest;
    shared.found[gpu::thread_index()] = probes ? long_row_holding(smaller(probe, end - 1)) : -1;
    gpu::block_barrier();

    std::int32_t previous = -1;
    WINDROW_NO_UNROLL
    for (int i = 0; std::int64_t{i - 1} * plan.longest < end - begin; ++i) {
      const std::int32_t block_row = shared.found[i];
      if (block_row <= previous) continue;
      previous = block_row;
      multiply_long_row(block_row, shared);
    }
  }

  /// All teams work on the part of the row in this span. If there are other parts, the last scout
  /// to finish one adds them all, in the same order every time.
  WINDROW_ON_GPU void multiply_long_row(std::int32_t block_row, Shared& shared) const {
    const std::int64_t span_begin = gpu::block_index() * plan.span;
    const std::int64_t row_begin = blocks.offsets[block_row];
    const std::int64_t row_end = blocks.offsets[block_row + 1];
    const std::int64_t begin = larger(row_begin, span_begin);
    const auto length = static_cast<unsigned>(smaller(row_end, span_begin + plan.span) - begin);
    const auto first_scout = static_cast<int>(row_begin / plan.span);
    const int parts = static_cast<int>((row_end - 1) / plan.span) - first_scout + 1;
    const auto partial_sum = [&](int part, unsigned row) {
      return partial_sums + (2LL * (first_scout + part) + (part == 0 ? 1 : 0)) * blocks.height +
             row;
    };
    const auto store = [&](unsigned row, N total) {
      operands.epilogue.store(std::int64_t{block_row} * blocks.height + row, total);
    };

    const int stride = plan.teams * plan.depth;
    const auto sum_part = [&](int row, int layer, int col) {
      return walk(begin + layer, (length + stride - 1 - layer) / stride, stride, row, col);
    };
    for_each_band(block_row, shared, sum_part, [&](unsigned row, N total) {
      if (parts == 1) return store(row, total);
      *partial_sum(gpu::block_index() - first_scout, row) = total;
    });
    if (parts == 1 || !gpu::arrive_as_block(arrivals + first_scout, parts, shared.is_last)) return;

    const auto add_parts = [&](int row, int layer, int col) {
      N sum{};
      WINDROW_NO_UNROLL
      for (int part = layer * plan.cols + col; part < parts; part += stride * plan.cols) {
        sum = sum + gpu::load_published(partial_sum(part, row));
      }
      return sum;
    };
    for_each_band(block_row, shared, add_parts, store);
  }

  /// For each row, calls `finish(row, total)` with the total of `term(row, layer, col)` over the
  /// layers of all teams.
  template <class Term, class Finish>
  WINDROW_ON_GPU void for_each_band(std::int32_t block_row, Shared& shared, const Term& term,
                                    const Finish& finish) const {
    WINDROW_NO_UNROLL
    for (unsigned first = 0; first < static_cast<unsigned>(blocks.height); first += plan.rows) {
      const Place at = place();
      const int layer = at.team * plan.depth + at.depth;
      if (at.team < plan.teams) {
        shared.sums[(layer * plan.cols + at.col) * plan.rows + at.row] =
            is_row(block_row, first + at.row) ? term(first + at.row, layer, at.col) : N{};
      }
      const N total = add_members(shared.sums, plan.rows, plan.teams * plan.depth * plan.cols);
      const unsigned row = first + gpu::thread_index();
      if (gpu::thread_index() < plan.rows && is_row(block_row, row)) finish(row, total);
      gpu::block_barrier();
    }
  }
};

template <class Kernel, class N>
void launch_product(const Device& device, const Blocks& blocks, const GpuPlan& plan,
                    const N* values, const Operands<N>& operands) {
  detail::DeviceState& state = device.state();
  const int meeting = plan.scouts > 1 ? plan.scouts : 0;
  const Kernel kernel{{},
                      blocks,
                      plan,
                      values,
                      operands,
                      state.scratch<N>(2LL * meeting * blocks.height),
                      state.arrival_counters(meeting)};
  const std::int64_t jobs = std::int64_t{blocks.block_rows} * plan.bands;
  gpu::launch(device, plan.scouts + divide_up(jobs, plan.teams), kernel, plan.threads);
}

}  // namespace

template <class N>
void ProductOnGpu::multiply(const Device& device, const Blocks& blocks, const N* values,
                            const Operands<N>& operands) {
  const GpuPlan plan = plan_product(device, blocks, sizeof(N));
  if (plan.passes > 1) {
    launch_product<BsrProduct<N, true>>(device, blocks, plan, values, operands);
  } else {
    launch_product<BsrProduct<N, false>>(device, blocks, plan, values, operands);
  }
}

#define WINDROW_INSTANTIATE(T)                                                         \
  template void ProductOnGpu::multiply(const Device&, const Blocks&, const Number<T>*, \
                                       const Operands<Number<T>>&);
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::block
