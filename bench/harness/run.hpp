#pragma once

#include <complex>
#include <functional>
#include <string>
#include <vector>

#include "harness/result.hpp"
#include "windrow/device.hpp"

namespace windrow::bench {

/// What every suite of one run shares.
struct Run {
  Device device;
  double bytes_per_second;
  bool quick;
  std::vector<std::string> types;    ///< Empty: double, or complex double for a complex matrix.
  std::vector<std::string> cases;    ///< Empty: all.
  std::vector<std::string> tunings;  ///< Windrow is timed once with each.
  std::vector<int> slice_heights;    ///< Of the SellViews.
  std::function<void(const Result&)> report;

  bool wants(const std::string& name) const {
    return cases.empty() || std::find(cases.begin(), cases.end(), name) != cases.end();
  }

  /// A fresh Device in the same place and on the same stream.
  Device sibling(const std::string& tuning) const {
    return Device::named(
        device.name(), {.threads = device.threads(), .stream = device.stream(), .tuning = tuning});
  }
};

/// Calls `job(T{}, name)` for each value type that the run asks for. A complex matrix takes the
/// complex type of the same precision.
template <class Given, class Job>
void with_types(const Run& run, const Job& job) {
  const auto asks = [&](const char* type) {
    return run.types.empty() ? type == std::string("double")
                             : std::count(run.types.begin(), run.types.end(), type) > 0;
  };
  constexpr bool is_real = std::is_floating_point_v<Given>;
  if constexpr (is_real) {
    if (asks("double")) job(double{}, "double");
    if (asks("float")) job(float{}, "float");
  }
  if (asks("complex-double") || (!is_real && asks("double")))
    job(std::complex<double>{}, "complex-double");
  if (asks("complex-float") || (!is_real && asks("float")))
    job(std::complex<float>{}, "complex-float");
}

}  // namespace windrow::bench
