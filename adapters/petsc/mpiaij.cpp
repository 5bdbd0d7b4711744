#include "mpiaij.hpp"

#include <petscmat.h>

#include <string>
#include <vector>

#include "coo.hpp"
#include "failure.hpp"
#include "mirror.hpp"
#include "objects.hpp"
#include "perm.hpp"
#include "petsc_gpu.hpp"
#include "placement.hpp"
#include "preconditioner.hpp"
#include "seqaij.hpp"
#include "settings.hpp"
#include "statistics.hpp"

namespace windrow::petsc {
namespace {

AnyFunction petsc_create_mpiaij = nullptr;
AnyFunction petsc_create_mpiaij_on_gpu = nullptr;
AnyFunction petsc_create_submatrices = nullptr;
AnyFunction petsc_get_diagonal_block = nullptr;
AnyFunction petsc_view_mpiaij = nullptr;
AnyFunction petsc_assemble_mpiaij = nullptr;
AnyFunction petsc_duplicate_mpiaij = nullptr;
AnyFunction petsc_set_coo_pattern = nullptr;
AnyFunction petsc_set_coo_values = nullptr;

void view_block(Mat block, const char* name, int rank, PetscViewer viewer) {
  const std::vector<std::string> lines = describe_layout(block);
  if (lines.empty()) return;
  check(PetscViewerASCIISynchronizedPrintf(viewer, "%s block of rank %d:\n", name, rank));
  for (const std::string& line : lines) {
    check(PetscViewerASCIISynchronizedPrintf(viewer, "  %s\n", line.c_str()));
  }
}

PetscErrorCode view_mpiaij(Mat A, PetscViewer viewer) {
  return guarded([&] {
    call(petsc_view_mpiaij, A, viewer);
    const Detail detail = detail_wanted(viewer);
    if (detail == Detail::none) return;

    int rank = 0;
    check_mpi(MPI_Comm_rank(PetscObjectComm(as_object(A)), &rank));
    check(PetscViewerASCIIPushSynchronized(viewer));
    if (rank == 0 || detail == Detail::every_rank) {
      Mat diagonal = nullptr;
      Mat off_diagonal = nullptr;
      check(MatMPIAIJGetSeqAIJ(A, &diagonal, &off_diagonal, nullptr));
      view_block(diagonal, "diagonal", rank, viewer);
      view_block(off_diagonal, "off-diagonal", rank, viewer);
    }
    check(PetscViewerFlush(viewer));
    check(PetscViewerASCIIPopSynchronized(viewer));
  });
}

/// MPIAIJPERM converts its blocks by a private call, so this is the first chance to see them.
PetscErrorCode assemble_mpiaij(Mat A, MatAssemblyType type) {
  return guarded([&] {
    call(petsc_assemble_mpiaij, A, type);
    Mat diagonal = nullptr;
    Mat off_diagonal = nullptr;
    check(MatMPIAIJGetSeqAIJ(A, &diagonal, &off_diagonal, nullptr));
    mend_if_perm(diagonal);
    mend_if_perm(off_diagonal);
  });
}

void mark_host_values_as_newer(Mat A) {
  PetscScalar* values = nullptr;
  check(MatSeqAIJGetArray(A, &values));
  check(MatSeqAIJRestoreArray(A, &values));
}

/// PETSc refills the parts on the host, unknown to their copies on a GPU. If a part is the whole
/// matrix, PETSc also leaves its state as it was.
PetscErrorCode create_submatrices(Mat A, PetscInt count, const IS* rows, const IS* columns,
                                  MatReuse reuse, Mat** parts) {
  return guarded([&] {
    for (PetscInt i = 0; reuse == MAT_REUSE_MATRIX && i < count; ++i) {
      if (has_type((*parts)[i], seqaij_on_gpu)) mark_host_values_as_newer((*parts)[i]);
    }
    call(petsc_create_submatrices, A, count, rows, columns, reuse, parts);
    for (PetscInt i = 0; i < count; ++i) Mirror::doubt((*parts)[i]);
  });
}

PetscErrorCode get_diagonal_block(Mat A, Mat* block) {
  return guarded([&] {
    call(petsc_get_diagonal_block, A, block);
    hand_down_near_null_space(A, *block);
  });
}

PetscErrorCode set_pattern_of_mpiaij(Mat A, PetscCount count, const PetscInt* rows,
                                     const PetscInt* columns) {
  return guarded([&] { set_coo_pattern(petsc_set_coo_pattern, A, count, rows, columns); });
}

PetscErrorCode set_values_of_mpiaij(Mat A, const PetscScalar* values, InsertMode mode) {
  return guarded([&] { set_coo_values(petsc_set_coo_values, A, values, mode); });
}

PetscErrorCode duplicate_mpiaij(Mat A, MatDuplicateOption option, Mat* copy) {
  return guarded([&] {
    call(petsc_duplicate_mpiaij, A, option, copy);
    share_coo_pattern(A, *copy);
  });
}

/// For the blocks that preconditioners take.
void watch_parts(Mat A) {
  petsc_create_submatrices = replace_operation(A, MATOP_CREATE_SUBMATRICES, create_submatrices);
  petsc_get_diagonal_block = replace_operation(A, MATOP_GET_DIAGONAL_BLOCK, get_diagonal_block);
}

PetscErrorCode create_mpiaij(Mat A) {
  return guarded([&] {
    call(petsc_create_mpiaij, A);
    watch_parts(A);
    if (!is_default_seqaij_type(type_name)) return;
    choose_vector_type(A);
    petsc_view_mpiaij = replace_operation(A, MATOP_VIEW, view_mpiaij);
    petsc_assemble_mpiaij = replace_operation(A, MATOP_ASSEMBLY_END, assemble_mpiaij);
    petsc_set_coo_pattern = replace_method(A, coo_pattern_method, set_pattern_of_mpiaij);
    petsc_set_coo_values = replace_method(A, coo_values_method, set_values_of_mpiaij);
    petsc_duplicate_mpiaij = replace_operation(A, MATOP_DUPLICATE, duplicate_mpiaij);
  });
}

PetscErrorCode create_mpiaij_on_gpu(Mat A) {
  return guarded([&] {
    call(petsc_create_mpiaij_on_gpu, A);
    watch_parts(A);
  });
}

}  // namespace

void extend_mpiaij() {
  petsc_create_mpiaij = replace_constructor(MATMPIAIJ, create_mpiaij);
  if (PetscGpu::kind())
    petsc_create_mpiaij_on_gpu = replace_constructor(mpiaij_on_gpu, create_mpiaij_on_gpu);
}

}  // namespace windrow::petsc
