#include "vector/cpu_backend.hpp"
#include "vector/instantiate.hpp"

namespace windrow::vector {

WINDROW_INSTANTIATE_OPERATIONS(OnCpu)

}  // namespace windrow::vector
