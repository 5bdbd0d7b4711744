#pragma once

// Which linear solve is running. One that runs inside another, as a smoother does, is part of it.

#include <petscmat.h>

#include <cstdint>

namespace windrow::petsc {

/// Extends the constructor of each Krylov method that PETSc has.
void watch_solves();

/// Each solve has a number of its own. It is 0 between solves.
std::uint64_t current_solve();

/// Whether the sequential matrix A is the operator of the current solve, or one of its blocks.
bool is_operator_of_solve(Mat A);

}  // namespace windrow::petsc
