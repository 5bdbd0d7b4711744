#include "core/device_state.hpp"
#include "packed/backend.hpp"

namespace windrow::packed {

template <class N>
void OnCpu::multiply(const Device& device, const Problems<N>& problems) {
  const int n = problems.n;
  N* const sums = device.state().scratch<N>(n);
  for (std::int64_t problem = 0; problem < problems.count; ++problem) {
    for (int i = 0; i < n; ++i) sums[i] = N{};
    const N* value = problems.epilogue.needs_sums() ? problems.A.of(problem) : nullptr;
    for (int j = 0; j < n && value != nullptr; ++j) {
      for (int i = problems.upper ? 0 : j; i < (problems.upper ? j + 1 : n); ++i) {
        const N a = *value++;
        if (i == j) {
          sums[j] = fused_real(real_part(a), problems.factor(problem, j), sums[j]);
        } else {
          sums[i] = fused(a, problems.factor(problem, j), sums[i]);
          sums[j] = fused(conjugate_if(true, a), problems.factor(problem, i), sums[j]);
        }
      }
    }
    for (int i = 0; i < n; ++i) problems.store(problem, i, sums[i]);
  }
}

#define WINDROW_INSTANTIATE(T) \
  template void OnCpu::multiply(const Device&, const Problems<Number<T>>&);
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::packed
