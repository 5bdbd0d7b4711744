# To compile and to link with. Any finding ends the program.
set(windrow_sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)

# windrow_target(<target>): the settings that every target of the project shares.
function(windrow_target target)
  set_target_properties(${target} PROPERTIES
    CXX_EXTENSIONS OFF
    CXX_VISIBILITY_PRESET hidden
    CUDA_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON
    POSITION_INDEPENDENT_CODE ON
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
    BUILD_RPATH_USE_ORIGIN ON)
  target_compile_features(${target} PUBLIC cxx_std_20)

  # Most files take less time than the headers that they all include.
  set_target_properties(${target} PROPERTIES
    UNITY_BUILD ${WINDROW_UNITY_BUILD}
    UNITY_BUILD_BATCH_SIZE 0
    UNITY_BUILD_CODE_AFTER_INCLUDE "#undef WINDROW_INSTANTIATE\n#undef WINDROW_INSTANTIATE_WITH")
  if(WINDROW_UNITY_BUILD)
    # GCC takes the files that a unity build includes for headers.
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
  endif()

  # Only a multiply-add that the source spells out may be fused, or the bits would differ between
  # compilers and devices.
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX,HIP>:-ffp-contract=off;-Wall;-Wextra;-Wshadow>"
    "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;-Xcompiler=-ffp-contract=off,-Wall>")
  # Jamming the loop over a combination's terms costs it its vector instructions.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-loop-unroll-and-jam>)
  # Clang 19 blames the caller of std::stable_sort for what GCC 12's library uses inside it.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-deprecated-declarations>)
  if(WINDROW_SANITIZE)
    target_link_options(${target} PRIVATE ${windrow_sanitizers})
    # The tests' own code would take twice as long to compile.
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
    if(NOT folder MATCHES "^tests")
      target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${windrow_sanitizers};-g1>")
    endif()
  endif()
  if(WINDROW_WERROR)
    target_compile_options(${target} PRIVATE
      "$<$<COMPILE_LANGUAGE:CXX,HIP>:-Werror>"
      "$<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>")
  endif()
endfunction()

# windrow_compile_alone(<source>...): keeps files out of this folder's unity builds.
function(windrow_compile_alone)
  set_source_files_properties(${ARGN} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# windrow_kernels(<target> <source>...): adds .cu files to a target, for CUDA or HIP.
function(windrow_kernels target)
  target_sources(${target} PRIVATE ${ARGN})
  windrow_compile_alone(${ARGN})
  target_link_libraries(${target} PRIVATE windrow_gpu_runtime)
  if(WINDROW_HIP)
    set_source_files_properties(${ARGN} PROPERTIES LANGUAGE HIP)
    set_target_properties(${target} PROPERTIES
      HIP_STANDARD 20 HIP_VISIBILITY_PRESET hidden LINKER_LANGUAGE CXX)
  else()
    # CUDA_STANDARD 20 would need CMake 3.25.2, which Debian 12 just misses.
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20;--extended-lambda>")
  endif()
endfunction()

# windrow_wrap_for_gpu(<list> <source>...): appends to the list a .cu file that includes each source,
# since CMake gives a file one language. src/exec/here.hpp reads the macro that it defines.
function(windrow_wrap_for_gpu list)
  foreach(source IN LISTS ARGN)
    set(wrapper ${CMAKE_CURRENT_BINARY_DIR}/for_gpu/${source}.cu)
    file(CONFIGURE OUTPUT ${wrapper} CONTENT
      "#define WINDROW_COMPILING_FOR_GPU 1\n#include \"${CMAKE_CURRENT_SOURCE_DIR}/${source}\"\n")
    list(APPEND ${list} ${wrapper})
  endforeach()
  set(${list} ${${list}} PARENT_SCOPE)
endfunction()

# windrow_share_sources(<target> <list>): lets other folders get the list, with full paths, as the
# target's property WINDROW_<list>.
function(windrow_share_sources target list)
  foreach(source IN LISTS ${list})
    cmake_path(ABSOLUTE_PATH source)
    set_property(TARGET ${target} APPEND PROPERTY WINDROW_${list} ${source})
  endforeach()
endfunction()
