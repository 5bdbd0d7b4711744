#pragma once

// What PETSc's matrices and null spaces hold, as Windrow takes it.

#include <petscmat.h>

#include <vector>

#include "objects.hpp"
#include "windrow/sparse_views.hpp"

namespace windrow::petsc {

/// Whether A is PETSc's own sequential matrix for the GPU that Windrow runs on, and is in use
/// there.
bool is_on_gpu(Mat A);

/// Whether A is an MPIAIJ, on the host or of PETSc's own type for a GPU.
bool is_mpiaij(Mat A);

/// The arrays of a SeqAIJ matrix, where they are.
CsrView<PetscScalar> csr_of(Mat A);

/// For an AIJ matrix on one rank, the SeqAIJ that holds its entries, which may be one that
/// `is_on_gpu`. Otherwise null.
Mat sequential_aij_in(Mat A);

/// The same for any matrix on one rank, which is converted if need be.
Owned<Mat> as_sequential_aij(Mat A);

/// This rank's part of each vector, one after the other. `space` belongs to A, and may be null.
std::vector<PetscScalar> vectors_of(MatNullSpace space, Mat A);

void require_one_rank(PetscObject object, const char* advice);

}  // namespace windrow::petsc
