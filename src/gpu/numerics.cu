#include "core/find_first.hpp"
#include "gpu/executor.hpp"

namespace windrow::gpu {

std::int64_t first_not_finite(const Device& device, const float* reals, std::int64_t count) {
  return find_not_finite(Executor(device), reals, count);
}

std::int64_t first_not_finite(const Device& device, const double* reals, std::int64_t count) {
  return find_not_finite(Executor(device), reals, count);
}

}  // namespace windrow::gpu
