set(host_sources
  block/bsr_product.cpp
  block/convert.cpp
  block/cpu_bands.cpp
  block/cpu_bsr_product.cpp
  block/cpu_setup.cpp
  core/buffer.cpp
  core/checks.cpp
  core/device.cpp
  core/device_state.cpp
  core/header_errors.cpp
  core/tuning.cpp
  core/version.cpp
  cpu/device.cpp
  cpu/executor.cpp
  cpu/team.cpp
  packed/cpu_numerics.cpp
  packed/cpu_product.cpp
  packed/placement.cpp
  packed/product.cpp
  solve/cpu_setup.cpp
  solve/cpu_steps.cpp
  solve/operator.cpp
  solve/pacer.cpp
  solve/preconditioner.cpp
  solve/solver.cpp
  sparse/cpu_matrix_product.cpp
  sparse/cpu_setup.cpp
  sparse/cpu_slice_values.cpp
  sparse/cpu_strip_values.cpp
  sparse/given_pattern.cpp
  sparse/matrix.cpp
  sparse/matrix_product.cpp
  sparse/matrix_state.cpp
  sparse/statistics.cpp
  sparse/validate.cpp
  sparse/views/cpu_setup.cpp
  sparse/views/cpu_view_product.cpp
  sparse/views/sell_view.cpp
  sparse/views/view_product.cpp
  vector/cpu_operations.cpp
  vector/operations.cpp
  vector/uses.cpp)

# GPU code that names no vendor.
set(gpu_sources
  block/gpu_bsr_product.cu
  block/gpu_plan.cpp
  block/gpu_setup.cu
  gpu/bandwidth.cu
  gpu/device.cpp
  gpu/executor.cu
  gpu/numerics.cu
  gpu/upload.cu
  packed/gpu_numerics.cu
  packed/gpu_product.cu
  solve/gpu_setup.cu
  solve/gpu_steps.cu
  sparse/gpu_diagonal_product.cu
  sparse/gpu_matrix_product.cu
  sparse/gpu_ranked_product.cu
  sparse/gpu_setup.cu
  sparse/views/gpu_csr_product.cu
  sparse/views/gpu_sell_product.cu
  sparse/views/gpu_setup.cu
  sparse/views/sell_plan.cpp
  vector/gpu_operations.cu)

set(vendor_sources gpu/driver.cpp gpu/primitives.cu)

# How the library's sources are compiled, here and for the tests' emulator.
add_library(windrow_settings INTERFACE)
set(portable_sources ${host_sources} ${gpu_sources})
list(TRANSFORM portable_sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set_target_properties(windrow_settings PROPERTIES WINDROW_PORTABLE_SOURCES "${portable_sources}")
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

# How a kernel is optimised must not depend on what else is in the library.
set(cpu_kernels ${host_sources})
list(FILTER cpu_kernels INCLUDE REGEX "/cpu_|^cpu/")
windrow_compile_alone(${cpu_kernels})

add_library(windrow SHARED ${host_sources})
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

# CMake has unity builds for CUDA only from 3.31, and none for HIP. This one leaves out the products
# and the vector operations.
if(WINDROW_UNITY_BUILD)
  set(setup_kernels ${gpu_sources})
  list(FILTER setup_kernels INCLUDE REGEX "^gpu/.*[.]cu$|_(setup|numerics)[.]cu$")
  list(REMOVE_ITEM gpu_sources ${setup_kernels})
  list(TRANSFORM setup_kernels REPLACE ".+" "#include \"\\0\"\n#undef WINDROW_INSTANTIATE\n")
  string(JOIN "" includes ${setup_kernels})
  set(unity_source ${CMAKE_CURRENT_BINARY_DIR}/setup_kernels.cu)
  file(CONFIGURE OUTPUT ${unity_source} CONTENT ${includes})
  list(PREPEND gpu_sources ${unity_source})
endif()

add_library(windrow_gpu_runtime INTERFACE)
target_sources(windrow PRIVATE ${gpu_sources} ${vendor_sources})
target_compile_definitions(windrow PRIVATE WINDROW_GPU=1)
target_link_libraries(windrow PRIVATE windrow_gpu_runtime)

target_compile_definitions(windrow_gpu_runtime INTERFACE WINDROW_HIP=$<BOOL:${WINDROW_HIP}>)

set(gpu_kernels ${gpu_sources} ${vendor_sources})
list(FILTER gpu_kernels INCLUDE REGEX "[.]cu$")
windrow_compile_alone(${gpu_kernels})

if(WINDROW_HIP)
  set_source_files_properties(${gpu_kernels} PROPERTIES LANGUAGE HIP)
  set_target_properties(windrow PROPERTIES
    HIP_STANDARD 20 HIP_VISIBILITY_PRESET hidden LINKER_LANGUAGE CXX)
  target_include_directories(windrow SYSTEM PRIVATE ${WINDROW_ROCPRIM_INCLUDE_DIR})
  target_include_directories(windrow_gpu_runtime SYSTEM INTERFACE ${WINDROW_HIP_INCLUDE_DIR})
  target_compile_definitions(windrow_gpu_runtime INTERFACE __HIP_PLATFORM_AMD__)
  target_link_libraries(windrow_gpu_runtime INTERFACE ${WINDROW_HIP_LIBRARY})
else()
  # The static runtime looks for the driver when first called, so the library loads without one.
  target_link_libraries(windrow_gpu_runtime INTERFACE CUDA::cudart_static ${CMAKE_DL_LIBS})
  # CUDA_STANDARD 20 would need CMake 3.25.2, which Debian 12 just misses.
  target_compile_options(windrow PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20;--extended-lambda>")
endif()
