#pragma once

// PETSc does not install the header that declares SeqAIJ's own data, and moves its fields between
// releases. The few that the plug-in needs are found by experiment on a small matrix.

#include <petscmat.h>

#include "objects.hpp"

namespace windrow::petsc {

/// The functions by which a subclass of SeqAIJ answers MatSeqAIJGetArray and its kin.
enum class Hook { get_array, restore_array, get_array_write, restore_array_write, get_csr };

/// Must come before the calls below. `probe` is a new SeqAIJ of order 1, and of no use afterwards.
void find_seqaij_fields(Mat probe);

/// Where it is null, PETSc hands out the arrays itself.
AnyFunction& hook(Mat A, Hook which);

/// False if PETSc will not free the values, as after MatCreateSeqAIJWithArrays.
bool owns_values(Mat A);

}  // namespace windrow::petsc
