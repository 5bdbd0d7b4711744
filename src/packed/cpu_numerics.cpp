#include "cpu/executor.hpp"
#include "packed/find_not_finite.hpp"

namespace windrow::packed {

template <class N>
std::int64_t OnCpu::first_not_finite(const Device& device, const UsedNumbers<N>& numbers) {
  return find_not_finite(cpu::Executor(device), numbers);
}

#define WINDROW_INSTANTIATE(T) \
  template std::int64_t OnCpu::first_not_finite(const Device&, const UsedNumbers<Number<T>>&);
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::packed
