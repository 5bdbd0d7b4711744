#pragma once

#include <cstdint>
#include <exception>

#include "device/device_state.hpp"

namespace windrow {

/// The scope of one public operation: its GPU is current, a profiler sees its name, and the
/// Device's counters, if they are on, count it unless it throws. A call inside another, as in a
/// solve, is not counted but adds its work to that one.
class Call {
 public:
  Call(const Device& device, const char* name)
      : state_(state_of(device)), current_(state_), outer_(state_.open_call) {
    counted_ = state_.counting && outer_ == nullptr && !state_.capturing();
    if (counted_) state_.start_timer();
    state_.open_range(name);
    state_.open_call = this;
  }
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  ~Call() {
    state_.open_call = outer_;
    state_.close_range();
    if (outer_ != nullptr) {
      outer_->flops += flops;
      outer_->bytes_moved += bytes_moved;
    }
    if (!counted_) return;
    state_.stop_timer();
    if (std::uncaught_exceptions() > exceptions_) return;
    state_.counters.calls += 1;
    state_.counters.flops += flops;
    state_.counters.bytes_moved += bytes_moved;
  }

  std::int64_t flops = 0;
  std::int64_t bytes_moved = 0;

 private:
  detail::DeviceState& state_;
  detail::Current current_;
  Call* outer_;
  bool counted_ = false;
  int exceptions_ = std::uncaught_exceptions();
};

}  // namespace windrow
