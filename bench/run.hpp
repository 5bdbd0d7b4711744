#pragma once

#include <functional>
#include <string>
#include <vector>

#include "result.hpp"
#include "windrow/device.hpp"

namespace windrow::bench {

/// What every suite of one run shares.
struct Run {
  Device device;
  double bytes_per_second;
  bool quick;
  std::string type;                  ///< Empty: double, or complex double for a complex matrix.
  std::vector<std::string> cases;    ///< Empty: all.
  std::vector<std::string> tunings;  ///< Windrow is timed once with each.
  std::vector<int> slice_heights;    ///< Of the SellViews.
  std::function<void(const Result&)> report;

  bool wants(const std::string& name) const {
    return cases.empty() || std::find(cases.begin(), cases.end(), name) != cases.end();
  }

  /// A fresh Device in the same place and on the same stream.
  Device sibling(const std::string& tuning) const {
    const DeviceOptions options{.tuning = tuning};
    if (device.kind() == DeviceKind::cpu) return Device::cpu(device.threads(), options);
    const auto open = device.kind() == DeviceKind::cuda ? Device::cuda : Device::hip;
    return open(device.index(), device.stream(), options);
  }
};

}  // namespace windrow::bench
