# Builds all that the label `sundials` runs.
add_custom_target(sundials-tests)

function(sundials_program name)
  add_executable(${name} ${ARGN})
  windrow_target(${name})
  add_dependencies(sundials-tests ${name})
endfunction()

function(sundials_skipped name reason)
  windrow_test(${name} sundials sh -c "echo \"Skipped: $0\" && exit 77" ${reason})
endfunction()

# sundials_test_on_two_ranks(<name> <program> <argument>...)
function(sundials_test_on_two_ranks name program)
  if(NOT sundials_has_mpi)
    sundials_skipped(${name} "SUNDIALS ${SUNDIALS_VERSION} has no MPIPlusX here, or MPI is missing")
    return()
  endif()
  add_test(NAME ${name} COMMAND
    ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 2 $<TARGET_FILE:${program}> ${ARGN})
  # Open MPI refuses root, and more ranks than cores, unless it is told otherwise.
  set(environment OMP_NUM_THREADS=1 OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe)
  set_tests_properties(${name} PROPERTIES
    LABELS sundials PROCESSORS 2 TIMEOUT 300 ENVIRONMENT "${environment}")
endfunction()

windrow_test_objects(sundials_suite
  device_test.cpp failure_test.cpp like_serial_test.cpp serial_interface_test.cpp
  short_vectors_test.cpp solver_test.cpp)
target_link_libraries(sundials_suite PUBLIC
  SUNDIALS::nvecserial SUNDIALS::sunmatrixsparse SUNDIALS::sunlinsolspgmr)
set(suites sundials_suite)

find_path(WINDROW_SUNDIALS_EXAMPLES nvector/serial/test_nvector.c
  HINTS ${sundials_includes}/../examples PATHS /usr/share/doc/libsundials-dev/examples
  DOC "The examples folder that SUNDIALS installs")
if(EXISTS ${WINDROW_SUNDIALS_EXAMPLES}/nvector/serial/test_nvector.c)
  add_subdirectory(installed)
  list(APPEND suites sundials_installed_suite sundials_vector_checks sundials_matrix_checks
    sundials_solver_checks)
else()
  set(reason "SUNDIALS's own tests and examples are missing, as on images without /usr/share/doc")
  string(APPEND reason ". Set WINDROW_SUNDIALS_EXAMPLES to their folder")
  message(STATUS ${reason})
  sundials_skipped(sundials.installed ${reason})
endif()

sundials_program(windrow-sundials-tests memory_test.cpp)
target_link_libraries(windrow-sundials-tests PRIVATE
  test_main counted_heap ${suites} windrow::sundials)
windrow_test(sundials.cpu sundials windrow-sundials-tests --gtest_filter=-Gpu* --threads=2)
windrow_test(sundials.cpu_threads_on_small_work sundials
  windrow-sundials-tests --gtest_filter=-Gpu* --threads=3 --tuning=grain=1,cached=1,isa=portable)
if(WINDROW_GPU)
  windrow_test(sundials.gpu "sundials;gpu"
    windrow-sundials-tests --gtest_filter=-Cpu* --device=${WINDROW_GPU})
endif()

if(WINDROW_EMULATOR)
  get_target_property(host_sources windrow_sundials WINDROW_host_sources)
  get_target_property(gpu_kernels windrow_sundials WINDROW_gpu_kernels)
  set_source_files_properties(${gpu_kernels} PROPERTIES LANGUAGE CXX)
  windrow_compile_alone(${gpu_kernels})
  sundials_program(windrow-sundials-emulated-tests ${host_sources} ${gpu_kernels})
  target_link_libraries(windrow-sundials-emulated-tests PRIVATE test_main ${suites} windrow_emulated)
  windrow_test(sundials.emulated_32_lanes "sundials;emulated"
    windrow-sundials-emulated-tests --gtest_filter=-Cpu* --device=hip:0)
  windrow_test(sundials.emulated_64_lanes "sundials;emulated"
    windrow-sundials-emulated-tests --gtest_filter=-Cpu* --device=hip:1)
  windrow_test(sundials.cpu_sanitized sundials windrow-sundials-emulated-tests --gtest_filter=-Gpu*)
  set_property(TEST sundials.emulated_32_lanes sundials.emulated_64_lanes sundials.cpu_sanitized
    APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=allocator_may_return_null=1)
endif()

sundials_program(windrow-sundials-call-times call_times.cpp)
target_link_libraries(windrow-sundials-call-times PRIVATE windrow::sundials)
