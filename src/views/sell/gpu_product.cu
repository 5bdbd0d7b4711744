// The kernel families of a SellView. sell_plan.cpp chooses among them.

#include <bit>
#include <limits>

#include "exec/gpu_executor.hpp"
#include "views/product.hpp"
#include "views/sell/gpu_steps.hpp"

namespace windrow::sparse {
namespace {

constexpr int any_width = std::numeric_limits<int>::max();

template <int lanes>
WINDROW_ON_GPU unsigned group_in_grid(int block) {
  return block * (static_cast<unsigned>(gpu::block_threads()) / lanes) +
         static_cast<unsigned>(gpu::thread_index()) / lanes;
}

/// Complex numbers have registers for a batch of 4 only. Looking ahead gained nothing on the
/// caller's arrays.
template <class N, int batch = 8>
struct SellKernel : gpu::KernelDefaults {
  using Shape = Loop<smaller(batch, is_complex<N> ? 4 : 8), false>;
  static constexpr int most_threads = largest_block;
  static constexpr int resident_blocks = batch == 4 && !is_complex<N> ? 3 : 2;
};

/// Families `row` and `team`: a lane, or several, for each row.
template <class N, int lanes, bool plain>
struct ByRows : SellKernel<N> {
  using typename SellKernel<N>::Shape;
  SellSteps<N, lanes> steps;
  int team_bits;

  WINDROW_ON_GPU void operator()() const {
    const int bits = plain ? 0 : team_bits;
    steps.template multiply_by_group<Shape, plain>(
        group_in_grid<lanes>(gpu::block_index()) * (lanes >> bits), steps.slices.rows, bits,
        any_width);
  }
};

/// Family `slice`: a lane group for each slice, whatever its height.
template <class N, int lanes>
struct BySlices : SellKernel<N> {
  using typename SellKernel<N>::Shape;
  SellSteps<N, lanes> steps;
  int team_bits;

  WINDROW_ON_GPU void operator()() const {
    const unsigned slice = group_in_grid<lanes>(gpu::block_index());
    if (slice >= static_cast<unsigned>(steps.slices.count)) return;

    const unsigned first = slice * steps.slices.height;
    const unsigned end = first + steps.slices.rows_in(slice);
    for (unsigned row = first; row < end; row += lanes >> team_bits) {
      steps.template multiply_by_group<Shape, false>(row, end, team_bits, any_width);
    }
  }
};

/// Family `block`: a block for each slice.
template <class N, int lanes>
struct ByBlocks : SellKernel<N> {
  using typename SellKernel<N>::Shape;
  struct Shared {
    N sums[largest_block];
  };
  SellSteps<N, lanes> steps;

  WINDROW_ON_GPU void operator()(Shared& shared) const {
    const PendingEpilogue<N>& epilogue = steps.operands.epilogue;
    const int slice = gpu::block_index();
    const Slices& slices = steps.slices;
    const int width = steps.over_height(slices.offsets[slice + 1] - slices.offsets[slice]);
    steps.template multiply_by_block<Shape>(
        slice, 0, epilogue.needs_sums() ? width : 0, shared.sums,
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
/// A slice is wide if it is larger than a chunk, so it holds the first slot of at least one. Its
/// steps before the first such slot go with that chunk.
template <class N, int lanes, bool plain>
struct ByChunks : SellKernel<N, 4> {
  // Blocks that only search hold threads, so it needs more.
  using typename SellKernel<N, 4>::Shape;

  /// The steps that one wide slice has in a span.
  struct Part {
    std::int32_t slice;  ///< -1 for none.
    int begin;
    int end;
    N* waiting;  ///< Where its sums go; null if it is the whole slice.
  };
  struct Shared {
    N sums[largest_block];
    Part parts[most_chunks_per_block];
    PendingEpilogue<N> epilogue;  ///< Kept in registers instead, it makes AMD GPUs spill.
  };
  SellSteps<N, lanes> steps;
  SpanSums<N> spans;
  int team_bits;
  int narrow;
  int chunks;
  unsigned span_count;
  int period_bits;  ///< Every so many blocks takes a span, so its search hides behind the others.

  WINDROW_ON_GPU void operator()(Shared& shared) const {
    const unsigned block = gpu::block_index();
    const unsigned span = block >> period_bits;
    if (span < span_count && span << period_bits == block) return multiply_span(span, shared);
    const int bits = plain ? 0 : team_bits;
    const unsigned group = group_in_grid<lanes>(block - smaller(span + 1, span_count));
    steps.template multiply_by_group<Shape, plain>(group * (lanes >> bits), steps.slices.rows, bits,
                                                   narrow);
  }

  WINDROW_ON_GPU void multiply_span(int span, Shared& shared) const {
    const int thread = gpu::thread_index();
    if (thread < chunks) shared.parts[thread] = part_from(span, thread);
    if (thread == 0) shared.epilogue = steps.operands.epilogue;
    gpu::block_barrier();
    for (int chunk = 0; chunk < chunks; ++chunk) {
      const Part& part = shared.parts[chunk];
      if (part.slice < 0) continue;
      steps.template multiply_by_block<Shape>(
          part.slice, part.begin, part.end, shared.sums, [&](int row, N sum) {
            if (part.waiting != nullptr) {
              part.waiting[row] = sum;
            } else {
              shared.epilogue.store(part.slice * steps.slices.height + row, sum);
            }
          });
    }
  }

  /// The part that begins with a chunk, if one does. The span's last chunk also notes what it
  /// opens.
  WINDROW_ON_GPU Part part_from(int span, int chunk) const {
    const Slices& slices = steps.slices;
    const std::int64_t chunk_slots = std::int64_t{narrow} * slices.height;
    const std::int64_t span_begin = span * spans.slots_each;
    const std::int64_t span_end = span_begin + spans.slots_each;
    const std::int64_t slot = span_begin + chunk * chunk_slots;
    const std::int32_t slice = slices.slice_holding(slot);
    const std::int64_t first = slices.offsets[slice];
    const std::int64_t last = slice < slices.count ? slices.offsets[slice + 1] : first;

    const bool wide = last - first > chunk_slots;
    const bool starts = first > span_begin - chunk_slots;
    const bool ends = last <= span_end;
    if (chunk + 1 == chunks) spans.opened[span] = wide && starts && !ends ? slice : -1;
    if (!wide || (chunk > 0 && first <= slot - chunk_slots)) return {-1, 0, 0, nullptr};
    const bool needs_sums = steps.operands.epilogue.needs_sums();
    return {slice, starts ? 0 : steps.over_height(slot - first),
            needs_sums ? steps.over_height(smaller(last, span_end) - first) : 0,
            starts && ends ? nullptr : spans.of(span, starts, slices.height)};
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
    epilogue.store(slice * slices.height + row, sum);
  }
};

int bits_of(int power_of_two) { return std::countr_zero(static_cast<unsigned>(power_of_two)); }

std::int64_t row_blocks(const Slices& slices, const SellPlan& plan) {
  return divide_up(std::int64_t{slices.rows} * plan.team, plan.block);
}

template <class N, int lanes, bool plain>
void launch_chunks(const Device& device, const SellPlan& plan, const SellSteps<N, lanes>& steps) {
  const Slices& slices = steps.slices;
  const std::int64_t slots_each = std::int64_t{plan.chunks} * plan.narrow * slices.height;
  const std::int64_t count = divide_up(slices.slots, slots_each);
  const std::int64_t sum_count = 2 * count * slices.height;
  N* const sums = state_of(device).scratch<N>(sum_count + count);
  const SpanSums<N> spans{slots_each, sums, reinterpret_cast<std::int32_t*>(sums + sum_count)};

  const std::int64_t blocks = row_blocks(slices, plan) + count;
  const int period_bits = std::bit_width(static_cast<std::uint64_t>(blocks / count)) - 1;
  gpu::launch(device, blocks,
              ByChunks<N, lanes, plain>{{},
                                        steps,
                                        spans,
                                        bits_of(plan.team),
                                        plan.narrow,
                                        plan.chunks,
                                        static_cast<unsigned>(count),
                                        period_bits},
              plan.block);
  OnGpu(device).for_each(count * slices.height,
                         CloseSpans<N>{slices, spans, steps.operands.epilogue});
}

template <class N, int lanes>
void launch_family(const Device& device, const SellPlan& plan, const SellSteps<N, lanes>& steps) {
  const Slices& slices = steps.slices;
  const auto launch = [&](std::int64_t blocks, const auto& kernel) {
    gpu::launch(device, blocks, kernel, plan.block);
  };
  const bool plain = plan.team == 1 && slices.height >= 8;
  switch (plan.family) {
    case SellFamily::row:
    case SellFamily::team:
      if (plain) return launch(row_blocks(slices, plan), ByRows<N, lanes, true>{{}, steps, 0});
      return launch(row_blocks(slices, plan),
                    ByRows<N, lanes, false>{{}, steps, bits_of(plan.team)});
    case SellFamily::slice:
      return launch(divide_up(std::int64_t{slices.count}, plan.block / lanes),
                    BySlices<N, lanes>{{}, steps, bits_of(plan.team)});
    case SellFamily::block:
      return launch(slices.count, ByBlocks<N, lanes>{{}, steps});
    case SellFamily::chunks:
      return plain ? launch_chunks<N, lanes, true>(device, plan, steps)
                   : launch_chunks<N, lanes, false>(device, plan, steps);
  }
}

}  // namespace

template <class N>
void multiply_sell(const OnGpu& exec, const Slices& slices, std::int64_t widest_slice,
                   const N* values, const Operands<N>& operands) {
  const Device& device = exec.device();
  const SellPlan plan =
      plan_sell_product(slices, widest_slice, gpu::properties_of(device), state_of(device).tuning);
  const bool power_of_two = std::has_single_bit(static_cast<unsigned>(slices.height));
  const int height_bits = power_of_two ? bits_of(slices.height) : -1;
  gpu::with_lanes(device, [&](auto lanes) {
    launch_family(device, plan, SellSteps<N, lanes>{slices, values, operands, height_bits});
  });
}

std::string describe_sell(const OnGpu& exec, const Slices& slices, std::int64_t widest_slice) {
  const Device& device = exec.device();
  return describe(
      plan_sell_product(slices, widest_slice, gpu::properties_of(device), state_of(device).tuning));
}

#define WINDROW_INSTANTIATE(T)                                                             \
  template void multiply_sell(const OnGpu&, const Slices&, std::int64_t, const Number<T>*, \
                              const Operands<Number<T>>&);
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::sparse
