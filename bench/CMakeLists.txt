# Peers link into the benchmark alone.
find_package(Eigen3 CONFIG REQUIRED)

add_executable(windrow-bench
  harness/main.cpp
  harness/problem.cpp
  harness/race.cpp
  harness/report.cpp
  harness/targets.cpp
  peers/blas_peers.cpp
  peers/eigen_peer.cpp
  peers/plain_loops.cpp
  suites/amg_problems.cpp
  suites/amg_suite.cpp
  suites/batch_suite.cpp
  suites/block_problem.cpp
  suites/block_suite.cpp
  suites/busy_suite.cpp
  suites/ilu_suite.cpp
  suites/multi_suite.cpp
  suites/numbering_suite.cpp
  suites/packed_problem.cpp
  suites/packed_suite.cpp
  suites/solve_problem.cpp
  suites/solve_suite.cpp
  suites/suites.cpp
  suites/time_matrix.cpp
  suites/time_setup.cpp
  suites/time_views.cpp
  suites/vector_suite.cpp)
windrow_target(windrow-bench)
target_include_directories(windrow-bench PRIVATE . ${PROJECT_SOURCE_DIR}/cli)
target_compile_definitions(windrow-bench PRIVATE WINDROW_BENCH_SOURCES="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(windrow-bench PRIVATE
  windrow::windrow windrow::io CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json Eigen3::Eigen
  ${CMAKE_DL_LIBS})

# These define macros for their peers' headers.
windrow_compile_alone(peers/cusparse_ilu_peer.cpp peers/cusparse_peers.cpp peers/mkl_peer.cpp)

# Eigen and the plain loops are compiled here, so they get what their users would give them.
set_source_files_properties(peers/eigen_peer.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  set_property(SOURCE peers/eigen_peer.cpp peers/plain_loops.cpp APPEND PROPERTY COMPILE_OPTIONS -mavx2 -mfma)
endif()

if(WINDROW_OPENMP)
  target_link_libraries(windrow-bench PRIVATE OpenMP::OpenMP_CXX)
else()
  target_compile_options(windrow-bench PRIVATE -Wno-unknown-pragmas)
endif()

find_path(WINDROW_MKL_INCLUDE_DIR mkl_spblas.h HINTS ENV MKLROOT PATH_SUFFIXES include mkl)
find_library(WINDROW_MKL_LIBRARY mkl_rt HINTS ENV MKLROOT PATH_SUFFIXES lib lib/intel64)
if(WINDROW_MKL_INCLUDE_DIR AND WINDROW_MKL_LIBRARY)
  target_sources(windrow-bench PRIVATE peers/mkl_peer.cpp)
  target_include_directories(windrow-bench SYSTEM PRIVATE ${WINDROW_MKL_INCLUDE_DIR})
  target_link_libraries(windrow-bench PRIVATE ${WINDROW_MKL_LIBRARY})
  target_compile_definitions(windrow-bench PRIVATE WINDROW_BENCH_MKL=1)
  set_property(SOURCE peers/blas_peers.cpp APPEND PROPERTY
    COMPILE_DEFINITIONS WINDROW_BENCH_MKL_PATH="${WINDROW_MKL_LIBRARY}")
endif()

# Its OpenMP build comes first: threads of its own would spin against those of the other contenders.
find_library(WINDROW_OPENBLAS_LIBRARY NAMES libopenblas.so.0 openblas PATH_SUFFIXES openblas-openmp)
if(WINDROW_OPENBLAS_LIBRARY)
  set_property(SOURCE peers/blas_peers.cpp APPEND PROPERTY
    COMPILE_DEFINITIONS WINDROW_BENCH_OPENBLAS_PATH="${WINDROW_OPENBLAS_LIBRARY}")
endif()

if(WINDROW_CUDA AND TARGET CUDA::cusparse)
  target_sources(windrow-bench PRIVATE peers/cusparse_ilu_peer.cpp peers/cusparse_peers.cpp)
  target_link_libraries(windrow-bench PRIVATE CUDA::cusparse)
  target_compile_definitions(windrow-bench PRIVATE WINDROW_BENCH_CUSPARSE=1)
endif()

if(WINDROW_CUDA AND TARGET CUDA::cublas)
  target_sources(windrow-bench PRIVATE peers/cublas_peers.cpp)
  target_link_libraries(windrow-bench PRIVATE CUDA::cublas)
  target_compile_definitions(windrow-bench PRIVATE WINDROW_BENCH_CUBLAS=1)
endif()

if(WINDROW_CUDA AND TARGET CUDA::cusparse AND TARGET CUDA::cublas)
  target_sources(windrow-bench PRIVATE peers/cuda_solver_peers.cpp)
  windrow_kernels(windrow-bench peers/cg_scalars.cu)
endif()

find_path(WINDROW_SUNDIALS_OPENMP_INCLUDE_DIR nvector/nvector_openmp.h)
find_library(WINDROW_SUNDIALS_OPENMP_LIBRARY sundials_nvecopenmp)
if(WINDROW_SUNDIALS_OPENMP_INCLUDE_DIR AND WINDROW_SUNDIALS_OPENMP_LIBRARY)
  target_sources(windrow-bench PRIVATE peers/sundials_peer.cpp)
  target_link_libraries(windrow-bench PRIVATE ${WINDROW_SUNDIALS_OPENMP_LIBRARY})
  target_compile_definitions(windrow-bench PRIVATE WINDROW_BENCH_SUNDIALS=1)
endif()

if(WINDROW_PETSC)
  add_executable(windrow-petsc-bench suites/petsc_bench.cpp)
  windrow_target(windrow-petsc-bench)
  target_link_libraries(windrow-petsc-bench PRIVATE windrow::io windrow_petsc_host)
  target_compile_definitions(windrow-petsc-bench PRIVATE
    WINDROW_PETSC_PLUGIN="$<TARGET_FILE:windrow_petsc>")
  add_dependencies(windrow-petsc-bench windrow_petsc)
endif()

if(WINDROW_PETSC AND petsc_mpiexec)
  add_executable(windrow-petsc-amg-peer peers/petsc_amg_peer.cpp)
  windrow_target(windrow-petsc-amg-peer)
  target_include_directories(windrow-petsc-amg-peer PRIVATE .)
  target_link_libraries(windrow-petsc-amg-peer PRIVATE windrow_petsc_host)
  target_compile_definitions(windrow-bench PRIVATE
    WINDROW_BENCH_MPIEXEC="${petsc_mpiexec}" WINDROW_BENCH_PETSC_AMG="$<TARGET_FILE:windrow-petsc-amg-peer>")
  add_dependencies(windrow-bench windrow-petsc-amg-peer)
endif()
