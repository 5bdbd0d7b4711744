#pragma once

namespace windrow::petsc {

/// An MPIAIJ multiplies through its two sequential blocks, but asks them neither for a vector type
/// nor for statistics. This extends its constructor so that it gives both, and reports the
/// submatrices that it refills. Its type stays the same.
void extend_mpiaij();

}  // namespace windrow::petsc
