// Products with a layout that has jobs. One block stays on each multiprocessor, and whichever of
// its lane groups is free takes the next job of its list.

#include <bit>

#include "matrix/gpu/parts.hpp"
#include "matrix/gpu/products.hpp"
#include "matrix/layout/layout_tuning.hpp"

namespace windrow::sparse {
namespace {

/// An x in order of use, whose start is in shared memory. A cache would keep little of even those
/// elements, since each rare one takes a whole line.
template <class N>
struct SplitX {
  using Number = N;
  static constexpr bool is_aligned = true;

  const N* all;
  const N* on_chip;
  std::uint32_t count_on_chip;

  /// One instruction reads either kind of memory.
  WINDROW_ON_GPU N at(std::uint32_t column) const {
    return gpu::load_writable<true>((column < count_on_chip ? on_chip : all) + column);
  }
};

/// The count of the jobs taken comes before x.
constexpr int counter_bytes = 16;

template <class N, class Columns, bool splits_x, int lanes>
struct ResidentProduct : gpu::KernelDefaults {
  using Shared = gpu::SizedAtLaunch;
  /// Short batches and small numbers need all threads to keep the memory busy.
  static constexpr bool needs_all_threads = splits_x || sizeof(N) == 4;
  static constexpr int most_threads = needs_all_threads ? 1024
                                      : is_complex<N>   ? resident_job_threads
                                                        : 896;
  static constexpr bool launches_early = true;

  static constexpr int batch = splits_x ? shortest_batch : usual_batch_for(sizeof(N));
  static constexpr int levels = std::countr_zero(unsigned{widest_narrow_slice / run_length});
  static constexpr int share_levels =
      std::countr_zero(unsigned{widest_possible_slice / run_length});
  static constexpr int job_words = sizeof(Job) / 4;

  Parts<N, N, lanes> parts;
  const Job* jobs;
  const std::int32_t* first_jobs;
  int job_steps;
  std::uint32_t count_on_chip;

  WINDROW_ON_GPU void operator()(std::byte* shared) const {
    auto* const taken = reinterpret_cast<int*>(shared);
    const int first = first_jobs[gpu::block_index()];
    if (gpu::thread_index() == 0) *taken = first + gpu::block_threads() / lanes;
    if constexpr (splits_x) {
      auto* const on_chip = reinterpret_cast<N*>(shared + counter_bytes);
      if (parts.operands.epilogue.needs_sums()) {
        gpu::start_copy(on_chip, parts.operands.x, count_on_chip, gpu::thread_index(),
                        gpu::block_threads());
      }
      gpu::finish_copies();
      take_jobs(first, taken, SplitX<N>{parts.operands.x, on_chip, count_on_chip});
    } else {
      gpu::block_barrier();
      take_jobs(first, taken, WholeX<N, true>{parts.operands.x});
    }
  }

  /// The next job is read during this one, a word to a lane, which takes one register.
  template <class X>
  WINDROW_ON_GPU void take_jobs(int first, int* taken, const X& x) const {
    const int end = first_jobs[gpu::block_index() + 1];
    const auto word_of = [&](int turn) {
      const auto* const words = reinterpret_cast<const std::int32_t*>(jobs);
      return turn < end ? gpu::load_cached(words + std::int64_t{turn} * job_words +
                                           parts.lane() % job_words)
                        : 0;
    };
    const Epilogue<N> epilogue = parts.operands.epilogue.now();
    const bool needs_sums = epilogue.needs_sums();
    std::int32_t next = word_of(first + static_cast<unsigned>(gpu::thread_index()) / lanes);
    while (true) {
      const Job job = gpu::collect_words<Job>(next);
      if (job.parts == 0) return;
      next = word_of(gpu::shuffle(parts.lane() == 0 ? gpu::atomic_add(taken, 1) : 0, 0));
      const Part part{job.part,  std::int64_t{job.first_unit} * Job::slot_unit,
                      job.slots, job.columns,
                      0,         job.place};
      if (job.part >= parts.layout.slice_count) {
        multiply_piece(part, x, needs_sums);
      } else if (std::is_same_v<Columns, SlotColumns> && job.slots <= most_bundled_steps * lanes) {
        multiply_bundle(part, job.parts, needs_sums ? job.ends : 0, x, epilogue);
      } else {
        multiply_slice(part, job.place, x, needs_sums);
      }
    }
  }

  template <class X>
  WINDROW_ON_GPU void multiply_piece(const Part& piece, const X& x, bool needs_sums) const {
    using Shape = Loop<batch, true, sizeof(N) == 16 ? 0 : lanes>;
    const auto cursor =
        parts.template plain_cursor<Columns>(piece, parts.start_in_piece(piece), piece.runs());
    parts.join_pieces(piece.index - parts.layout.slice_count, piece.runs(),
                      needs_sums ? accumulate_batches<Shape, 0>(cursor, run_length, x) : N{});
  }

  template <class X>
  WINDROW_ON_GPU void multiply_slice(const Part& slice, int share, const X& x,
                                     bool needs_sums) const {
    const unsigned position = parts.position_in(slice.index);
    const std::uint32_t in_window = parts.layout.order_at(position);
    const int width = parts.width_of(slice);
    const int skipped = share * job_steps;
    N sum = accumulate_batches<Loop<batch, true>, levels>(
        cursor_of_slices(slice, skipped), needs_sums ? smaller(width - skipped, job_steps) : 0, x);
    if (width <= job_steps || join_shares(slice, share, sum)) store(position, in_window, sum);
  }

  /// The last share to arrive gets true, and the sum of all.
  WINDROW_ON_GPU bool join_shares(const Part& slice, int share, N& sum) const {
    const int step_bits = gpu::lowest_bit(job_steps);
    const int shares = ((parts.width_of(slice) - 1) >> step_bits) + 1;
    const std::int64_t place = slice.first_slot / lanes >> (step_bits - 1);
    N* const sums = parts.scratch.sums + parts.layout.piece_count + place * lanes + parts.lane();
    sums[share * lanes] = sum;
    gpu::group_barrier();
    unsigned* const arrivals = parts.scratch.arrivals + parts.layout.piece_count + place;
    if (gpu::ballot(parts.lane() == 0 && gpu::arrive(arrivals, shares)) == 0) return false;
    gpu::group_barrier();
    RunSums<N, share_levels> all;
    WINDROW_NO_UNROLL
    for (int i = 0; i + 1 < shares; ++i) all.add(i, gpu::load_published(sums + i * lanes));
    sum = all.total(gpu::load_published(sums + (shares - 1) * lanes));
    return true;
  }

  /// Each slice's results are stored as soon as its last step is done.
  template <class X>
  WINDROW_ON_GPU void multiply_bundle(const Part& bundle, int slices, unsigned ends, const X& x,
                                      const Epilogue<N>& epilogue) const {
    const LayoutView& layout = parts.layout;
    const unsigned position = parts.position_in(bundle.index);
    // Rows are counted from here, in natural order too.
    const unsigned origin = layout.order != nullptr ? position & -layout.window : position;
    std::uint32_t rows[most_bundled_slices];
    WINDROW_UNROLL
    for (int i = 0; i < most_bundled_slices; ++i) {
      rows[i] =
          position + i * lanes < static_cast<unsigned>(layout.sliced_rows) ? i * lanes : no_row;
      if (layout.order != nullptr && i < slices) rows[i] = layout.order[position + i * lanes];
    }
    const auto finish_slice = [&](N sum) {
      if (rows[0] != no_row) epilogue.store(origin + rows[0], sum, parts.operands.addend);
      --slices;
      WINDROW_UNROLL
      for (int i = 1; i < most_bundled_slices; ++i) rows[i - 1] = rows[i];
    };

    accumulate_batches<Loop<batch, true>, 0>(
        cursor_of_slices(bundle, 0), ends != 0 ? parts.width_of(bundle) : 0, x, [&](N& sum) {
          if ((ends & 1) != 0) {
            finish_slice(sum);
            sum = N{};
          }
          ends >>= 1;
        });
    WINDROW_NO_UNROLL
    while (slices > 0) finish_slice(N{});  // NOLINT(bugprone-infinite-loop): it counts them down.
  }

  WINDROW_ON_GPU auto cursor_of_slices(const Part& slices, int skipped) const {
    return parts.template plain_cursor<Columns>(slices, parts.start_in_slice(slices, skipped),
                                                lanes);
  }

  WINDROW_ON_GPU void store(unsigned position, std::uint32_t in_window, N sum) const {
    const std::int32_t row = parts.layout.row_at(position, in_window);
    if (row >= 0) parts.operands.store_with_addend(row, sum);
  }
};

template <class N, class Columns, bool splits_x>
void launch_jobs(const Device& device, const Layout& layout, const StoredValues& values,
                 const Operands<N>& operands) {
  const int room = gpu::properties_of(device).most_shared_bytes * percent_for_x_on_chip / 100 /
                   static_cast<int>(sizeof(N));
  const auto count = static_cast<std::uint32_t>(
      splits_x ? smaller<std::int64_t>(layout.ranked_columns.size(), room) : 0);
  gpu::with_lanes(device, [&](auto lanes) {
    using Kernel = ResidentProduct<N, Columns, splits_x, lanes>;
    gpu::launch(device, layout.first_jobs.size() - 1,
                Kernel{{},
                       {device, layout, values, operands},
                       layout.jobs.data(),
                       layout.first_jobs.data(),
                       layout.job_steps,
                       count},
                Kernel::needs_all_threads || wants_more_job_threads(layout) ? Kernel::most_threads
                                                                            : resident_job_threads,
                counter_bytes + count * sizeof(N));
  });
}

}  // namespace

template <class N>
void multiply_jobs(const Device& device, const Layout& layout, const StoredValues& values,
                   const Operands<N>& operands) {
  if (layout.shares_offsets())
    return launch_jobs<N, SharedColumns, false>(device, layout, values, operands);
  // Too few of the widest numbers would fit.
  if constexpr (sizeof(N) < 16) {
    if (layout.ranked_columns.size() > 0)
      return launch_jobs<N, SlotColumns, true>(device, layout, values, operands);
  }
  launch_jobs<N, SlotColumns, false>(device, layout, values, operands);
}

#define WINDROW_INSTANTIATE(T) WINDROW_COMPILE(multiply_jobs<Number<T>>)
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::sparse
