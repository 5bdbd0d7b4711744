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

# A wheel has the command, and its own copy of each library under the name that others ask for.
if(SKBUILD)
  set(beside_it $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)
  set(libraries windrow)
  set_target_properties(windrow_python PROPERTIES INSTALL_RPATH ${beside_it})
  install(TARGETS windrow_python LIBRARY DESTINATION windrow COMPONENT python)
  if(WINDROW_CLI)
    list(APPEND libraries windrow_io)
    set_target_properties(windrow_cli PROPERTIES INSTALL_RPATH ${beside_it})
    install(TARGETS windrow_cli RUNTIME DESTINATION windrow COMPONENT python)
  endif()
  foreach(library IN LISTS libraries)
    install(PROGRAMS $<TARGET_FILE:${library}> RENAME $<TARGET_SONAME_FILE_NAME:${library}>
            DESTINATION windrow COMPONENT python)
  endforeach()
endif()
