add_library(windrow_c SHARED
  arrays.cpp
  batches.cpp
  conversions.cpp
  devices.cpp
  matrices.cpp
  preconditioners.cpp
  products.cpp
  solvers.cpp
  status.cpp
  vectors.cpp
  views.cpp)
add_library(windrow::c ALIAS windrow_c)
windrow_target(windrow_c)
# Its users need no C++ compiler.
set_property(TARGET windrow_c PROPERTY INTERFACE_COMPILE_FEATURES)
# The library does the work, and this compiles much faster so.
target_compile_options(windrow_c PRIVATE -O1)
target_include_directories(windrow_c PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(windrow_c PRIVATE windrow)
# Some C++ runtimes catch an Error only if both libraries share its type information.
windrow_install_library(windrow_c DESCRIPTION "Windrow for C and Fortran"
  EXPORTS windrow_* _ZT[IS]N7windrow5ErrorE)
# As source, since a compiled module serves only one compiler.
install(FILES ../fortran/windrow.f90 DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/windrow
  COMPONENT windrow_development)
