# Sets sundials_is_usable if SUNDIALS is found in a release and a precision that Windrow serves.

set(sundials_is_usable OFF)
set(sundials_has_mpi OFF)
if(DEFINED WINDROW_SUNDIALS AND NOT WINDROW_SUNDIALS)
  return()
endif()

# Its package file may look for MPI's C library.
include(CheckLanguage)
check_language(C)
if(NOT CMAKE_C_COMPILER)
  return()
endif()
enable_language(C)

# It accepts no range that spans major versions.
find_package(SUNDIALS CONFIG QUIET)
if(SUNDIALS_FOUND AND SUNDIALS_VERSION MATCHES "^[67]\\.")
  get_target_property(serial_library SUNDIALS::nvecserial INTERFACE_LINK_LIBRARIES)
  get_target_property(sundials_includes ${serial_library} INTERFACE_INCLUDE_DIRECTORIES)
  find_file(sundials_config sundials/sundials_config.h HINTS ${sundials_includes} NO_CACHE REQUIRED)
  file(STRINGS ${sundials_config} sundials_precision
       REGEX "^#define SUNDIALS_(SINGLE|DOUBLE)_PRECISION")
  if(sundials_precision)
    set(sundials_is_usable ON)
  endif()
endif()

# For the tests and the example on several ranks.
if(sundials_is_usable AND PROJECT_IS_TOP_LEVEL AND TARGET SUNDIALS::nvecmpiplusx)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI QUIET COMPONENTS C CXX)
  set(sundials_has_mpi ${MPI_FOUND})
endif()
