#include "block/backend_over.hpp"
#include "gpu/executor.hpp"

namespace windrow::block {

const PatternBackend& SetupOnGpu::patterns() {
  static const PatternBackendOver<gpu::Executor> backend;
  return backend;
}

template <class N>
const ValueBackend<N>& SetupOnGpu::values() {
  static const ValueBackendOver<gpu::Executor, N> backend;
  return backend;
}

#define WINDROW_INSTANTIATE(T) template const ValueBackend<Number<T>>& SetupOnGpu::values();
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::block
