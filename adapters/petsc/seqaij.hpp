#pragma once

#include <petscmat.h>

#include "objects.hpp"

namespace windrow::petsc {

/// The name by which programs ask for the subclass. Its matrices still have the type "seqaij",
/// since much of PETSc compares names, and MatSetType would empty them when asked for AIJ.
inline constexpr const char* type_name = "seqaijwindrow";

bool multiplies_in_windrow(Mat A);

/// SeqAIJ's own function for an operation that the subclass replaces. Null if it has none.
AnyFunction seqaij_operation(MatOperation operation);

/// Registers the subclass of SeqAIJ whose products run in Windrow.
void register_seqaij_subclass();

}  // namespace windrow::petsc
