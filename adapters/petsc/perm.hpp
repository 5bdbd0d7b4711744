#pragma once

// SeqAIJPERM's MatMultAdd writes its result through an array that it borrowed for reading, so a
// vector on a GPU never sees it. The plug-in brings such vectors into a program, and so mends that.

#include <petscmat.h>

namespace windrow::petsc {

/// Does nothing to a matrix of another type.
void mend_if_perm(Mat A);

}  // namespace windrow::petsc
