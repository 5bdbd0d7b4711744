#pragma once

// MatSetPreallocationCOO and MatSetValuesCOO, for arrays that may be on the GPU.

#include <petscmat.h>

#include "objects.hpp"

namespace windrow::petsc {

inline constexpr const char* coo_pattern_method = "MatSetPreallocationCOO_C";
inline constexpr const char* coo_values_method = "MatSetValuesCOO_C";

/// `petsc_method` is what the matrix's class does without the plug-in.
void set_coo_pattern(AnyFunction petsc_method, Mat A, PetscCount count, const PetscInt* rows,
                     const PetscInt* columns);
void set_coo_values(AnyFunction petsc_method, Mat A, const PetscScalar* values, InsertMode mode);

/// Lets a duplicate take the same list of values.
void share_coo_pattern(Mat original, Mat copy);
void discard_coo_pattern(Mat A);

}  // namespace windrow::petsc
