# Compiled once. They check arguments, and `dispatch` to the kernels (exec/executor.hpp).
set(host_sources
  core/header_errors.cpp
  core/version.cpp
  device/buffer.cpp
  device/checks.cpp
  device/device.cpp
  device/device_state.cpp
  device/tuning.cpp
  cpu/device.cpp
  cpu/team.cpp
  exec/measurements.cpp
  vector/operand_list.cpp
  vector/operations.cpp
  csr/given_pattern.cpp
  csr/layers.cpp
  csr/matching.cpp
  csr/minimum_degree.cpp
  csr/validate.cpp
  views/bsr/convert.cpp
  views/packed/placement.cpp
  views/packed/product.cpp
  views/product.cpp
  views/sell/sell_view.cpp
  matrix/matrix.cpp
  matrix/product.cpp
  matrix/several/product.cpp
  matrix/state.cpp
  matrix/statistics.cpp
  operator/matrices.cpp
  operator/operator.cpp
  precond/amg/amg.cpp
  precond/amg/rigid_body_modes.cpp
  precond/block_diagonal.cpp
  precond/ilu/arrange.cpp
  precond/ilu/ilu.cpp
  precond/ilu/triangular_solver.cpp
  precond/jacobi/jacobi.cpp
  precond/preconditioner.cpp
  krylov/automatic/automatic.cpp
  krylov/automatic/rungs.cpp
  krylov/batched/elimination.cpp
  krylov/batched/matrix.cpp
  krylov/batched/solver.cpp
  krylov/elementwise.cpp
  krylov/fixed_solver.cpp
  krylov/pacer.cpp
  krylov/renumbered.cpp
  krylov/solver.cpp
  krylov/stop_reason.cpp)

# Compiled once for the CPU, and once more for the GPU.
set(sources_for_each_device
  exec/dense.cpp
  exec/find_not_finite.cpp
  vector/kernels.cpp
  csr/algebra.cpp
  csr/banded_order.cpp
  csr/setup.cpp
  csr/traits.cpp
  views/bsr/setup.cpp
  views/packed/find_not_finite.cpp
  views/sell/setup.cpp
  matrix/analyse/setup.cpp
  matrix/several/several.cpp
  matrix/values/setup.cpp
  operator/accurate_residual.cpp
  operator/copy_entries.cpp
  operator/gather_blocks.cpp
  precond/amg/cycle_kernels.cpp
  precond/amg/setup.cpp
  precond/ilu/setup.cpp
  precond/jacobi/invert_blocks.cpp
  krylov/automatic/saddle_point.cpp
  krylov/batched/kernels.cpp
  krylov/bicgstab/bicgstab.cpp
  krylov/cg/cg.cpp
  krylov/gmres/gmres.cpp
  krylov/kernels.cpp
  krylov/minres/minres.cpp)

# Kernels that only one kind of device has. They name no vendor.
set(cpu_kernels
  exec/cpu_bandwidth.cpp
  exec/cpu_executor.cpp
  views/bsr/cpu_bands.cpp
  views/bsr/cpu_product.cpp
  views/csr/cpu_several.cpp
  views/packed/cpu_product.cpp
  views/sell/cpu_product.cpp
  matrix/cpu/diagonal_values.cpp
  matrix/cpu/product.cpp
  matrix/cpu/slice_values.cpp
  matrix/several/cpu_rows.cpp
  precond/ilu/threshold.cpp)
set(gpu_kernels
  gpu/upload.cu
  exec/gpu_bandwidth.cu
  exec/gpu_executor.cu
  views/bsr/gpu_product.cu
  views/csr/gpu_product.cu
  views/packed/gpu_product.cu
  views/sell/gpu_product.cu
  matrix/gpu/diagonal_product.cu
  matrix/gpu/product.cu
  matrix/gpu/resident_product.cu
  matrix/several/gpu_rows.cu)
set(gpu_host_sources
  gpu/device.cpp
  views/bsr/gpu_plan.cpp
  views/sell/gpu_plan.cpp)

list(APPEND cpu_kernels ${sources_for_each_device})
windrow_wrap_for_gpu(gpu_kernels ${sources_for_each_device})

# How the library's sources are compiled, here and for the tests' emulator and fuzzers.
add_library(windrow_settings INTERFACE)
foreach(list host_sources cpu_kernels gpu_kernels gpu_host_sources)
  windrow_share_sources(windrow_settings ${list})
endforeach()
target_include_directories(windrow_settings INTERFACE
  ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(windrow_settings INTERFACE
  WINDROW_HIGHWAY=$<BOOL:${WINDROW_HIGHWAY}> WINDROW_VERSION="${PROJECT_VERSION}")
target_link_libraries(windrow_settings INTERFACE Threads::Threads)
if(WINDROW_OPENMP)
  target_link_libraries(windrow_settings INTERFACE OpenMP::OpenMP_CXX)
endif()
if(WINDROW_HIGHWAY)
  target_link_libraries(windrow_settings INTERFACE hwy::hwy)
endif()

add_library(windrow_cpu_kernels OBJECT ${cpu_kernels})
windrow_target(windrow_cpu_kernels)
target_compile_definitions(windrow_cpu_kernels PRIVATE WINDROW_CPU_KERNELS=1)
target_link_libraries(windrow_cpu_kernels PRIVATE windrow_settings)
# How a kernel is optimised must not depend on what else is in the library.
windrow_compile_alone(${cpu_kernels} cpu/device.cpp cpu/team.cpp)
# GCC would copy a group's numbers in pieces of 16 bytes, for which a wider load has to wait.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  set_property(SOURCE krylov/batched/kernels.cpp APPEND PROPERTY
    COMPILE_OPTIONS -fno-tree-loop-distribute-patterns)
endif()

add_library(windrow SHARED ${host_sources} $<TARGET_OBJECTS:windrow_cpu_kernels>)
add_library(windrow::windrow ALIAS windrow)
windrow_target(windrow)
target_include_directories(windrow PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(windrow PRIVATE windrow_settings)
# Its threads last as long as the process, and so must their code.
target_link_options(windrow PRIVATE LINKER:-z,nodelete)
windrow_install_library(windrow DESCRIPTION "${PROJECT_DESCRIPTION}" EXPORTS ${windrow_cxx_exports})

if(NOT WINDROW_GPU)
  target_sources(windrow PRIVATE gpu/absent.cpp)
  return()
endif()

add_library(windrow_gpu_runtime INTERFACE)
target_compile_definitions(windrow_gpu_runtime INTERFACE WINDROW_HIP=$<BOOL:${WINDROW_HIP}>)
if(WINDROW_HIP)
  target_include_directories(windrow SYSTEM PRIVATE ${WINDROW_ROCPRIM_INCLUDE_DIR})
  target_include_directories(windrow_gpu_runtime SYSTEM INTERFACE ${WINDROW_HIP_INCLUDE_DIR})
  target_compile_definitions(windrow_gpu_runtime INTERFACE __HIP_PLATFORM_AMD__)
  target_link_libraries(windrow_gpu_runtime INTERFACE ${WINDROW_HIP_LIBRARY})
else()
  # The static runtime looks for the driver when first called, so the library loads without one.
  target_link_libraries(windrow_gpu_runtime INTERFACE CUDA::cudart_static ${CMAKE_DL_LIBS})
endif()

# The emulator replaces the two files that call the vendor.
target_sources(windrow PRIVATE ${gpu_host_sources} gpu/driver.cpp)
windrow_kernels(windrow ${gpu_kernels} gpu/primitives.cu)
target_compile_definitions(windrow PRIVATE WINDROW_GPU=1)
