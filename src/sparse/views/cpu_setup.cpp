#include "cpu/executor.hpp"
#include "sparse/views/backend_over.hpp"

namespace windrow::sparse {

const ViewPatternBackend& ViewsOnCpu::patterns() {
  static const ViewPatternBackendOver<cpu::Executor> backend;
  return backend;
}

template <class N>
const ViewValueBackend<N>& ViewsOnCpu::values() {
  static const ViewValueBackendOver<cpu::Executor, N> backend;
  return backend;
}

#define WINDROW_INSTANTIATE(T) template const ViewValueBackend<Number<T>>& ViewsOnCpu::values();
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::sparse
