#pragma once

#include "windrow/device.hpp"

namespace windrow::cpu {

/// The instruction sets for which kernels are compiled. All give the same bits.
enum class Isa { avx512, avx2, neon, portable };

WINDROW_API Isa isa_of(const Device& device);
/// That of a Device without tuning.
WINDROW_API Isa best_isa();

}  // namespace windrow::cpu
