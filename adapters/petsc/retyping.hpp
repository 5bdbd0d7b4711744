#pragma once

// To PETSc, a matrix that was asked for as "seqaijwindrow" is a "seqaij". So if it is asked for by
// that name again while it is not assembled, MatSetType destroys its contents, and only then shows
// what the new type is. The destructor therefore sets the contents aside for the constructor.

#include <petscmat.h>

namespace windrow::petsc {

/// Extends the destructor of a matrix that has been taken over.
void keep_contents_when_retyped(Mat A);

/// For the constructor. It does nothing unless the same MatSetType has set contents aside.
void take_back_contents(Mat A);

}  // namespace windrow::petsc
