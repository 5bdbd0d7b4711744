# What `cmake --install` puts where. Every path in it is relative, so an installation can be moved.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(windrow_package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/windrow)
set(windrow_generated_dir ${PROJECT_BINARY_DIR}/package)
# Before 1.0, a minor release may change the ABI.
set(windrow_abi_version ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

# All that WINDROW_API marks in the namespace. The names are mangled, since a demangled template
# starts with its return type.
set(windrow_cxx_exports _ZN7windrow* _ZNK7windrow* _ZT[ISV]N7windrow*)

# windrow_install_library(<target> DESCRIPTION <text> EXPORTS <symbol pattern>...
#                         [REQUIRES <pkg-config module>...] [FIND <find_package argument>...])
#
# Installs windrow_<part> as a versioned library that exports nothing else, as the CMake target
# windrow::<part>, and as the pkg-config module windrow-<part>. FIND names a package that its
# headers need; such a part is loaded only by find_package(windrow COMPONENTS <part>).
function(windrow_install_library target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" DESCRIPTION "EXPORTS;REQUIRES;FIND")
  string(REGEX REPLACE "^windrow_" "" part ${target})
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${part} VERSION ${PROJECT_VERSION} SOVERSION ${windrow_abi_version})
  windrow_export_only(${target} ${arg_EXPORTS})
  windrow_search_at_run_time(${target} $ORIGIN)

  set(export_set windrow)
  if(arg_FIND)
    set(export_set ${target})
    windrow_install_component(${part} ${arg_FIND})
  endif()
  install(TARGETS ${target} EXPORT ${export_set}
    LIBRARY COMPONENT windrow_runtime NAMELINK_COMPONENT windrow_development
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  windrow_install_pkg_config(${target} "${arg_DESCRIPTION}" ${arg_REQUIRES})
endfunction()

# windrow_install_program(<target>)
function(windrow_install_program target)
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR}
             OUTPUT_VARIABLE libraries)
  windrow_search_at_run_time(${target} $ORIGIN/${libraries})
  install(TARGETS ${target} RUNTIME COMPONENT windrow_runtime)
endfunction()

# Hidden visibility alone would let out the standard library's templates.
function(windrow_export_only target)
  list(JOIN ARGN "; " patterns)
  set(script ${windrow_generated_dir}/${target}.map)
  file(CONFIGURE OUTPUT ${script} CONTENT "{ global: ${patterns}; local: *; };\n")
  target_link_options(${target} PRIVATE LINKER:--version-script=${script})
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${script})
endfunction()

# Dependencies outside the system's folders are looked for where they were linked.
function(windrow_search_at_run_time target folder)
  set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH ${folder})
  set_property(TARGET ${target} PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)
endfunction()

function(windrow_install_component part package)
  list(JOIN ARGN " " find_arguments)
  set(loader ${windrow_generated_dir}/${part}-component.cmake)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/component.cmake.in ${loader} @ONLY)
  install(FILES ${loader} DESTINATION ${windrow_package_dir} COMPONENT windrow_development)
  install(EXPORT windrow_${part} NAMESPACE windrow:: FILE ${part}-targets.cmake
    DESTINATION ${windrow_package_dir} COMPONENT windrow_development)
endfunction()

function(windrow_install_pkg_config target description)
  list(JOIN ARGN " " requires)
  foreach(folder LIBDIR INCLUDEDIR)
    cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_${folder}
               BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig OUTPUT_VARIABLE to_${folder})
  endforeach()
  string(REPLACE _ - module ${target})
  set(file ${windrow_generated_dir}/${module}.pc)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/module.pc.in ${file} @ONLY)
  install(FILES ${file} DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT windrow_development)
endfunction()

configure_package_config_file(${CMAKE_CURRENT_LIST_DIR}/windrow-config.cmake.in
  ${windrow_generated_dir}/windrow-config.cmake INSTALL_DESTINATION ${windrow_package_dir}
  PATH_VARS CMAKE_INSTALL_INCLUDEDIR)
# A program that is written against one release builds with every later one.
write_basic_package_version_file(${windrow_generated_dir}/windrow-config-version.cmake
  COMPATIBILITY AnyNewerVersion)
install(FILES
  ${windrow_generated_dir}/windrow-config.cmake ${windrow_generated_dir}/windrow-config-version.cmake
  DESTINATION ${windrow_package_dir} COMPONENT windrow_development)
install(EXPORT windrow NAMESPACE windrow:: FILE windrow-targets.cmake
  DESTINATION ${windrow_package_dir} COMPONENT windrow_development)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/windrow TYPE INCLUDE COMPONENT windrow_development)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE
  DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/windrow COMPONENT windrow_runtime)
