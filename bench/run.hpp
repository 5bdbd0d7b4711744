#pragma once

#include <complex>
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

/// Calls `job(T{}, name)` for the value type that the run asks for.
template <class Given, class Job>
void with_type(const Run& run, const Job& job) {
  if (run.type == "complex-float") return job(std::complex<float>{}, "complex-float");
  if constexpr (std::is_floating_point_v<Given>) {
    if (run.type == "float") return job(float{}, "float");
    if (run.type != "complex-double") return job(double{}, "double");
  } else {
    if (run.type == "float") return job(std::complex<float>{}, "complex-float");
  }
  job(std::complex<double>{}, "complex-double");
}

}  // namespace windrow::bench
