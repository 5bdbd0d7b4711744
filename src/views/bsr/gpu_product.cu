// One launch multiplies a BsrView. Its first thread blocks are the long-row finders, which find and
// sum the long block rows. The others have a team for each band of the remaining block rows.

#include "device/device_state.hpp"
#include "views/bsr/gpu_walk.hpp"
#include "views/bsr/long_row.hpp"
#include "views/bsr/product.hpp"

namespace windrow::block {
namespace {

/// A thread's place: in which team, and over which value of which of the team's blocks.
struct Place {
  int team;
  int depth;
  int row;
  int col;
};

/// A band of a block row.
template <class N>
struct alignas(16) Job {
  const N* values;
  const sparse::Columns::Word* columns;
  int blocks;
  int rows;  ///< 0 if there is nothing to store.
  std::int32_t first_row;
};

/// What a thread block multiplies by.
template <class N>
struct OneVector {
  using Sum = N;

  Operands<N> operands;

  static int chunks() { return 1; }
  WINDROW_ON_GPU static int chunk() { return 0; }
  WINDROW_ON_GPU static int thread_block() { return gpu::block_index(); }
  WINDROW_ON_GPU bool needs_sums() const { return operands.epilogue.needs_sums(); }
  WINDROW_ON_GPU const N* x() const { return operands.x; }
  WINDROW_ON_GPU void store(std::int64_t row, N sum) const { operands.epilogue.store(row, sum); }
};

/// Neighbouring thread blocks take the same blocks for different chunks, so one fetch serves all.
template <class N>
struct ChunkOfVectors {
  using Sum = ViewChunk<N>;

  Several<N> product;

  WINDROW_INLINE int chunks() const { return divide_up(product.count, Sum::size); }
  WINDROW_ON_GPU int chunk() const { return gpu::block_index() % chunks(); }
  WINDROW_ON_GPU int thread_block() const { return gpu::block_index() / chunks(); }
  WINDROW_ON_GPU bool needs_sums() const { return product.operands.epilogue.needs_sums(); }
  WINDROW_ON_GPU ChunksOfX<N, Sum::size> x() const { return {product.X, unsigned(chunk())}; }
  WINDROW_ON_GPU void store(std::int64_t row, Sum sum) const { product.store(row, chunk(), sum); }
};

template <class N, Path path, class Vectors>
struct BsrProduct : gpu::KernelDefaults {
  using Sum = typename Vectors::Sum;
  static constexpr int most_threads = largest_thread_block;
  static constexpr int resident_blocks = sizeof(Sum) > sizeof(N) ? 1
                                         : path == Path::general ? 2
                                                                 : 4;
  static constexpr bool launches_early = true;

  struct Shared {
    Job<N> jobs[most_jobs];
    Sum sums[sum_bytes / sizeof(N)];
    std::int32_t found[most_threads];  ///< By a long-row finder's probes.
    bool is_last;
  };

  Blocks blocks;
  GpuPlan plan;
  const N* values;
  Vectors vectors;
  Sum* partial_sums;   ///< For each long-row finder, of a row that began earlier and of one that
                       ///< goes on.
  unsigned* arrivals;  ///< For each long-row finder, of a row that ends in its span and of one that
                       ///< goes on.

  WINDROW_ON_GPU void operator()(Shared& shared) const {
    if (vectors.thread_block() >= plan.long_row_finders) {
      multiply_short_rows(vectors.thread_block() - plan.long_row_finders, shared);
    } else if (vectors.needs_sums()) {
      gpu::read_by_lanes(*this).find_and_sum_long_rows(shared);
    }
  }

  WINDROW_ON_GPU Place place(int thread) const {
    const int team = plan.team.quotient(thread);
    const int in_team = thread - team * plan.team.value;
    const int depth = plan.layer.quotient(in_team);
    const int in_layer = in_team - depth * plan.layer.value;
    const int line = plan.line.quotient(in_layer);
    const int in_line = in_layer - line * plan.line.value;
    return {team, depth, blocks.by_columns ? in_line : line, blocks.by_columns ? line : in_line};
  }

  /// `sums` has a line of `outputs` for each member. Calls `finish(output, total)` for each.
  template <class Finish>
  WINDROW_ON_GPU void add_members(int thread, Sum* sums, int outputs, int members,
                                  const Finish& finish) const {
    constexpr int most_in_turn = 32;
    gpu::block_barrier();
    while (members > most_in_turn) {
      const int kept = divide_up(members, 2);
      WINDROW_NO_UNROLL
      for (int i = thread; i < (members - kept) * outputs; i += plan.threads) {
        sums[i] = sums[i] + sums[i + kept * outputs];
      }
      members = kept;
      gpu::block_barrier();
    }
    WINDROW_NO_UNROLL
    for (int output = thread; output < outputs; output += plan.threads) {
      Sum total = sums[output];
      for (int member = 1; member < members; ++member)
        total = total + sums[member * outputs + output];
      finish(output, total);
    }
  }

  WINDROW_ON_GPU bool is_row(std::int64_t block_row, unsigned row) const {
    return row < static_cast<unsigned>(blocks.height) &&
           block_row * blocks.height + row < blocks.rows;
  }

  /// Where a thread starts, given where its band and its block do.
  WINDROW_ON_GPU std::int64_t offset_of(int layer, int row, int col) const {
    return layer * blocks.size() + std::int64_t{row} * blocks.down() +
           std::int64_t{col} * blocks.across();
  }

  WINDROW_ON_GPU int passes_from(int col) const {
    return plan.passes - (col >= blocks.width - (plan.passes - 1) * plan.cols ? 1 : 0);
  }

  /// There are hardly more jobs than rows, so their numbers fit.
  WINDROW_ON_GPU Job<N> job_numbered(unsigned number) const {
    const unsigned block_row = plan.bands == 1 ? number : number / plan.bands;
    const int row = static_cast<int>(number - block_row * plan.bands) * plan.rows.value;
    if (!is_row(block_row, row)) return {};
    const auto first_row = static_cast<std::int32_t>(block_row * blocks.height + row);
    const int rows =
        smaller(plan.rows.value, smaller(blocks.height - row, blocks.rows - first_row));
    if (!vectors.needs_sums()) return {nullptr, nullptr, 0, rows, first_row};
    const std::int64_t first = blocks.offsets[block_row];
    const std::int64_t length = blocks.offsets[block_row + 1] - first;
    if (length > plan.longest) return {};
    return {values + first * blocks.size() + offset_of(0, row, 0),
            blocks.columns.words + first * blocks.columns.words_each, static_cast<int>(length),
            rows, first_row};
  }

  WINDROW_ON_GPU void multiply_short_rows(unsigned thread_block, Shared& shared) const {
    const int jobs = plan.teams * plan.rounds;
    const int thread = gpu::thread_index();
    if (thread < jobs) shared.jobs[thread] = job_numbered(thread_block * jobs + thread);
    const Place at = place(thread);
    const std::int64_t offset = offset_of(at.depth, at.row, at.col);
    int layer = at.depth;
    const int passes = passes_from(at.col);
    const int outputs = jobs * plan.rows.value;
    Sum* const sums = shared.sums + (at.depth * plan.cols + at.col) * outputs + at.row;
    gpu::block_barrier();

    const int end = at.team < plan.teams ? (at.team + 1) * plan.rounds : 0;
    const auto steps_in = [&](int length) {
      return plan.depth.quotient(length + plan.depth.value - 1 - layer);
    };
    WINDROW_NO_UNROLL
    for (int i = at.team * plan.rounds; i < end;) {
      const Job<N> job = shared.jobs[i];
      const Position<N> start{
          job.values + (path == Path::general ? offset_of(layer, at.row, at.col) : offset),
          job.columns + layer * blocks.columns.words_each, static_cast<unsigned>(at.col)};
      const int steps = at.row < job.rows ? steps_in(job.blocks) : 0;
      if constexpr (path == Path::general) {
        sums[i++ * plan.rows.value] =
            sum_walk(blocks, plan.of_team, start, plan.along_passes ? steps : passes,
                     plan.along_passes ? passes : steps, vectors.x());
        const bool runs_on = plan.joins_rows && i < end && shared.jobs[i].rows == job.rows;
        layer = runs_on ? layer + steps_in(job.blocks) * plan.depth.value - job.blocks : at.depth;
      } else {
        // Rows that follow each other in memory are read as one.
        int after = i + 1;
        int length = job.blocks;
        WINDROW_NO_UNROLL
        while (after < end && plan.joins_rows && shared.jobs[after].rows == job.rows)
          length += shared.jobs[after++].blocks;
        int passed = job.blocks;
        N sum = sum_rows<path>(blocks, plan.of_team.inner, start,
                               at.row < job.rows ? steps_in(length) : 0, steps, vectors.x(),
                               [&](N of_row) {
                                 sums[i * plan.rows.value] = of_row;
                                 const int before = steps_in(passed);
                                 passed += shared.jobs[++i].blocks;
                                 return steps_in(passed) - before;
                               });
        WINDROW_NO_UNROLL
        for (; i < after; sum = N{}) sums[i++ * plan.rows.value] = sum;
      }
    }

    add_members(thread, shared.sums, outputs, plan.depth.value * plan.cols,
                [&](int output, Sum total) {
                  const int i = plan.rows.quotient(output);
                  const int row = output - i * plan.rows.value;
                  if (row < shared.jobs[i].rows)
                    vectors.store(shared.jobs[i].first_row + row, total);
                });
  }

  /// A long row that reaches into the span holds one of its ends or one of the probes between.
  WINDROW_ON_GPU void find_and_sum_long_rows(Shared& shared) const {
    const std::int64_t begin = vectors.thread_block() * plan.span;
    const std::int64_t end = smaller(begin + plan.span, blocks.count);
    const std::int64_t probe = begin + std::int64_t{gpu::thread_index()} * plan.longest;
    const bool probes = probe < end + plan.longest;
    shared.found[gpu::thread_index()] =
        probes ? long_row_holding(blocks, smaller(probe, end - 1), plan.longest) : -1;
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

  /// All teams work on the part of the row in this span. If there are other parts, the last
  /// long-row finder to finish one adds them all, in the same order every time.
  WINDROW_ON_GPU void multiply_long_row(std::int32_t block_row, Shared& shared) const {
    const std::int64_t span_begin = vectors.thread_block() * plan.span;
    const std::int64_t row_begin = blocks.offsets[block_row];
    const std::int64_t row_end = blocks.offsets[block_row + 1];
    const std::int64_t begin = larger(row_begin, span_begin);
    const auto length = static_cast<int>(smaller(row_end, span_begin + plan.span) - begin);
    const auto first_long_row_finder = static_cast<int>(row_begin / plan.span);
    const int parts = static_cast<int>((row_end - 1) / plan.span) - first_long_row_finder + 1;
    const int first_place = vectors.chunk() * plan.long_row_finders + first_long_row_finder;
    const auto partial_sum = [&](int part, unsigned row) {
      return partial_sums + (2LL * (first_place + part) + (part == 0 ? 1 : 0)) * blocks.height +
             row;
    };
    const auto store = [&](unsigned row, Sum total) {
      vectors.store(std::int64_t{block_row} * blocks.height + row, total);
    };

    // On AMD GPUs, the general kernel has no registers left for this short cut.
    const bool stores_at_once = path != Path::general && parts == 1;
    const auto sum_part = [&](int row, int layer, int col) {
      const Position<N> start{values + begin * blocks.size() + offset_of(layer, row, col),
                              blocks.columns.words + (begin + layer) * blocks.columns.words_each,
                              static_cast<unsigned>(col)};
      const int steps = divide_up(length - layer, plan.teams * plan.depth.value);
      if constexpr (path == Path::general) {
        return sum_walk(blocks, plan.of_long_row_finder, start, passes_from(col), steps,
                        vectors.x());
      } else {
        return sum_rows<path>(blocks, plan.of_long_row_finder.inner, start, steps, steps,
                              vectors.x(), [](N) { return 1; });
      }
    };
    for_each_band(block_row, shared, sum_part, [&](unsigned row, Sum total) {
      if (stores_at_once) return store(row, total);
      *partial_sum(vectors.thread_block() - first_long_row_finder, row) = total;
    });
    unsigned* const counter = arrivals + 2 * first_place + (parts > 1 ? 1 : 0);
    if (stores_at_once || !gpu::arrive_as_block(counter, parts, shared.is_last)) return;

    const auto add_parts = [&](int row, int layer, int col) {
      Sum sum{};
      WINDROW_NO_UNROLL
      for (int part = layer * plan.cols + col; part < parts; part += members()) {
        sum = sum + gpu::load_published(partial_sum(part, row));
      }
      return sum;
    };
    for_each_band(block_row, shared, add_parts, store);
  }

  /// The threads of a long-row finder that share a row.
  WINDROW_ON_GPU int members() const { return plan.teams * plan.depth.value * plan.cols; }

  /// For each row, calls `finish(row, total)` with the total of `term(row, layer, col)` over the
  /// layers of all teams.
  template <class Term, class Finish>
  WINDROW_ON_GPU void for_each_band(std::int32_t block_row, Shared& shared, const Term& term,
                                    const Finish& finish) const {
    WINDROW_NO_UNROLL
    for (unsigned first = 0; first < static_cast<unsigned>(blocks.height);
         first += plan.rows.value) {
      // An AMD GPU has no registers for what could be worked out before the loop.
      const int thread = gpu::opaque(gpu::thread_index());
      const Place at = place(thread);
      const int layer = at.team * plan.depth.value + at.depth;
      if (at.team < plan.teams) {
        shared.sums[(layer * plan.cols + at.col) * plan.rows.value + at.row] =
            is_row(block_row, first + at.row) ? term(first + at.row, layer, at.col) : Sum{};
      }
      add_members(thread, shared.sums, plan.rows.value, members(), [&](int in_band, Sum total) {
        if (is_row(block_row, first + in_band)) finish(first + in_band, total);
      });
      gpu::block_barrier();
    }
  }
};

template <Path path, class N, class Vectors>
void launch(const Device& device, const Blocks& blocks, const GpuPlan& plan, const N* values,
            const Vectors& vectors) {
  const std::int64_t finders = std::int64_t{plan.long_row_finders} * vectors.chunks();
  auto* const partial_sums =
      state_of(device).scratch<typename Vectors::Sum>(2 * finders * blocks.height);
  unsigned* const arrivals = state_of(device).arrival_counters(2 * finders);
  const std::int64_t jobs = std::int64_t{blocks.block_rows} * plan.bands;
  gpu::launch(
      device, finders + divide_up(jobs, plan.teams * plan.rounds) * vectors.chunks(),
      BsrProduct<N, path, Vectors>{{}, blocks, plan, values, vectors, partial_sums, arrivals},
      plan.threads);
}

}  // namespace

template <class N>
void multiply(const OnGpu& exec, const Blocks& blocks, const N* values,
              const Operands<N>& operands) {
  const Device& device = exec.device();
  const GpuPlan plan = plan_product(device, blocks, sizeof(N));
  const OneVector<N> x{operands};
  // The caller's complex numbers may be aligned to their real part only.
  if (plan.path == Path::general || !gpu::is_aligned(values) || !gpu::is_aligned(operands.x))
    return launch<Path::general>(device, blocks, plan, values, x);
  if (plan.path == Path::cached) return launch<Path::cached>(device, blocks, plan, values, x);
  launch<Path::streaming>(device, blocks, plan, values, x);
}

template <class N>
void multiply_several(const OnGpu& exec, const Blocks& blocks, const N* values,
                      const Several<N>& product) {
  launch<Path::general>(exec.device(), blocks, plan_product(exec.device(), blocks, sizeof(N)),
                        values, ChunkOfVectors<N>{product});
}

#define WINDROW_INSTANTIATE(T)                                                  \
  template void multiply(const OnGpu&, const Blocks&, const Number<T>*,         \
                         const Operands<Number<T>>&);                           \
  template void multiply_several(const OnGpu&, const Blocks&, const Number<T>*, \
                                 const Several<Number<T>>&);
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::block
