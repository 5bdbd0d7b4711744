set(host_sources
  accessors.cpp
  content.cpp
  failure.cpp
  fused.cpp
  kernels.cpp
  lifetime.cpp
  linear_solver.cpp
  maps.cpp
  matrix.cpp
  operands.cpp
  reductions.cpp
  transfers.cpp)

windrow_compile_alone(kernels.cpp)
windrow_wrap_for_gpu(gpu_kernels kernels.cpp)

add_library(windrow_sundials SHARED ${host_sources})
add_library(windrow::sundials ALIAS windrow_sundials)
windrow_target(windrow_sundials)
# In SUNDIALS 6, the generic functions of matrices and solvers come only with an implementation.
target_link_libraries(windrow_sundials
  PUBLIC windrow SUNDIALS::nvecserial SUNDIALS::sunmatrixsparse SUNDIALS::sunlinsolspgmr PRIVATE windrow_settings)
windrow_install_library(windrow_sundials DESCRIPTION "A vector, a matrix and a linear solver for SUNDIALS"
  EXPORTS N_V*_Windrow SUN*_Windrow* ${windrow_cxx_exports} REQUIRES windrow
  FIND SUNDIALS ${SUNDIALS_VERSION} CONFIG HINTS "\"${SUNDIALS_DIR}\"")
# It stays loaded, since a thread that ends calls it to free its Device.
target_link_options(windrow_sundials PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:-z,nodelete>)

if(WINDROW_GPU)
  windrow_kernels(windrow_sundials ${gpu_kernels})
  target_compile_definitions(windrow_sundials PRIVATE WINDROW_GPU=1)
endif()

# For the tests' emulator.
windrow_share_sources(windrow_sundials host_sources)
windrow_share_sources(windrow_sundials gpu_kernels)
