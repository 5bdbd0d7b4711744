// The kernel families of a SellView. sell_plan.cpp chooses among them.

#include <bit>
#include <limits>

#include "gpu/executor.hpp"
#include "sparse/views/backend.hpp"
#include "sparse/views/gpu_sell_steps.hpp"

namespace windrow::sparse {
namespace {

constexpr int any_width = std::numeric_limits<int>::max();

template <int lanes>
WINDROW_ON_GPU unsigned group_in_grid(int block) {
  return block * (static_cast<unsigned>(gpu::block_threads()) / lanes) +
         static_cast<unsigned>(gpu::thread_index()) / lanes;
}

template <class N>
struct SellKernel : gpu::KernelDefaults {
  static constexpr int most_threads = largest_block;
  static constexpr int resident_blocks = is_complex<N> ? 2 : SELL_BLOCKS;
};

/// Families `row` and `team`: a lane, or several, for each row.
template <class N, int lanes, bool alone>
struct ByRows : SellKernel<N> {
  SellSteps<N, lanes> steps;
  int team_bits;

  WINDROW_ON_GPU void operator()() const {
    const int bits = alone ? 0 : team_bits;
    steps.multiply_by_group(group_in_grid<lanes>(gpu::block_index()) * (lanes >> bits),
                            steps.slices.rows, bits, any_width, steps.operands.epilogue.read());
  }
};

/// Family `slice`: a lane group for each slice, whatever its height.
template <class N, int lanes>
struct BySlices : SellKernel<N> {
  SellSteps<N, lanes> steps;
  int team_bits;

  WINDROW_ON_GPU void operator()() const {
    const unsigned slice = group_in_grid<lanes>(gpu::block_index());
    if (slice >= static_cast<unsigned>(steps.slices.count)) return;
    const Epilogue<N> epilogue = steps.operands.epilogue.read();
    const unsigned first = slice * steps.slices.height;
    const unsigned end = first + steps.slices.rows_in(slice);
    for (unsigned row = first; row < end; row += lanes >> team_bits) {
      steps.multiply_by_group(row, end, team_bits, any_width, epilogue);
    }
  }
};

/// Family `block`: a block for each slice.
template <class N, int lanes>
struct ByBlocks : SellKernel<N> {
  struct Shared {
    N sums[largest_block];
  };
  SellSteps<N, lanes> steps;

  WINDROW_ON_GPU void operator()(Shared& shared) const {
    const Epilogue<N> epilogue = steps.operands.epilogue.read();
    const int slice = gpu::block_index();
    const Slices& slices = steps.slices;
    const int width = steps.over_height(slices.offsets[slice + 1] - slices.offsets[slice]);
    steps.multiply_by_block(slice, 0, epilogue.needs_sums() ? width : 0, shared.sums,
                            [&](int row, N sum) { epilogue.store(slice * slices.height + row, sum); });
  }
};

/// Where the parts of slices that cross from span to span wait to be added. A span is the slots of
/// one block of family `chunks`.
template <class N>
struct SpanSums {
  std::int64_t slots_each;
  N* sums;               ///< For each span, those of the slice that enters it and that leaves it.
  std::int32_t* opened;  ///< For each span, the slice that starts in it and leaves it, or -1.

  WINDROW_ON_GPU N* of(std::int64_t span, bool starts_here, int height) const {
    return sums + (2 * span + (starts_here ? 1 : 0)) * height;
  }
};

/// Family `chunks`, which is safe for any skew. Most blocks multiply narrow slices by rows. Among
/// them, others each take a span of equal chunks, and multiply what wide slices have there.
///
/// A slice is wide if it is larger than a chunk, so it holds the first slot of at least one. Its steps
/// before the first such slot go with that chunk.
template <class N, int lanes, bool alone>
struct ByChunks : SellKernel<N> {
  struct Shared {
    N sums[largest_block];
    std::int32_t wide_slice[most_chunks_per_block];
  };
  SellSteps<N, lanes> steps;
  SpanSums<N> spans;
  int team_bits;
  int narrow;
  int chunks;
  unsigned span_count;
  int period_bits;  ///< Every so many blocks takes a span, so its search hides behind the others.

  WINDROW_ON_GPU void operator()(Shared& shared) const {
    const Epilogue<N> epilogue = steps.operands.epilogue.read();
    const unsigned block = gpu::block_index();
    const unsigned span = block >> period_bits;
    if (span < span_count && span << period_bits == block) return multiply_span(span, epilogue, shared);
    const int bits = alone ? 0 : team_bits;
    const unsigned group = group_in_grid<lanes>(block - smaller(span + 1, span_count));
    steps.multiply_by_group(group * (lanes >> bits), steps.slices.rows, bits, narrow, epilogue);
  }

  WINDROW_ON_GPU void multiply_span(int span, const Epilogue<N>& epilogue, Shared& shared) const {
    const Slices& slices = steps.slices;
    const std::int64_t chunk_slots = std::int64_t{narrow} * slices.height;
    const auto start_of = [&](int chunk) { return span * spans.slots_each + chunk * chunk_slots; };
    if (const int chunk = gpu::thread_index(); chunk < chunks) {
      shared.wide_slice[chunk] = wide_slice_at(start_of(chunk), chunk_slots);
    }
    gpu::block_barrier();

    std::int32_t opened = -1;
    for (int chunk = 0, next = 1; chunk < chunks; chunk = next++) {
      const std::int32_t slice = shared.wide_slice[chunk];
      if (slice < 0) continue;
      while (next < chunks && shared.wide_slice[next] == slice) ++next;
      const std::int64_t first = slices.offsets[slice];
      const std::int64_t last = slices.offsets[slice + 1];
      const bool starts = start_of(chunk) - first < chunk_slots;
      const bool ends = last <= start_of(next);
      if (starts && !ends) opened = slice;

      const int begin = starts ? 0 : steps.over_height(start_of(chunk) - first);
      const int end = steps.over_height(smaller(last, start_of(next)) - first);
      N* const waiting = starts && ends ? nullptr : spans.of(span, starts, slices.height);
      steps.multiply_by_block(slice, begin, epilogue.needs_sums() ? end : 0, shared.sums,
                              [&](int row, N sum) {
                                if (waiting != nullptr) {
                                  waiting[row] = sum;
                                } else {
                                  epilogue.store(slice * slices.height + row, sum);
                                }
                              });
    }
    if (gpu::thread_index() == 0) spans.opened[span] = opened;
  }

  WINDROW_ON_GPU std::int32_t wide_slice_at(std::int64_t slot, std::int64_t chunk_slots) const {
    const Slices& slices = steps.slices;
    if (slot >= slices.slots) return -1;
    const std::int32_t slice = slices.slice_holding(slot);
    return slices.offsets[slice + 1] - slices.offsets[slice] > chunk_slots ? slice : -1;
  }
};

/// The second pass of family `chunks`: a thread for each row that a span opened adds its parts in
/// order, and alone writes its result.
template <class N>
struct CloseSpans {
  Slices slices;
  SpanSums<N> spans;
  PendingEpilogue<N> epilogue;

  WINDROW_ON_GPU void operator()(std::int64_t i) const {
    const std::int64_t span = i / slices.height;
    const auto row = static_cast<int>(i % slices.height);
    const std::int32_t slice = spans.opened[span];
    if (slice < 0 || row >= slices.rows_in(slice)) return;
    const std::int64_t last_span = (slices.offsets[slice + 1] - 1) / spans.slots_each;
    N sum = spans.of(span, true, slices.height)[row];
    for (std::int64_t next = span + 1; next <= last_span; ++next) {
      sum = sum + spans.of(next, false, slices.height)[row];
    }
    epilogue.read().store(slice * slices.height + row, sum);
  }
};

int bits_of(int power_of_two) { return std::countr_zero(static_cast<unsigned>(power_of_two)); }

std::int64_t row_blocks(const Slices& slices, const SellPlan& plan) {
  return divide_up(std::int64_t{slices.rows} * plan.team, plan.block);
}

template <class N, int lanes, bool alone>
void launch_chunks(const Device& device, const SellPlan& plan, const SellSteps<N, lanes>& steps) {
  const Slices& slices = steps.slices;
  const std::int64_t slots_each = std::int64_t{plan.chunks} * plan.narrow * slices.height;
  const std::int64_t count = divide_up(slices.slots, slots_each);
  const std::int64_t sum_count = 2 * count * slices.height;
  N* const sums = device.state().scratch<N>(sum_count + count);
  const SpanSums<N> spans{slots_each, sums, reinterpret_cast<std::int32_t*>(sums + sum_count)};

  const std::int64_t blocks = row_blocks(slices, plan) + count;
  const int period_bits = std::bit_width(static_cast<std::uint64_t>(blocks / count)) - 1;
  gpu::launch(device, blocks,
              ByChunks<N, lanes, alone>{{}, steps, spans, bits_of(plan.team), plan.narrow, plan.chunks,
                                        static_cast<unsigned>(count), period_bits},
              plan.block);
  gpu::Executor(device).for_each(count * slices.height,
                                 CloseSpans<N>{slices, spans, steps.operands.epilogue});
}

template <class N, int lanes>
void launch_family(const Device& device, const SellPlan& plan, const SellSteps<N, lanes>& steps) {
  const Slices& slices = steps.slices;
  const auto launch = [&](std::int64_t blocks, const auto& kernel) {
    gpu::launch(device, blocks, kernel, plan.block);
  };
  switch (plan.family) {
    case SellFamily::row:
      return launch(row_blocks(slices, plan), ByRows<N, lanes, true>{{}, steps, 0});
    case SellFamily::team:
      return launch(row_blocks(slices, plan), ByRows<N, lanes, false>{{}, steps, bits_of(plan.team)});
    case SellFamily::slice:
      return launch(divide_up(std::int64_t{slices.count}, plan.block / lanes),
                    BySlices<N, lanes>{{}, steps, bits_of(plan.team)});
    case SellFamily::block:
      return launch(slices.count, ByBlocks<N, lanes>{{}, steps});
    case SellFamily::chunks:
      return plan.team == 1 ? launch_chunks<N, lanes, true>(device, plan, steps)
                            : launch_chunks<N, lanes, false>(device, plan, steps);
  }
}

}  // namespace

template <class N>
void ViewsOnGpu::multiply_sell(const Device& device, const Slices& slices, std::int64_t widest_slice,
                               const N* values, const Operands<N>& operands) {
  const SellPlan plan =
      plan_sell_product(slices, widest_slice, gpu::properties_of(device), device.state().tuning);
  const bool power_of_two = std::has_single_bit(static_cast<unsigned>(slices.height));
  const int height_bits = power_of_two ? bits_of(slices.height) : -1;
  gpu::with_lanes(device, [&](auto lanes) {
    launch_family(device, plan, SellSteps<N, lanes>{slices, values, operands, height_bits});
  });
}

std::string ViewsOnGpu::describe_sell(const Device& device, const Slices& slices,
                                      std::int64_t widest_slice) {
  return describe(
      plan_sell_product(slices, widest_slice, gpu::properties_of(device), device.state().tuning));
}

#define WINDROW_INSTANTIATE(T)                                                                 \
  template void ViewsOnGpu::multiply_sell(const Device&, const Slices&, std::int64_t, \
                                          const Number<T>*, const Operands<Number<T>>&);
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::sparse
