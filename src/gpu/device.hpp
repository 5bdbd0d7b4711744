#pragma once

#include "gpu/driver.hpp"
#include "windrow/device.hpp"

namespace windrow::gpu {

WINDROW_API const driver::Properties& properties_of(const Device& device);

void upload(void* stream, void* target, const void* source, std::size_t bytes);

bool has_code_for_current_gpu();

double measure_read_bandwidth(const Device& device);

std::int64_t first_not_finite(const Device& device, const float* reals, std::int64_t count);
std::int64_t first_not_finite(const Device& device, const double* reals, std::int64_t count);

}  // namespace windrow::gpu
