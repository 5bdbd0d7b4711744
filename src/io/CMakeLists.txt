add_library(windrow_io SHARED
  host_memory.cpp
  problems/generate.cpp
  problems/grids.cpp
  problems/irregular.cpp)
add_library(windrow::io ALIAS windrow_io)
windrow_target(windrow_io)
set_target_properties(windrow_io PROPERTIES EXPORT_NAME io)

target_include_directories(windrow_io PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(windrow_io PUBLIC windrow::windrow)
if(WINDROW_OPENMP)
  target_link_libraries(windrow_io PRIVATE OpenMP::OpenMP_CXX)
endif()
