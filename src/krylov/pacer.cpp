#include "krylov/pacer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "device/device_state.hpp"
#include "krylov/progress.hpp"

namespace windrow::krylov {
namespace {

/// It divides the usual restart and the usual interval of a monitor.
constexpr int usual_stretch_length = 10;

/// A GPU reads so much in about the time that a look costs it.
constexpr std::int64_t bytes_worth_a_look = 64 << 20;

/// Such an iteration is worth a graph, and a look, by itself.
bool is_long(const Pacer::Iterations& iterations) {
  return iterations.launches_of_preconditioner >= 10;
}

/// If the residual goes on falling at its mean rate so far.
double iterations_to_reach(const std::vector<double>& history, double target) {
  const double gained = std::log(history.front() / history.back());
  if (!(gained > 0)) return HUGE_VAL;
  return static_cast<double>(history.size() - 1) * std::log(history.back() / target) / gained;
}

}  // namespace

Pacer::Pacer(const Device& device, Iterations iterations)
    : device_(device),
      iterations_(std::move(iterations)),
      replays_(state_of(device).is_gpu() && iterations_.are_capturable &&
               !state_of(device).checks_numerics),
      stretch_length_(state_of(device).tuning.replay.value_or(
          is_long(iterations_) ? 1 : usual_stretch_length)) {}

std::int64_t Pacer::until_next_look(const std::vector<double>& history, double target) const {
  if (const auto& forced = state_of(device_).tuning.look)
    return iterations_.are_capturable ? *forced : 1;
  if (!replays_) return 1;
  // Products that are queued after the last iteration still run, so it stays short of the end.
  const auto done = static_cast<double>(history.size() - 1);
  const bool is_small = iterations_.bytes_each < bytes_worth_a_look && !is_long(iterations_);
  const double expected = done > 0 ? std::min(8 * done, iterations_to_reach(history, target))
                                   : static_cast<double>(is_small ? last_length_ : 0);
  const double safe = std::min(expected / 2, double{remembered_residuals});
  const std::int64_t least = is_small ? usual_stretch_length : 1;
  const std::int64_t count = safe > 1 ? std::max(static_cast<std::int64_t>(safe), least) : least;
  return count < stretch_length_ ? count : count - count % stretch_length_;
}

void Pacer::queue(std::int64_t first, std::int64_t count, Revisions revisions) {
  if (!replays_) return queue_directly(first, count);
  if (std::exchange(revisions_, revisions) != revisions) forget_graphs();
  const auto& restart = iterations_.restart;
  for (const std::int64_t end = first + count; first < end;) {
    const std::int64_t whole =
        restart ? std::min(stretch_length_, *restart - first) : stretch_length_;
    const bool fits = first + whole <= end && (!restart || first % stretch_length_ == 0);
    if (fits) {
      queue_stretch(first, whole);
    } else {
      queue_directly(first, 1);
    }
    first += fits ? whole : 1;
  }
}

void Pacer::queue_directly(std::int64_t first, std::int64_t count) const {
  for (std::int64_t index = first; index < first + count; ++index) iterations_.queue(index);
}

void Pacer::queue_stretch(std::int64_t first, std::int64_t count) {
  Stretch& stretch = stretch_at(first);
  if (!stretch.is_warm) {
    queue_directly(first, count);
    stretch_at(first).is_warm = true;
    return;
  }
  if (!stretch.graph && !was_disturbed_) {
    stretch.graph = state_of(device_).record([&] { queue_directly(first, count); });
    was_disturbed_ = !stretch.graph;
  }
  if (stretch.graph) return stretch.graph->replay();
  queue_directly(first, count);
}

Pacer::Stretch& Pacer::stretch_at(std::int64_t first) {
  const std::int64_t changes = state_of(device_).scratch_changes();
  if (std::exchange(scratch_changes_, changes) != changes) forget_graphs();
  const auto index = static_cast<std::size_t>(iterations_.restart ? first / stretch_length_ : 0);
  if (index >= stretches_.size()) stretches_.resize(index + 1);
  return stretches_[index];
}

}  // namespace windrow::krylov
