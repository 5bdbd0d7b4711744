#include <petscmat.h>

#include "events.hpp"
#include "failure.hpp"
#include "krylov.hpp"
#include "mpiaij.hpp"
#include "objects.hpp"
#include "placement.hpp"
#include "preconditioner.hpp"
#include "same_build.hpp"
#include "seqaij.hpp"
#include "solves.hpp"
#include "windrow/export.h"

/// What -dll_append calls, on every rank. PETSc derives the name from that of the library's file.
extern "C" WINDROW_API PetscErrorCode PetscDLLibraryRegister_windrow_petsc() {
  using namespace windrow::petsc;
  return guarded([] {
    require_same_build();
    check(MatInitializePackage());
    locate_rank();
    register_events();
    AnyFunction registered = nullptr;
    check(PetscFunctionListFind(MatList, type_name, &registered));
    if (registered != nullptr) return;  // The plug-in was named twice.
    register_seqaij_subclass();
    extend_mpiaij();
    register_preconditioner();
    register_krylov_method();
    watch_solves();
  });
}
