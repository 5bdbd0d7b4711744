#include "block/backend_over.hpp"
#include "cpu/executor.hpp"

namespace windrow::block {

const PatternBackend& SetupOnCpu::patterns() {
  static const PatternBackendOver<cpu::Executor> backend;
  return backend;
}

template <class N>
const ValueBackend<N>& SetupOnCpu::values() {
  static const ValueBackendOver<cpu::Executor, N> backend;
  return backend;
}

#define WINDROW_INSTANTIATE(T) template const ValueBackend<Number<T>>& SetupOnCpu::values();
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::block
