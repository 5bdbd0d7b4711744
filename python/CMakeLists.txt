find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(windrow_python NOMINSIZE NB_SUPPRESS_WARNINGS
  native/batches.cpp native/conversions.cpp native/gil.cpp native/matrices.cpp native/module.cpp
  native/solvers.cpp native/vectors.cpp)
windrow_target(windrow_python)
target_link_libraries(windrow_python PRIVATE windrow::windrow)

# With build/python on its path, Python imports the package from the checkout.
set(package ${PROJECT_BINARY_DIR}/python/windrow)
set_target_properties(windrow_python PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/windrow windrow/*.py)
file(MAKE_DIRECTORY ${package})
foreach(module IN LISTS modules)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/windrow/${module} ${package}/${module} SYMBOLIC)
endforeach()

# A wheel has its own copy of the library, under the name that the module asks for.
if(SKBUILD)
  set_target_properties(windrow_python PROPERTIES
    INSTALL_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)
  install(TARGETS windrow_python LIBRARY DESTINATION windrow COMPONENT python)
  install(PROGRAMS $<TARGET_FILE:windrow> RENAME $<TARGET_SONAME_FILE_NAME:windrow>
          DESTINATION windrow COMPONENT python)
endif()
