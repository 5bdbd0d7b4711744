#include "retyping.hpp"

#include <petsc/private/matimpl.h>

#include <utility>

#include "failure.hpp"
#include "objects.hpp"

namespace windrow::petsc {
namespace {

constexpr const char* keeper_key = "WindrowKeeper";
constexpr const char* reset_hash_method = "MatResetHash_C";

AnyFunction usual_destroy = nullptr;
AnyFunction hashing_destroy = nullptr;
AnyFunction petsc_set_up = nullptr;
AnyFunction petsc_reset_hash = nullptr;

/// All that MatSetType discards.
void swap_contents(Mat A, Mat B) {
  std::swap(A->data, B->data);
  std::swap(*A->ops, *B->ops);
  std::swap(A->preallocated, B->preallocated);
  std::swap(A->was_assembled, B->was_assembled);
  std::swap(A->nullsp, B->nullsp);
  std::swap(A->nearnullsp, B->nearnullsp);
#if PETSC_VERSION_GE(3, 19, 0)
  std::swap(A->hash_active, B->hash_active);
#endif
}

/// Leaves A empty. The keeper goes with A at the latest.
void set_contents_aside(Mat A) {
  Mat keeper = nullptr;
  check(MatCreate(PETSC_COMM_SELF, &keeper));
  const Owned<Mat> owner(keeper);
  check(MatSetType(keeper, MATSEQAIJ));
  check(PetscObjectCompose(as_object(A), keeper_key, as_object(keeper)));
  swap_contents(A, keeper);
  keeper->hdr.state = state_of(A) + 1;  // As the constructor will find it.
}

template <AnyFunction& destroy>
PetscErrorCode destroy_or_keep(Mat A) {
  return guarded([&] {
    // MatDestroy has dropped the last reference by now, and MatHeaderMerge the type.
    const bool is_retyped = A->hdr.refct > 0 && has_type(A, MATSEQAIJ);
    if (!is_retyped || !A->preallocated || A->assembled) return call(destroy, A);
    set_contents_aside(A);
    call(usual_destroy, A);
  });
}

/// Without preallocation, PETSc collects entries in a hash table, under a destructor of its own.
template <AnyFunction& set_up>
PetscErrorCode set_up_and_keep(Mat A) {
  return guarded([&] {
    const AnyFunction before = get_operation(A, MATOP_DESTROY);
    call(set_up, A);
    if (get_operation(A, MATOP_DESTROY) == before) return;
    hashing_destroy = replace_operation(A, MATOP_DESTROY, destroy_or_keep<hashing_destroy>);
  });
}

}  // namespace

void keep_contents_when_retyped(Mat A) {
  usual_destroy = replace_operation(A, MATOP_DESTROY, destroy_or_keep<usual_destroy>);
  // A may have these from an earlier class, or from the matrix that it is a copy of.
  if (get_operation(A, MATOP_SETUP) != erased(set_up_and_keep<petsc_set_up>)) {
    petsc_set_up = replace_operation(A, MATOP_SETUP, set_up_and_keep<petsc_set_up>);
  }
  const AnyFunction reset_hash = get_method(A, reset_hash_method);
  if (reset_hash != nullptr && reset_hash != erased(set_up_and_keep<petsc_reset_hash>)) {
    petsc_reset_hash = reset_hash;
    set_method(A, reset_hash_method, erased(set_up_and_keep<petsc_reset_hash>));
  }
}

void take_back_contents(Mat A) {
  PetscObject keeper = nullptr;
  check(PetscObjectQuery(as_object(A), keeper_key, &keeper));
  if (keeper == nullptr) return;
  if (keeper->state == state_of(A)) swap_contents(A, reinterpret_cast<Mat>(keeper));
  check(PetscObjectCompose(as_object(A), keeper_key, nullptr));
}

}  // namespace windrow::petsc
