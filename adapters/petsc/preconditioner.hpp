#pragma once

#include <petscpc.h>

#include <optional>

#include "windrow/preconditioner.hpp"

namespace windrow::petsc {

/// Registers -pc_type windrow.
void register_preconditioner();

/// What a PC that is set up holds, if it is of that type.
std::optional<Preconditioner<PetscScalar>> preconditioner_in(PC pc);

/// Says that the method can do with multigrid in single precision. Other types ignore it.
void allow_single_precision(PC pc, PetscBool allows);

/// Lets a preconditioner for one rank's `block` of `whole` use the near-null space of that.
void hand_down_near_null_space(Mat whole, Mat block);

}  // namespace windrow::petsc
