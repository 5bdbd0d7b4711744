#include "csr/check_indices.hpp"
#include "exec/here.hpp"

namespace windrow::sparse {

WINDROW_COMPILE(check_indices<Here>)

}  // namespace windrow::sparse
