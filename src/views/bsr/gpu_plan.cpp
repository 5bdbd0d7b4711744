#include "views/bsr/gpu_plan.hpp"

#include <algorithm>

#include "device/device_state.hpp"
#include "gpu/device.hpp"

namespace windrow::block {
namespace {

/// So many steps make up for starting a thread, and still leave a short tail.
constexpr int usual_steps = 32;

class Planner {
 public:
  Planner(const Device& device, const Blocks& blocks, int value_bytes)
      : tuning_(state_of(device).tuning),
        blocks_(blocks),
        value_bytes_(value_bytes),
        resident_threads_(gpu::properties_of(device).resident_threads),
        most_threads_(std::min(tuning_.block.value_or(largest_thread_block), largest_thread_block)),
        mean_(divide_up(blocks.count, blocks.block_rows)),
        // Short rows of wide blocks have more columns than blocks to fill a batch with.
        along_passes_(2 * std::min(blocks.width, batch_for(value_bytes)) > 3 * mean_) {}

  GpuPlan plan() {
    cover_block();
    const int layer = plan_.layer.value;
    const int depth = std::min(tuning_.depth.value_or(choose_depth()), most_threads_ / layer);
    plan_.depth = SmallDivisor(depth);
    plan_.team = SmallDivisor(layer * depth);
    plan_.threads = tuning_.block ? most_threads_ : choose_threads();
    plan_.teams = std::min(plan_.threads / plan_.team.value, most_jobs);
    plan_.rounds = std::min({tuning_.rounds.value_or(choose_rounds()),
                             std::min(most_jobs, plan_.threads) / plan_.teams,
                             sum_bytes / value_bytes_ / (plan_.teams * plan_.team.value)});
    plan_.along_passes = along_passes_;
    plan_.of_team = walk(depth, along_passes_);
    plan_.of_long_row_finder = walk(plan_.teams * depth, false);
    plan_.path = choose_path();
    plan_.joins_rows = plan_.path != Path::general && plan_.bands == 1;
    place_long_row_finders();
    return plan_;
  }

 private:
  std::int64_t jobs() const { return std::int64_t{blocks_.block_rows} * plan_.bands; }
  /// A team should read at least this many values in one piece.
  int narrowest_read() const { return 64 / value_bytes_; }

  void cover_block() {
    const int largest = std::min(tuning_.layer.value_or(most_threads_), most_threads_);
    const int fewest_rows =
        blocks_.by_columns ? std::min({narrowest_read(), blocks_.height, largest}) : 1;
    const int wanted_cols =
        along_passes_
            ? static_cast<int>(divide_up(std::int64_t{blocks_.width}, batch_for(value_bytes_)))
            : blocks_.width;
    plan_.cols = even_part(blocks_.width, std::min(wanted_cols, largest / fewest_rows));
    plan_.rows = SmallDivisor(even_part(blocks_.height, largest / plan_.cols));
    plan_.bands = static_cast<int>(divide_up(std::int64_t{blocks_.height}, plan_.rows.value));
    plan_.passes = static_cast<int>(divide_up(std::int64_t{blocks_.width}, plan_.cols));
    plan_.line = blocks_.by_columns ? plan_.rows : SmallDivisor(plan_.cols);
    plan_.layer = SmallDivisor(plan_.rows.value * plan_.cols);
  }

  /// Deep enough to read whole sectors, to keep a thread's steps few, and to fill the GPU.
  int choose_depth() const {
    constexpr int fewest_steps = 4;
    const int layer = plan_.layer.value;
    const std::int64_t to_fill = resident_threads_ / (jobs() * layer);
    const std::int64_t steps = mean_ * plan_.passes;
    return static_cast<int>(std::min<std::int64_t>(
        {std::max({std::int64_t{along_passes_ ? 1 : divide_up(narrowest_read(), layer)},
                   divide_up(steps, usual_steps),
                   std::min(to_fill, divide_up(steps, fewest_steps))}),
         mean_, largest_thread_block}));
  }

  /// The smallest size that leaves few threads outside a team, or else the one that leaves fewest.
  int choose_threads() const {
    const int team = plan_.team.value;
    int best = 128;
    for (const int threads : {192, largest_thread_block}) {
      if (16 * (best % team) > best && threads % team * best < best % team * threads)
        best = threads;
    }
    return best;
  }

  int choose_rounds() const {
    const std::int64_t steps = divide_up(mean_, plan_.depth.value) * plan_.passes;
    const std::int64_t waves = jobs() * plan_.team.value / resident_threads_;
    // Short rows of wide blocks are 5 to 8% faster on an H100 with twice the steps.
    const int wanted = along_passes_ ? 2 * usual_steps : usual_steps;
    return static_cast<int>(std::max<std::int64_t>(std::min(wanted / steps, waves / 2), 1));
  }

  /// For a thread that takes every `stride`-th block.
  Walk walk(unsigned stride, bool along_passes) const {
    const unsigned cols = plan_.cols;
    const Stride to_block{stride * blocks_.size(), stride * blocks_.columns.words_each, 0};
    const Stride to_pass{std::int64_t{cols} * blocks_.across(), 0, cols};
    const Stride inner = along_passes ? to_pass : to_block;
    // Offsets within a batch have 32 bits.
    const unsigned count = inner.values < (1 << 28) ? batch_for(value_bytes_) : 1;
    return {inner,
            {count * inner.values, count * inner.column_words, count * inner.cols},
            along_passes ? to_block : to_pass,
            count};
  }

  Path choose_path() const {
    const bool simple = plan_.passes == 1 && !along_passes_ &&
                        plan_.of_long_row_finder.per_batch > 1 && blocks_.cols % blocks_.width == 0;
    if (!simple) return Path::general;
    return plan_.team.value >= 4 * narrowest_read() ? Path::streaming : Path::cached;
  }

  void place_long_row_finders() {
    constexpr int most_steps = 256;
    const std::int64_t blocks_each = tuning_.long_row.value_or(most_steps) / plan_.passes;
    plan_.longest = plan_.depth.value * std::max(static_cast<int>(blocks_each), 1);
    if (blocks_.count <= plan_.longest) return;
    // A long-row finder probes its span every `longest` blocks, a thread to a probe. Together they
    // are enough to keep the memory busy if all rows are long.
    const std::int64_t probes = divide_up(blocks_.count, plan_.longest);
    const std::int64_t wanted = std::max(resident_threads_ / plan_.threads / 4, 1);
    plan_.span =
        plan_.longest * std::min<std::int64_t>(divide_up(probes, wanted), plan_.threads - 1);
    plan_.long_row_finders = static_cast<int>(divide_up(blocks_.count, plan_.span));
  }

  const Tuning& tuning_;
  const Blocks& blocks_;
  int value_bytes_;
  int resident_threads_;
  int most_threads_;
  std::int64_t mean_;  ///< Of the blocks in a row.
  bool along_passes_;
  GpuPlan plan_{};
};

}  // namespace

GpuPlan plan_product(const Device& device, const Blocks& blocks, int value_bytes) {
  return Planner(device, blocks, value_bytes).plan();
}

}  // namespace windrow::block
