#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "windrow/device.hpp"

namespace windrow::cli {

/// The time that `call` takes, with the work that it leaves queued on `device`.
inline double seconds_of(const Device& device, const std::function<void()>& call) {
  const auto start = std::chrono::steady_clock::now();
  call();
  device.synchronize();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// The median time of one warm call. Calls run back to back in batches, so that the cost of a
/// launch counts and that of waiting for the device does not.
inline double median_seconds(const Device& device, const std::function<void()>& call,
                             double budget_seconds = 0.25) {
  constexpr double shortest_batch_seconds = 4e-3;
  constexpr std::size_t fewest_batches = 5;

  call();
  device.synchronize();

  std::int64_t calls = 1;
  std::vector<double> samples;
  double spent = 0;
  while (samples.size() < fewest_batches || spent < budget_seconds) {
    const double seconds = seconds_of(device, [&] {
      for (std::int64_t i = 0; i < calls; ++i) call();
    });
    if (seconds < shortest_batch_seconds) {
      // Any earlier batch of this size was long enough only because it was cold or disturbed.
      samples.clear();
      spent = 0;
      calls *= 2;
    } else {
      samples.push_back(seconds / static_cast<double>(calls));
      spent += seconds;
    }
  }

  const auto middle = samples.begin() + std::ssize(samples) / 2;
  std::nth_element(samples.begin(), middle, samples.end());
  return *middle;
}

}  // namespace windrow::cli
