#include "block/gpu_plan.hpp"

#include <algorithm>

#include "core/device_state.hpp"
#include "gpu/device.hpp"

namespace windrow::block {
namespace {

/// The size of the fewest equal parts of `length` that are at most `limit`.
int even_part(std::int64_t length, int limit) {
  return static_cast<int>(divide_up(length, divide_up(length, limit)));
}

/// A team takes whole lines of a block where it can, since those are contiguous.
void cover_block(const Blocks& blocks, int largest_team, GpuPlan& plan) {
  if (blocks.by_columns) {
    // Beyond this, more bands give more teams to a matrix of a few huge blocks.
    constexpr int longest_line = 128;
    plan.rows = even_part(blocks.height, std::min(largest_team, longest_line));
    plan.cols = even_part(blocks.width, largest_team / plan.rows);
  } else {
    plan.cols = even_part(blocks.width, largest_team);
    plan.rows = even_part(blocks.height, largest_team / plan.cols);
  }
  plan.bands = static_cast<int>(divide_up(std::int64_t{blocks.height}, plan.rows));
  plan.passes = static_cast<int>(divide_up(std::int64_t{blocks.width}, plan.cols));
}

/// Deep enough to read whole sectors, to fill the GPU, and to keep a thread's steps few.
int choose_depth(const Blocks& blocks, const GpuPlan& plan, int value_bytes, int resident_threads) {
  constexpr int narrowest_read = 64;
  constexpr int usual_steps = 32;
  constexpr int fewest_steps = 4;
  const int layer = plan.rows * plan.cols;
  const std::int64_t mean = divide_up(blocks.count, blocks.block_rows);
  const std::int64_t to_fill =
      resident_threads / (std::int64_t{blocks.block_rows} * plan.bands * layer);
  return static_cast<int>(std::min<std::int64_t>(
      mean, std::max({std::int64_t{divide_up(narrowest_read, layer * value_bytes)},
                      divide_up(mean * plan.passes, usual_steps),
                      std::min(to_fill, divide_up(mean * plan.passes, fewest_steps))})));
}

/// The size that leaves the smallest share of threads outside a team.
int choose_threads(int team) {
  int best = largest_thread_block;
  for (const int threads : {192, 128}) {
    if (threads % team * best <= best % team * threads) best = threads;
  }
  return best;
}

void plan_scouts(const Blocks& blocks, int most_steps, int resident_threads, GpuPlan& plan) {
  plan.longest = plan.depth * std::max(most_steps / plan.passes, 1);
  if (blocks.count <= plan.longest) return;
  // A scout probes its span every `longest` blocks, a thread to a probe. Together they are enough
  // to keep the memory busy if all rows are long.
  const std::int64_t probes = divide_up(blocks.count, plan.longest);
  const std::int64_t wanted = std::max(resident_threads / plan.threads / 4, 1);
  plan.span = plan.longest * std::min<std::int64_t>(divide_up(probes, wanted), plan.threads - 1);
  plan.scouts = static_cast<int>(divide_up(blocks.count, plan.span));
}

}  // namespace

GpuPlan plan_product(const Device& device, const Blocks& blocks, int value_bytes) {
  const Tuning& tuning = device.state().tuning;
  const int resident_threads = gpu::properties_of(device).resident_threads;
  const int most_threads =
      std::min(tuning.block.value_or(largest_thread_block), largest_thread_block);

  GpuPlan plan{};
  cover_block(blocks, std::min(tuning.layer.value_or(most_threads), most_threads), plan);
  const int layer = plan.rows * plan.cols;
  plan.depth =
      std::min(tuning.depth.value_or(choose_depth(blocks, plan, value_bytes, resident_threads)),
               most_threads / layer);
  plan.line = SmallDivisor(blocks.by_columns ? plan.rows : plan.cols);
  plan.layer = SmallDivisor(layer);
  plan.team = SmallDivisor(layer * plan.depth);
  plan.threads = tuning.block ? most_threads : choose_threads(plan.team.value);
  plan.teams = plan.threads / plan.team.value;

  constexpr int most_steps = 256;
  plan_scouts(blocks, tuning.long_row.value_or(most_steps), resident_threads, plan);
  return plan;
}

}  // namespace windrow::block
