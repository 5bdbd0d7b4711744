#pragma once

#include "windrow/device.hpp"

namespace windrow::blas {

/// A Device of the calling thread's own, for a matrix of order n. It throws if memory has run out.
const Device& device_for(int n);

}  // namespace windrow::blas
