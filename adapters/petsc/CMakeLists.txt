# The tests link these with the emulator too.
add_library(windrow_petsc_objects OBJECT
  contents.cpp
  coo.cpp
  failure.cpp
  fingerprint.cpp
  krylov.cpp
  loans.cpp
  mirror.cpp
  mpiaij.cpp
  operand.cpp
  perm.cpp
  petsc_gpu.cpp
  placement.cpp
  plugin.cpp
  preconditioner.cpp
  products.cpp
  retyping.cpp
  same_build.cpp
  seqaij.cpp
  seqaij_fields.cpp
  settings.cpp
  solves.cpp
  statistics.cpp)
windrow_target(windrow_petsc_objects)
target_include_directories(windrow_petsc_objects PUBLIC
  . $<TARGET_PROPERTY:windrow,INTERFACE_INCLUDE_DIRECTORIES>)
target_include_directories(windrow_petsc_objects PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(windrow_petsc_objects PUBLIC windrow_petsc_host)

add_library(windrow_petsc SHARED)
add_library(windrow::petsc ALIAS windrow_petsc)
windrow_target(windrow_petsc)
target_link_libraries(windrow_petsc PRIVATE windrow_petsc_objects windrow)

# PetscFinalize closes its plug-ins, but OpenMP's threads outlive it, and need their library.
target_link_options(windrow_petsc PRIVATE LINKER:-z,nodelete LINKER:--no-undefined)

# PETSc finds the entry point by the file's name, so that has no version.
windrow_export_only(windrow_petsc PetscDLLibraryRegister_windrow_petsc)
windrow_search_at_run_time(windrow_petsc $ORIGIN)
install(TARGETS windrow_petsc LIBRARY COMPONENT windrow_runtime)
