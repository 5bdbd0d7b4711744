#include "loans.hpp"

#include <algorithm>

#include "objects.hpp"
#include "seqaij.hpp"
#include "seqaij_fields.hpp"

namespace windrow::petsc {
namespace {

// Loans nest, since PETSc's own operations borrow the values too. A matrix's hooks hold the count,
// as a template argument: no other place is as quick for each MatSetValues to reach, and follows
// the arrays when PETSc moves them to another Mat.

/// A count that never falls again.
constexpr int for_good = 8;

template <int loans>
void set_loans(Mat A);

template <int loans>
PetscErrorCode lend_values(Mat A, PetscScalar** values) {
  set_loans<std::min(loans + 1, for_good)>(A);
  return MatSeqAIJGetArrayRead(A, const_cast<const PetscScalar**>(values));
}

template <int loans>
PetscErrorCode take_back_values(Mat A, PetscScalar** values) {
  if constexpr (loans > 0 && loans < for_good) set_loans<loans - 1>(A);
  *values = nullptr;
  return PetscErrorCode{};
}

template <int loans>
void set_loans(Mat A) {
  hook(A, Hook::get_array) = hook(A, Hook::get_array_write) = erased(lend_values<loans>);
  hook(A, Hook::restore_array) = hook(A, Hook::restore_array_write) =
      erased(take_back_values<loans>);
}

/// No call ends this loan.
PetscErrorCode lend_csr(Mat A, const PetscInt** offsets, const PetscInt** columns,
                        PetscScalar** values, PetscMemType* memory) {
  if (values != nullptr) set_loans<for_good>(A);
  hook(A, Hook::get_csr) = nullptr;
  const PetscErrorCode code = MatSeqAIJGetCSRAndMemType(A, offsets, columns, values, memory);
  hook(A, Hook::get_csr) = erased(lend_csr);
  return code;
}

}  // namespace

void watch_loans(Mat A) {
  set_loans<0>(A);
  hook(A, Hook::get_csr) = erased(lend_csr);
}

bool program_can_write(Mat A) {
  return !multiplies_in_windrow(A) || !owns_values(A) ||
         hook(A, Hook::get_array) != erased(lend_values<0>);
}

}  // namespace windrow::petsc
