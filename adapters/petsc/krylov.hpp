#pragma once

namespace windrow::petsc {

/// Registers -ksp_type windrow, which runs a whole solve in Windrow.
void register_krylov_method();

}  // namespace windrow::petsc
