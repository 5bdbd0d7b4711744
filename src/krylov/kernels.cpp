// The kernels that solves share, whatever their method.

#include "krylov/elementwise.hpp"
#include "krylov/inspector_steps.hpp"
#include "vector/passes_here.hpp"

namespace windrow::krylov {

template <class Executor, class N>
void run_elementwise(const Executor& exec, std::int64_t count, const Elementwise<N>& map) {
  std::visit([&](const auto& body) { exec.for_each(count, body); }, map);
}

WINDROW_COMPILE_FOR_NUMBERS(run_elementwise)

}  // namespace windrow::krylov

namespace windrow::vector {

WINDROW_COMPILE_PASS(reduce, krylov::FindNormAndLargest<float>)
WINDROW_COMPILE_PASS(reduce, krylov::FindNormAndLargest<double>)
WINDROW_COMPILE_PASS_FOR_NUMBERS(reduce, krylov::EquilibrateByProbes)

}  // namespace windrow::vector
