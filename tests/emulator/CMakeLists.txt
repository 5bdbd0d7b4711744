# The library once more, under AddressSanitizer, with this folder in the place of the vendor. Its CPU
# kernels are those of the real library, since they would take minutes to compile again.
find_package(Boost CONFIG REQUIRED COMPONENTS context)

get_target_property(portable_sources windrow_settings WINDROW_PORTABLE_SOURCES)
set(cpu_kernel "/cpu_[a-z_]*[.]cpp")
list(FILTER portable_sources EXCLUDE REGEX ${cpu_kernel})
set_source_files_properties(${portable_sources} PROPERTIES LANGUAGE CXX)

add_library(emulator_settings INTERFACE)
target_include_directories(emulator_settings INTERFACE
  ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(emulator_settings INTERFACE WINDROW_GPU=1)
target_compile_options(emulator_settings INTERFACE -fsanitize=address -g1)
# Linked statically, the sanitizer follows a switch of fibers much faster.
target_link_options(emulator_settings INTERFACE
  -fsanitize=address $<$<CXX_COMPILER_ID:GNU>:-static-libasan>)
target_link_libraries(emulator_settings INTERFACE windrow_settings)

add_library(windrow_emulated STATIC driver.cpp gpu_api.cpp primitives.cpp scheduler.cpp)
windrow_target(windrow_emulated)
target_compile_options(windrow_emulated PRIVATE -O2)
target_link_libraries(windrow_emulated PUBLIC emulator_settings PRIVATE Boost::context)
target_sources(windrow_emulated PRIVATE "$<FILTER:$<TARGET_OBJECTS:windrow>,INCLUDE,${cpu_kernel}>")
add_dependencies(windrow_emulated windrow)

# emulated_part(<name> <regex>): takes the portable sources that match, as one unity build.
function(emulated_part name regex)
  set(sources ${portable_sources})
  list(FILTER sources INCLUDE REGEX ${regex})
  list(REMOVE_ITEM portable_sources ${sources})
  set(portable_sources ${portable_sources} PARENT_SCOPE)
  add_library(${name} OBJECT ${sources})
  windrow_target(${name})
  target_link_libraries(${name} PRIVATE emulator_settings)
  target_compile_options(${name} PRIVATE -O1)
  target_sources(windrow_emulated PRIVATE $<TARGET_OBJECTS:${name}>)
endfunction()

emulated_part(emulated_gpu_kernels "[.]cu$")
emulated_part(emulated_host "[.]cpp$")

windrow_test_program(windrow-emulated-tests LINK device_suite gpu_suite windrow_emulated)
windrow_test_program(windrow-emulator-tests
  SOURCES devices_test.cpp emulator_test.cpp LINK catalogue windrow_emulated)

windrow_test(emulated.32_lanes emulated windrow-emulated-tests --gtest_filter=-Cpu* --device=hip:0 --seeds=6)
windrow_test(emulated.64_lanes emulated windrow-emulated-tests --gtest_filter=-Cpu* --device=hip:1 --seeds=6)
windrow_test(emulated.catches_faults emulated windrow-emulator-tests)
set_property(TEST emulated.32_lanes emulated.64_lanes APPEND PROPERTY
  ENVIRONMENT ASAN_OPTIONS=allocator_may_return_null=1)
# The longest tests start first, so that no core waits for them at the end.
set_tests_properties(emulated.32_lanes emulated.64_lanes PROPERTIES COST 1000)
