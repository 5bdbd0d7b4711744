#pragma once

#include <sundials/sundials_nvector.h>

#include <memory>

namespace windrow::nvector {

struct Destroy {
  void operator()(N_Vector v) const { v->ops->nvdestroy(v); }
};
using Owned = std::unique_ptr<_generic_N_Vector, Destroy>;

/// As N_VClone, but it throws.
Owned clone_of(N_Vector v);

/// A vector on the Device of `like`, with the same lock. If that has none, it gets its own.
Owned new_beside(N_Vector like, sunindextype length);

}  // namespace windrow::nvector
