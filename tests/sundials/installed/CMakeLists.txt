# The tests and examples that SUNDIALS installs, compiled where they are.
set(installed ${WINDROW_SUNDIALS_EXAMPLES})

# sundials_sources(<name> <source>...): objects of theirs, whose warnings are not ours to mend.
function(sundials_sources name)
  add_library(${name} OBJECT ${ARGN})
  target_compile_options(${name} PRIVATE -w -O1 "SHELL:-include ${CMAKE_CURRENT_SOURCE_DIR}/names.h")
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(${name} PUBLIC SUNDIALS::nvecserial m)
endfunction()

# Their checks of each operation, which our two suites run on any device. They share some names.
sundials_sources(sundials_vector_checks ${installed}/nvector/serial/test_nvector.c)
sundials_sources(sundials_matrix_checks ${installed}/sunmatrix/sparse/test_sunmatrix.c)
sundials_sources(sundials_solver_checks ${installed}/sunlinsol/spgmr/serial/test_sunlinsol.c)
foreach(part matrix solver)
  target_compile_definitions(sundials_${part}_checks PRIVATE sync_device=sync_nothing)
  foreach(name has_data print_time SetTiming)
    target_compile_definitions(sundials_${part}_checks PRIVATE ${name}=${part}_${name})
  endforeach()
endforeach()
windrow_test_objects(sundials_installed_suite solver_suite_test.cpp vector_suite_test.cpp)
target_include_directories(sundials_installed_suite SYSTEM PRIVATE ${installed}/nvector/serial)
target_link_libraries(sundials_installed_suite PUBLIC SUNDIALS::nvecserial)

# Their programs that run those checks, with our constructors.
function(swapped_vector_test name)
  sundials_sources(${name}_objects ${ARGN})
  target_compile_definitions(${name}_objects PRIVATE N_VNew_Serial=N_VNew_Windrow
    N_VNewEmpty_Serial=N_VNewEmpty_Windrow N_VEnableFusedOps_Serial=N_VEnableFusedOps_Windrow)
  sundials_program(${name})
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(${name} PRIVATE ${name}_objects sundials_vector_checks windrow::sundials)
endfunction()

# They exit with their count of failures, which may be 77 or 256. So the text counts as well.
swapped_vector_test(sundials-serial-suite ${installed}/nvector/serial/test_nvector_serial.c)
add_test(NAME sundials.installed.serial_suite COMMAND sundials-serial-suite 100003 0)
set_tests_properties(sundials.installed.serial_suite PROPERTIES
  LABELS sundials FAIL_REGULAR_EXPRESSION FAIL)

if(sundials_has_mpi)
  swapped_vector_test(sundials-mpiplusx-suite
    ${installed}/nvector/mpiplusx/test_nvector_mpiplusx.c
    ${installed}/nvector/mpiplusx/test_mpinvector.c)
  target_link_libraries(sundials-mpiplusx-suite_objects PUBLIC SUNDIALS::nvecmpiplusx MPI::MPI_C)
endif()
sundials_test_on_two_ranks(sundials.installed.mpiplusx_suite sundials-mpiplusx-suite 1003 0)
set_tests_properties(sundials.installed.mpiplusx_suite PROPERTIES FAIL_REGULAR_EXPRESSION FAIL)

if(NOT TARGET SUNDIALS::cvodes OR NOT TARGET SUNDIALS::idas OR
   NOT TARGET SUNDIALS::cvode OR NOT TARGET SUNDIALS::ida)
  sundials_skipped(sundials.installed.examples "this SUNDIALS lacks CVODE(S) or IDA(S)")
  return()
endif()

add_library(sundials_comparison OBJECT compare_example.cpp observed_calls.cpp)
windrow_target(sundials_comparison)
target_link_libraries(sundials_comparison PUBLIC windrow::sundials)

# compared_example(<package> <name> <argument>...): see compare_example.cpp.
function(compared_example package name)
  sundials_sources(${name}_objects ${installed}/${package}/serial/${name}.c)
  target_compile_definitions(${name}_objects PRIVATE main=example_main)
  foreach(call N_VNew_Serial CVode CVodeSStolerances CVodeSVtolerances
               IDASolve IDASStolerances IDASVtolerances)
    target_compile_definitions(${name}_objects PRIVATE ${call}=observed_${call})
  endforeach()
  set(integrators SUNDIALS::cvode SUNDIALS::ida)
  if(package MATCHES "s$")
    set(integrators SUNDIALS::cvodes SUNDIALS::idas)
  endif()
  sundials_program(sundials-${name})
  target_link_libraries(sundials-${name} PRIVATE ${name}_objects sundials_comparison ${integrators})
  windrow_test(sundials.installed.${name} sundials sundials-${name} ${ARGN})
endfunction()

compared_example(cvode cvRoberts_dns)
compared_example(cvode cvRoberts_dns_constraints)
compared_example(cvode cvAdvDiff_bnd)
compared_example(cvode cvDiurnal_kry)
compared_example(cvode cvDiurnal_kry_bp)
compared_example(ida idaRoberts_dns)
compared_example(ida idaHeat2D_bnd)
compared_example(ida idaHeat2D_kry)
compared_example(ida idaFoodWeb_bnd)
# Sensitivities are what use the operations on arrays of vectors.
compared_example(cvodes cvsAdvDiff_FSA_non -sensi sim t)
compared_example(idas idasRoberts_FSA_dns -sensi stg t)
