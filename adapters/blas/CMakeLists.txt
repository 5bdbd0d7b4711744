add_library(windrow_blas SHARED devices.cpp errors.cpp routines.cpp)
add_library(windrow::blas ALIAS windrow_blas)
windrow_target(windrow_blas)
target_link_libraries(windrow_blas PRIVATE windrow Threads::Threads)
if(WINDROW_OPENMP)
  target_link_libraries(windrow_blas PRIVATE OpenMP::OpenMP_CXX)
endif()

# Preloaded, it must replace nothing else, not even a template of the standard library. It stays
# loaded, since a thread that ends calls it to free its Devices.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(windrow_blas PRIVATE LINKER:--version-script=${exports} LINKER:-z,nodelete)
set_target_properties(windrow_blas PROPERTIES LINK_DEPENDS ${exports})
