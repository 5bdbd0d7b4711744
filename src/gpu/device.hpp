#pragma once

#include "gpu/driver.hpp"
#include "windrow/device.hpp"

namespace windrow::gpu {

const driver::Properties& properties_of(const Device& device);

double measure_read_bandwidth(const Device& device);

}  // namespace windrow::gpu
