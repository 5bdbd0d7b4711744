#include "krylov/elementwise.hpp"

#include "exec/executor.hpp"

namespace windrow::krylov {

template <class N>
void for_each_element(const Device& device, std::int64_t count, const Elementwise<N>& map) {
  dispatch(device, [&](const auto& exec) { run_elementwise(exec, count, map); });
}

WINDROW_COMPILE(for_each_element<float>)
WINDROW_COMPILE(for_each_element<double>)
WINDROW_COMPILE(for_each_element<Complex<float>>)
WINDROW_COMPILE(for_each_element<Complex<double>>)

}  // namespace windrow::krylov
