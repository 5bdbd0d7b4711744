#include "gpu/executor.hpp"
#include "sparse/views/backend_over.hpp"

namespace windrow::sparse {

const ViewPatternBackend& ViewsOnGpu::patterns() {
  static const ViewPatternBackendOver<gpu::Executor> backend;
  return backend;
}

template <class N>
const ViewValueBackend<N>& ViewsOnGpu::values() {
  static const ViewValueBackendOver<gpu::Executor, N> backend;
  return backend;
}

#define WINDROW_INSTANTIATE(T) template const ViewValueBackend<Number<T>>& ViewsOnGpu::values();
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::sparse
