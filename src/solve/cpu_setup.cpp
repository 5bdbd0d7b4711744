#include "cpu/executor.hpp"
#include "solve/backend_over.hpp"

namespace windrow::solve {

template <class N>
const Backend<N>& OnCpu::instance() {
  static const BackendOver<cpu::Executor, N> only;
  return only;
}

#define WINDROW_INSTANTIATE(T) template const Backend<Number<T>>& OnCpu::instance();
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::solve
