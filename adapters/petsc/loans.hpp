#pragma once

// A program that holds a pointer to a matrix's values can write to them, and PETSc never knows.
// This keeps track of the SeqAIJ matrices for which a program holds one.

#include <petscmat.h>

namespace windrow::petsc {

void watch_loans(Mat A);

/// Whether A's values are in the program's own array, or in one that it has borrowed.
bool program_can_write(Mat A);

}  // namespace windrow::petsc
