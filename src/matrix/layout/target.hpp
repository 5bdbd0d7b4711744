#pragma once

#include "exec/executor.hpp"
#include "gpu/device.hpp"
#include "matrix/layout/layout.hpp"

namespace windrow::sparse {

inline LayoutTarget target_of(const OnCpu& /*exec*/) { return {cpu_slice_height, 0}; }

inline LayoutTarget target_of(const OnGpu& exec) {
  const gpu::driver::Properties& gpu = gpu::properties_of(exec.device());
  return {gpu.lanes, gpu.resident_threads, gpu.multiprocessors};
}

}  // namespace windrow::sparse
