#include "gpu/executor.hpp"
#include "solve/backend_over.hpp"

namespace windrow::solve {

template <class N>
const Backend<N>& OnGpu::instance() {
  static const BackendOver<gpu::Executor, N> only;
  return only;
}

#define WINDROW_INSTANTIATE(T) template const Backend<Number<T>>& OnGpu::instance();
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::solve
