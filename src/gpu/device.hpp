#pragma once

#include "gpu/driver.hpp"
#include "windrow/device.hpp"

namespace windrow::gpu {

WINDROW_API const driver::Properties& properties_of(const Device& device);

void upload(void* stream, void* target, const void* source, std::size_t bytes);

bool has_code_for_current_gpu();

}  // namespace windrow::gpu
