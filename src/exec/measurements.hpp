#pragma once

// What a Device measures with kernels of its own.

#include <cstdint>

#include "exec/executor.hpp"

namespace windrow {

/// The index of the first number that is a NaN or an Inf, or `count`.
template <class Executor, class Real>
std::int64_t find_not_finite(const Executor& exec, const Real* reals, std::int64_t count);

/// In bytes a second.
double measure_read_bandwidth(const OnCpu& exec);
double measure_read_bandwidth(const OnGpu& exec);

}  // namespace windrow
