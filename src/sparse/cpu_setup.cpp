#include "cpu/executor.hpp"
#include "sparse/backend_over.hpp"

namespace windrow::sparse {
namespace {

LayoutTarget cpu_target(const Device& /*device*/) { return {cpu_slice_height, 0}; }

}  // namespace

const PatternBackend& OnCpu::patterns() {
  static const PatternBackendOver<cpu::Executor, cpu_target> backend;
  return backend;
}

template <class N>
const ValueBackend<N>& OnCpu::values() {
  static const ValueBackendOver<cpu::Executor, cpu_target, N> backend;
  return backend;
}

#define WINDROW_INSTANTIATE(T) template const ValueBackend<Number<T>>& OnCpu::values();
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::sparse
