find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

# The tests' own code is not what is measured, and compiles twice as fast like this.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-O1>)

# windrow_test_objects(<name> <source>...): test code that can be linked with either library.
function(windrow_test_objects name)
  add_library(${name} OBJECT ${ARGN})
  windrow_target(${name})
  target_include_directories(${name} PUBLIC
    ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(${name} PUBLIC GTest::gtest Threads::Threads)
endfunction()

# windrow_test_program(<name> SOURCES <source>... LINK <library>...)
function(windrow_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_executable(${name} ${arg_SOURCES})
  windrow_target(${name})
  target_link_libraries(${name} PRIVATE test_main ${arg_LINK})
endfunction()

# windrow_test(<name> <label or ""> <command>...). A test that cannot run here says why and exits
# with 77, which CTest counts as skipped.
function(windrow_test name label)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS "${label}")
endfunction()

windrow_test_objects(test_main support/main.cpp)
windrow_test_objects(counted_heap support/heap.cpp)
windrow_test_objects(catalogue operations/catalogue.cpp operations/workbench.cpp)
windrow_test_objects(device_suite
  block/convert_test.cpp
  block/expectations.cpp
  block/matrix_test.cpp
  block/shapes_test.cpp
  block/view_test.cpp
  conformance/diagnostics_test.cpp
  conformance/format.cpp
  conformance/memory_test.cpp
  conformance/recorded_bits_test.cpp
  conformance/subject.cpp
  conformance/values_test.cpp
  device/device_test.cpp
  encodings/products_test.cpp
  encodings/samples.cpp
  encodings/updates_test.cpp
  factors/level_zero_test.cpp
  factors/threshold_test.cpp
  factors/triangular_test.cpp
  fuzz/findings_test.cpp
  multigrid/contract_test.cpp
  multigrid/convergence_test.cpp
  operations/contract_test.cpp
  packed/arguments_test.cpp
  packed/batch_test.cpp
  packed/values_test.cpp
  solve/automatic_test.cpp
  solve/batch_test.cpp
  solve/convergence_test.cpp
  solve/failure_test.cpp
  solve/linear_map_test.cpp
  solve/lockstep_test.cpp
  solve/minres_test.cpp
  solve/null_space_test.cpp
  solve/operators_test.cpp
  solve/renumbering_test.cpp
  solve/reuse_test.cpp
  solve/stopping_test.cpp
  solve/success_test.cpp
  sparse/cpu_kernel_test.cpp
  sparse/matrix_layout_test.cpp
  sparse/matrix_values_test.cpp
  sparse/several_test.cpp
  sparse/symmetry_test.cpp
  sparse/views_test.cpp
  vector/contract_test.cpp
  vector/maps_test.cpp
  vector/reductions_test.cpp)
windrow_test_objects(gpu_suite
  conformance/stream_test.cpp
  operations/graph_test.cpp
  packed/stream_test.cpp
  solve/stream_test.cpp
  vector/stream_test.cpp)
target_sources(device_suite INTERFACE $<TARGET_OBJECTS:catalogue>)

windrow_test_program(windrow-tests LINK device_suite windrow::windrow)
set(cpu_tests windrow-tests --gtest_filter=-Gpu*)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set(instruction_sets neon portable)
else()
  set(instruction_sets avx512 avx2 portable)
endif()
foreach(isa IN LISTS instruction_sets)
  windrow_test(cpu.${isa} "" ${cpu_tests} --threads=2 --tuning=isa=${isa})
endforeach()

if(WINDROW_HIGHWAY AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" AND CMAKE_BUILD_TYPE STREQUAL "Release")
  windrow_test(cpu.inlined "" ${CMAKE_CURRENT_SOURCE_DIR}/device/check_inlined.sh $<TARGET_FILE:windrow>)
endif()

if(WINDROW_OPENMP)
  windrow_test(cpu.threads_on_small_work "" ${cpu_tests} --threads=3 --tuning=grain=1)
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    windrow_test_program(windrow-thread-tests
      SOURCES device/threads_test.cpp LINK windrow::windrow OpenMP::OpenMP_CXX)
    windrow_test(cpu.thread_count "" windrow-thread-tests)
    set_property(TEST cpu.thread_count APPEND PROPERTY ENVIRONMENT OMP_NUM_THREADS=3)
    windrow_test(cpu.thread_places "" windrow-thread-tests)
    set_property(TEST cpu.thread_places APPEND PROPERTY ENVIRONMENT OMP_NUM_THREADS=3 OMP_PROC_BIND=true)
  endif()
endif()

if(WINDROW_GPU)
  target_sources(windrow-tests PRIVATE support/gpu_api.cpp)
  target_include_directories(windrow-tests PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(windrow-tests PRIVATE gpu_suite windrow_gpu_runtime)
  windrow_test(gpu.conformance gpu windrow-tests --gtest_filter=-Cpu* --device=${WINDROW_GPU})

  # The only file of the tests that names a vendor, so that CI need not build the rest for each.
  add_library(gpu_api_alone MODULE EXCLUDE_FROM_ALL support/gpu_api.cpp)
  windrow_target(gpu_api_alone)
  target_include_directories(gpu_api_alone PRIVATE . ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(gpu_api_alone PRIVATE windrow windrow_gpu_runtime)
  target_link_options(gpu_api_alone PRIVATE LINKER:--no-undefined)
endif()

windrow_test_program(windrow-heap-tests
  SOURCES operations/heap_test.cpp LINK catalogue counted_heap windrow::windrow)
windrow_test(cpu.heap "" windrow-heap-tests --threads=2 --tuning=grain=1)

windrow_test_program(windrow-large-tests
  SOURCES large/block_test.cpp large/huge_test.cpp large/packed_test.cpp LINK windrow::windrow)
windrow_test(cpu.large large windrow-large-tests --gtest_filter=-Gpu*:Huge*)
if(WINDROW_GPU)
  windrow_test(gpu.heap gpu windrow-heap-tests --device=${WINDROW_GPU})
  windrow_test(gpu.large "gpu;large" windrow-large-tests --device=${WINDROW_GPU})
endif()

add_subdirectory(exec)

if(WINDROW_EMULATOR)
  add_subdirectory(emulator)
endif()

if(WINDROW_IO)
  add_subdirectory(io)
  windrow_test_program(windrow-collection-tests
    SOURCES collection_test.cpp solve/collection_test.cpp LINK windrow::windrow windrow::io)
  windrow_test(cpu.collection "" windrow-collection-tests)
  if(WINDROW_GPU)
    windrow_test(gpu.collection gpu windrow-collection-tests --device=${WINDROW_GPU})
  endif()
endif()

if(WINDROW_C)
  add_subdirectory(c)
endif()

if(WINDROW_BLAS)
  add_subdirectory(blas)
endif()

if(WINDROW_SUNDIALS)
  add_subdirectory(sundials)
endif()

if(WINDROW_PYTHON)
  # Those for CuPy and PyTorch are skipped, with their reasons, where those are missing.
  windrow_test(python python
    ${Python_EXECUTABLE} -B -m pytest -q -rs -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/python)
  set_property(TEST python APPEND PROPERTY ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endif()

if(WINDROW_PETSC)
  add_subdirectory(petsc)
endif()

if(WINDROW_CLI)
  add_subdirectory(cli)
endif()

add_subdirectory(docs)

if(WINDROW_C AND WINDROW_CLI)
  add_subdirectory(install)
endif()

if(WINDROW_BENCH)
  # The benchmark checks every result before it times it, and fails if one is wrong.
  windrow_test(bench.quick "" windrow-bench --quick --device cpu
    --suite sparse setup views block packed vector solve amg ilu busy multi batch
    --case 10 50 mesh rmat 3x3 12x5 256 batch-13 10000 small/cg small/gmres poisson2d:100
           poisson3d:160 tet-elastic:58 anisotropic:160 jumps:160)
endif()
