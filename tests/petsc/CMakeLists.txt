add_library(petsc_client_support OBJECT client/grid.cpp client/support.cpp)
windrow_target(petsc_client_support)
target_link_libraries(petsc_client_support PUBLIC windrow_petsc_host)

# It links PETSc alone.
add_executable(windrow-petsc-client
  client/by_name.cpp
  client/changes.cpp
  client/krylov.cpp
  client/main.cpp
  client/memory.cpp
  client/shapes.cpp
  client/solves.cpp
  client/types.cpp
  client/vectors.cpp
  client/writes.cpp)
windrow_target(windrow-petsc-client)
target_link_libraries(windrow-petsc-client PRIVATE petsc_client_support)

# Builds all that the label `petsc` runs.
add_custom_target(petsc-tests)
add_dependencies(petsc-tests windrow-petsc-client windrow_petsc)

function(petsc_skipped name reason)
  windrow_test(${name} petsc sh -c "echo \"Skipped: $0\" && exit 77" ${reason})
endfunction()

find_package(Python3 3.10 QUIET COMPONENTS Interpreter)
if(NOT Python3_FOUND)
  petsc_skipped(petsc "the tests of the PETSc plug-in need Python 3.10")
  return()
endif()
if(NOT petsc_precision MATCHES DOUBLE)
  petsc_skipped(petsc "the tests of the PETSc plug-in have tolerances for double precision")
  return()
endif()

file(STRINGS ${petsc_configuration}/petscconf.h petsc_gpu REGEX "^#define PETSC_HAVE_(CUDA|HIP) ")

set(mpi_environment OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 "PETSC_OPTIONS=-use_gpu_aware_mpi 0"
  # Open MPI refuses root, and more ranks than cores, unless it is told otherwise.
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_mpi_yield_when_idle=1
  OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
  # On one machine it need not search for a network.
  OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_ess_singleton_isolated=1)

# petsc_test(<name> <ranks> <device> <script> <argument>...)
function(petsc_test name ranks device script)
  if(ranks GREATER 1 AND NOT petsc_mpiexec)
    petsc_skipped(${name} "this PETSc has no mpiexec")
    return()
  endif()
  set(command ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
  if(device STREQUAL cpu)
    windrow_test(${name} petsc ${command})
  else()
    windrow_test(${name} "petsc;gpu" ${CMAKE_CURRENT_SOURCE_DIR}/with_gpu.sh ${command})
  endif()
  set_tests_properties(${name} PROPERTIES PROCESSORS ${ranks} TIMEOUT 300)
  set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT
    PETSC_CLIENT=$<TARGET_FILE:windrow-petsc-client> PETSC_PLUGIN=$<TARGET_FILE:windrow_petsc>
    PETSC_MPIEXEC=${petsc_mpiexec} PETSC_RANKS=${ranks} PETSC_WINDROW_DEVICE=${device}
    PETSC_HAS_GPU=$<BOOL:${petsc_gpu}> ${mpi_environment})
endfunction()

foreach(ranks 1 2 4)
  petsc_test(petsc.like_aij.${ranks} ${ranks} cpu like_aij_test.py)
endforeach()
foreach(ranks 1 2)
  petsc_test(petsc.writes.${ranks} ${ranks} cpu writes_test.py)
endforeach()
petsc_test(petsc.by_name 1 cpu by_name_test.py)
petsc_test(petsc.options 1 cpu options_test.py)
petsc_test(petsc.solvers 1 cpu solvers_test.py)
petsc_test(petsc.memory 1 cpu memory_test.py)

# These programs contain the plug-in, so that they can put arrays on its device.
windrow_test_objects(petsc_device_suite device_test.cpp)
target_link_libraries(petsc_device_suite PUBLIC windrow_petsc_objects)
set(device_suite petsc_device_suite petsc_client_support windrow_petsc_objects)

function(petsc_device_test name labels program)
  add_dependencies(petsc-tests ${program})
  windrow_test(${name} "${labels}" ${program} ${ARGN})
  # MPI does not free all its memory.
  set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT
    ${mpi_environment} ASAN_OPTIONS=detect_leaks=0)
endfunction()

windrow_test_program(windrow-petsc-tests LINK ${device_suite} windrow::windrow)
petsc_device_test(petsc.device petsc windrow-petsc-tests --gtest_filter=-Gpu*)
if(WINDROW_GPU)
  petsc_device_test(petsc.gpu.device "petsc;gpu" windrow-petsc-tests --device=${WINDROW_GPU})
endif()
if(WINDROW_EMULATOR AND NOT petsc_gpu)
  windrow_test_program(windrow-petsc-emulated-tests LINK ${device_suite} windrow_emulated)
  petsc_device_test(petsc.emulated "petsc;emulated" windrow-petsc-emulated-tests --device=hip:1)
endif()

if(TARGET windrow-petsc-bench)
  # It checks each product and solve, and sets no target for small problems.
  add_dependencies(petsc-tests windrow-petsc-bench)
  windrow_test(petsc.bench_quick petsc windrow-petsc-bench -quick -mat_windrow_device cpu)
  set_property(TEST petsc.bench_quick APPEND PROPERTY ENVIRONMENT ${mpi_environment})
endif()

if(WINDROW_GPU)
  petsc_test(petsc.gpu.solvers 1 ${WINDROW_GPU} solvers_test.py)
  foreach(ranks 1 2)
    petsc_test(petsc.gpu.like_aij.${ranks} ${ranks} ${WINDROW_GPU} like_aij_test.py)
    petsc_test(petsc.gpu.writes.${ranks} ${ranks} ${WINDROW_GPU} writes_test.py)
    petsc_test(petsc.gpu.vectors.${ranks} ${ranks} ${WINDROW_GPU} gpu_test.py)
  endforeach()
endif()

# petsc_refusal_test(<name> <words> <Debian's package> <its library>)
function(petsc_refusal_test name words package library)
  find_library(other_petsc ${library} NO_CACHE)
  if(NOT petsc_library MATCHES "/libpetsc_real[.]so$")
    petsc_skipped(${name} "a second PETSc must share the first one's MPI, as Debian's do")
  elseif(NOT other_petsc)
    petsc_skipped(${name} "${package} is not installed")
  else()
    petsc_test(${name} 1 cpu refusal_test.py ${other_petsc} ${words})
  endif()
endfunction()

petsc_refusal_test(petsc.refuses_other_scalars "complex scalars"
  libpetsc-complex3.18 libpetsc_complex.so.3.18)
petsc_refusal_test(petsc.refuses_other_indices "64-bit indices"
  libpetsc64-real3.18 libpetsc64_real.so.3.18)
