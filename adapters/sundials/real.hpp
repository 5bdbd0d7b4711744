#pragma once

// SUNDIALS's real type without its other headers, which may need MPI and so are kept from kernels.

#include <sundials/sundials_config.h>

namespace windrow::nvector {

#if defined(SUNDIALS_SINGLE_PRECISION)
using Real = float;
#elif defined(SUNDIALS_DOUBLE_PRECISION)
using Real = double;
#else
#error "Windrow needs a SUNDIALS in single or double precision: turn WINDROW_SUNDIALS off"
#endif

}  // namespace windrow::nvector
