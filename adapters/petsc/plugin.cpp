#include <petscmat.h>

#include "events.hpp"
#include "failure.hpp"
#include "mpiaij.hpp"
#include "placement.hpp"
#include "same_build.hpp"
#include "seqaij.hpp"
#include "windrow/export.h"

/// What -dll_append calls, on every rank. PETSc derives the name from that of the library's file.
extern "C" WINDROW_API PetscErrorCode PetscDLLibraryRegister_windrow_petsc() {
  using namespace windrow::petsc;
  return guarded([] {
    require_same_build();
    check(MatInitializePackage());
    locate_rank();
    register_events();
    register_seqaij_subclass();
    extend_mpiaij();
  });
}
