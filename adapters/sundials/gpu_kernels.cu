#include "kernels.hpp"
#include "vector/gpu_backend.hpp"

namespace windrow::vector {

WINDROW_INSTANTIATE_NVECTOR_KERNELS(OnGpu)

}  // namespace windrow::vector
