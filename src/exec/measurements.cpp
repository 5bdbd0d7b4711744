#include "exec/measurements.hpp"

namespace windrow {

std::int64_t detail::DeviceState::first_not_finite(const Device& device, const float* reals,
                                                   std::int64_t count) {
  return dispatch(device, [&](const auto& exec) { return find_not_finite(exec, reals, count); });
}

std::int64_t detail::DeviceState::first_not_finite(const Device& device, const double* reals,
                                                   std::int64_t count) {
  return dispatch(device, [&](const auto& exec) { return find_not_finite(exec, reals, count); });
}

double Device::measure_read_bandwidth() const {
  const detail::Current current(*this);
  return dispatch(*this, [](const auto& exec) { return windrow::measure_read_bandwidth(exec); });
}

}  // namespace windrow
