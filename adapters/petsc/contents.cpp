#include "contents.hpp"

#include "petsc_gpu.hpp"
#include "placement.hpp"
#include "windrow/error.hpp"

namespace windrow::petsc {

bool is_on_gpu(Mat A) {
  if (!placement().petsc_gpu || !has_type(A, seqaij_on_gpu)) return false;
  PetscBool is_bound_to_cpu = PETSC_FALSE;
  check(MatBoundToCPU(A, &is_bound_to_cpu));
  return is_bound_to_cpu == PETSC_FALSE;
}

bool is_mpiaij(Mat A) { return has_type(A, MATMPIAIJ) || has_type(A, mpiaij_on_gpu); }

CsrView<PetscScalar> csr_of(Mat A) {
  if (is_on_gpu(A)) return gpu_csr_of(A);
  PetscInt rows = 0;
  PetscInt cols = 0;
  const PetscInt* offsets = nullptr;
  const PetscInt* columns = nullptr;
  const PetscScalar* values = nullptr;
  check(MatGetLocalSize(A, &rows, &cols));
  // Taking the values here too would count as the program's loan.
  check(MatSeqAIJGetCSRAndMemType(A, &offsets, &columns, nullptr, nullptr));
  check(MatSeqAIJGetArrayRead(A, &values));
  const AtScopeEnd restore([&] { return MatSeqAIJRestoreArrayRead(A, &values); });
  const PetscInt entries = offsets[rows];
  return {rows, cols, host_view(offsets, std::int64_t{rows} + 1), host_view(columns, entries),
          host_view(values, entries)};
}

Mat sequential_aij_in(Mat A) {
  if (is_mpiaij(A)) check(MatMPIAIJGetSeqAIJ(A, &A, nullptr, nullptr));
  return has_type(A, MATSEQAIJ) || is_on_gpu(A) ? A : nullptr;
}

Owned<Mat> as_sequential_aij(Mat A) {
  Mat plain = sequential_aij_in(A);
  check(plain != nullptr ? PetscObjectReference(as_object(plain))
                         : MatConvert(A, MATSEQAIJ, MAT_INITIAL_MATRIX, &plain));
  return Owned<Mat>(plain);
}

std::vector<PetscScalar> vectors_of(MatNullSpace space, Mat A) {
  if (space == nullptr) return {};
  PetscBool has_constant = PETSC_FALSE;
  PetscInt count = 0;
  PetscInt rows = 0;
  const Vec* vectors = nullptr;
  check(MatNullSpaceGetVecs(space, &has_constant, &count, &vectors));
  check(MatGetLocalSize(A, &rows, nullptr));
  std::vector<PetscScalar> all(has_constant == PETSC_TRUE ? rows : 0, 1);
  for (PetscInt j = 0; j < count; ++j) {
    PetscInt length = 0;
    const PetscScalar* elements = nullptr;
    check(VecGetLocalSize(vectors[j], &length));
    if (length != rows)
      throw Error(ErrorCode::invalid_argument, "a null space has another length than its matrix");
    check(VecGetArrayRead(vectors[j], &elements));
    const AtScopeEnd restore([&] { return VecRestoreArrayRead(vectors[j], &elements); });
    all.insert(all.end(), elements, elements + rows);
  }
  return all;
}

void require_one_rank(PetscObject object, const char* advice) {
  int ranks = 0;
  check_mpi(MPI_Comm_size(PetscObjectComm(object), &ranks));
  if (ranks > 1) throw Error(ErrorCode::invalid_argument, advice);
}

}  // namespace windrow::petsc
