#pragma once

#include <deque>
#include <utility>
#include <vector>

#include "gpu/driver.hpp"

namespace windrow::gpu {

/// Adds up spans of time on a stream. Only `take_seconds` waits for the GPU.
class Stopwatch {
 public:
  Stopwatch() = default;
  Stopwatch(const Stopwatch&) = delete;
  Stopwatch& operator=(const Stopwatch&) = delete;
  ~Stopwatch() {
    spare_.insert(spare_.end(), running_.begin(), running_.end());
    for (const Span& span : spare_) {
      driver::destroy_event(span.start);
      driver::destroy_event(span.stop);
    }
  }

  void start(void* stream) {
    collect_finished();
    if (spare_.empty()) spare_.push_back({driver::create_event(), driver::create_event()});
    running_.push_back(spare_.back());
    spare_.pop_back();
    driver::record(running_.back().start, stream);
  }

  void stop(void* stream) noexcept { driver::record(running_.back().stop, stream); }

  /// The time since the last call.
  double take_seconds(void* stream) {
    driver::synchronize(stream);
    collect_finished();
    return std::exchange(seconds_, 0);
  }

 private:
  struct Span {
    void* start;
    void* stop;
  };

  void collect_finished() {
    while (!running_.empty() && driver::has_happened(running_.front().stop)) {
      seconds_ += driver::seconds_between(running_.front().start, running_.front().stop);
      spare_.push_back(running_.front());
      running_.pop_front();
    }
  }

  std::deque<Span> running_;
  std::vector<Span> spare_;
  double seconds_ = 0;
};

}  // namespace windrow::gpu
