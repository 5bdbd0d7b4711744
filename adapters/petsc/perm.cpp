#include "perm.hpp"

#include "failure.hpp"
#include "objects.hpp"

namespace windrow::petsc {
namespace {

AnyFunction petsc_mult_add_perm = nullptr;

/// PETSc's own is right when it adds in place.
PetscErrorCode mult_add_perm(Mat A, Vec x, Vec y, Vec z) {
  return guarded([&] {
    if (y != z) check(VecCopy(y, z));
    call(petsc_mult_add_perm, A, x, z, z);
  });
}

}  // namespace

void mend_if_perm(Mat A) {
  if (A == nullptr || !has_type(A, MATSEQAIJPERM)) return;
  if (petsc_mult_add_perm == nullptr) petsc_mult_add_perm = get_operation(A, MATOP_MULT_ADD);
  set_operation(A, MATOP_MULT_ADD, erased(mult_add_perm));
}

}  // namespace windrow::petsc
