#include "views/sell/gpu_plan.hpp"

#include <algorithm>
#include <bit>

#include "core/fail.hpp"

namespace windrow::sparse {
namespace {

constexpr int largest_team = 32;

/// Lanes share a row until they read whole 32-byte sectors of columns, and until the GPU is full,
/// but only while each keeps half a batch of steps.
int choose_team(const Slices& slices, std::int64_t mean_width, int resident_threads) {
  int team = 1;
  while (team < largest_team && mean_width >= 8 * team &&
         (std::int64_t{slices.height} * team < 8 ||
          std::int64_t{slices.rows} * team < resident_threads / 2)) {
    team *= 2;
  }
  return team;
}

/// The steps that a lane may take alone: a few times its share, as in a Matrix.
int choose_steps(const Slices& slices, int resident_threads) {
  const auto share = static_cast<std::uint64_t>(2 * slices.slots / resident_threads);
  return static_cast<int>(std::clamp<std::uint64_t>(std::bit_floor(share), 32, 128));
}

SellFamily choose_family(const Slices& slices, std::int64_t widest, const SellPlan& plan,
                         const gpu::driver::Properties& gpu) {
  // A block could not take even one step of such a slice at once.
  const bool too_high_to_cut = slices.height > plan.block;
  if (widest <= plan.narrow || too_high_to_cut) {
    if (plan.team == 1) return SellFamily::row;
    return plan.team * slices.height == gpu.lanes ? SellFamily::slice : SellFamily::team;
  }
  // Slices that are all wide, and enough to fill the GPU, need no second pass.
  const bool even = widest <= 2 * (slices.slots / slices.height / slices.count);
  const bool enough = std::int64_t{slices.count} * plan.block >= 4 * gpu.resident_threads;
  return even && enough ? SellFamily::block : SellFamily::chunks;
}

}  // namespace

SellPlan plan_sell_product(const Slices& slices, std::int64_t widest_slice,
                           const gpu::driver::Properties& gpu, const Tuning& tuning) {
  const std::int64_t steps = slices.slots / slices.height;
  SellPlan plan{};

  plan.team = tuning.team.value_or(choose_team(slices, steps / slices.count, gpu.resident_threads));
  plan.narrow = plan.team * tuning.narrow.value_or(choose_steps(slices, gpu.resident_threads));
  // Slices known to be wide are summed faster by larger blocks.
  plan.block = tuning.block.value_or(widest_slice > plan.narrow ? 256 : 128);
  // Each block's search for its slices must be paid for by its work, yet the blocks be many.
  const std::int64_t chunks = steps / plan.narrow * plan.block / gpu.resident_threads;
  plan.chunks = tuning.chunks.value_or(static_cast<int>(std::clamp<std::int64_t>(chunks, 1, 16)));
  // Unless the caller inspected the view, one slice may hold every step.
  plan.family = tuning.family.value_or(
      choose_family(slices, widest_slice < 0 ? steps : widest_slice, plan, gpu));

  if (plan.family == SellFamily::row) plan.team = 1;
  if (plan.family == SellFamily::team) plan.team = std::max(plan.team, 2);
  if (plan.family == SellFamily::slice) {
    const unsigned rows_at_once = std::bit_ceil<unsigned>(std::min(slices.height, gpu.lanes));
    plan.team = gpu.lanes / static_cast<int>(rows_at_once);
  }
  while (plan.team > highest_slice / slices.height) plan.team /= 2;
  return plan;
}

std::string describe(const SellPlan& plan) {
  std::string text = join("family=", name_of(plan.family), ",block=", plan.block);
  if (plan.family == SellFamily::team) return join(text, ",team=", plan.team);
  if (plan.family == SellFamily::chunks) return join(text, ",chunks=", plan.chunks);
  return text;
}

}  // namespace windrow::sparse
