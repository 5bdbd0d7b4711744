#pragma once

// Joins the N_Vector of sundials.h to the C++ library. These functions throw Error.

#include "windrow/device.hpp"
#include "windrow/error.hpp"
#include "windrow/export.h"
#include "windrow/sundials.h"
#include "windrow/view.hpp"

namespace windrow::nvector {

/// A vector for N_VDestroy to free. It and its clones share `device`, and take their memory from
/// it.
WINDROW_API N_Vector create(const Device& device, sunindextype length, SUNContext context);
/// The same, but it borrows `data`.
WINDROW_API N_Vector wrap(const Device& device, VectorView<sunrealtype> data, SUNContext context);

/// For a vector made without a device, that is the calling thread's own.
WINDROW_API Device device_of(N_Vector v);
WINDROW_API VectorView<sunrealtype> view_of(N_Vector v);

}  // namespace windrow::nvector
