#include "gpu/executor.hpp"
#include "sparse/backend_over.hpp"

namespace windrow::sparse {
namespace {

LayoutTarget gpu_target(const Device& device) {
  const gpu::driver::Properties& gpu = gpu::properties_of(device);
  return {gpu.lanes, gpu.resident_threads};
}

}  // namespace

const PatternBackend& OnGpu::patterns() {
  static const PatternBackendOver<gpu::Executor, gpu_target> backend;
  return backend;
}

template <class N>
const ValueBackend<N>& OnGpu::values() {
  static const ValueBackendOver<gpu::Executor, gpu_target, N> backend;
  return backend;
}

#define WINDROW_INSTANTIATE(T) template const ValueBackend<Number<T>>& OnGpu::values();
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::sparse
