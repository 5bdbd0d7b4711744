#pragma once

// Queues iterations, from graphs where it can, and says how many to queue before the host looks.
// None of that changes a result.

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "device/graph.hpp"
#include "windrow/device.hpp"

namespace windrow::krylov {

class Pacer {
 public:
  struct Iterations {
    std::function<void(std::int64_t index)> queue;
    std::optional<std::int64_t> restart;  ///< As in Recurrence.
    std::int64_t bytes_each;              ///< Roughly.
    int launches_of_preconditioner;
    /// If not, one also costs too much to be run in vain.
    bool are_capturable;
  };
  /// As System::revisions.
  using Revisions = std::array<std::int64_t, 4>;

  Pacer(const Device& device, Iterations iterations);

  /// Given the residuals so far, and the one to reach.
  std::int64_t until_next_look(const std::vector<double>& history, double target) const;

  /// Queues `count` iterations of a round, from `first` on.
  void queue(std::int64_t first, std::int64_t count, Revisions revisions);

  /// The next solve is likely to be about as long.
  void end_solve(std::int64_t iterations) {
    last_length_ = iterations;
    was_disturbed_ = false;
  }

  void forget_graphs() { stretches_.clear(); }

 private:
  /// Consecutive iterations. They run once as they are, which warms them, and then from a graph.
  struct Stretch {
    bool is_warm = false;
    std::unique_ptr<Graph> graph;
  };

  void queue_directly(std::int64_t first, std::int64_t count) const;
  void queue_stretch(std::int64_t first, std::int64_t count);
  Stretch& stretch_at(std::int64_t first);

  Device device_;
  Iterations iterations_;
  bool replays_;
  std::int64_t stretch_length_;
  std::vector<Stretch> stretches_;
  /// Another thread has spoilt a recording in this solve, and may well spoil the next.
  bool was_disturbed_ = false;
  std::int64_t last_length_ = 0;
  Revisions revisions_{};
  std::int64_t scratch_changes_ = 0;
};

}  // namespace windrow::krylov
