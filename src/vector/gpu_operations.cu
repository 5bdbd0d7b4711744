#include "vector/gpu_backend.hpp"
#include "vector/instantiate.hpp"

namespace windrow::vector {

WINDROW_INSTANTIATE_OPERATIONS(OnGpu)

}  // namespace windrow::vector
