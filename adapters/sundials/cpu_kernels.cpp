#include "kernels.hpp"
#include "vector/cpu_backend.hpp"

namespace windrow::vector {

WINDROW_INSTANTIATE_NVECTOR_KERNELS(OnCpu)

}  // namespace windrow::vector
