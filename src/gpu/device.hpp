#pragma once

#include "gpu/driver.hpp"
#include "windrow/device.hpp"

namespace windrow::gpu {

const driver::Properties& properties_of(const Device& device);

double measure_read_bandwidth(const Device& device);

std::int64_t first_not_finite(const Device& device, const float* reals, std::int64_t count);
std::int64_t first_not_finite(const Device& device, const double* reals, std::int64_t count);

}  // namespace windrow::gpu
