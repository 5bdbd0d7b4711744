#include "exec/find_first.hpp"
#include "exec/here.hpp"
#include "exec/measurements.hpp"

namespace windrow {

template <class Executor, class Real>
std::int64_t find_not_finite(const Executor& exec, const Real* reals, std::int64_t count) {
  return find_first(exec, count,
                    [=] WINDROW_LAMBDA(std::int64_t i) { return !is_finite(reals[i]); });
}

WINDROW_COMPILE(find_not_finite<Here, float>)
WINDROW_COMPILE(find_not_finite<Here, double>)

}  // namespace windrow
