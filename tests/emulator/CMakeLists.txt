# The whole library once more, under AddressSanitizer, with this folder in the place of the vendor.
find_package(Boost CONFIG REQUIRED COMPONENTS context)

get_target_property(portable_sources windrow_settings WINDROW_PORTABLE_SOURCES)
set_source_files_properties(${portable_sources} PROPERTIES LANGUAGE CXX)

# Unrolled and sanitized, the kernels would take minutes to compile.
set(cpu_kernels ${portable_sources})
list(FILTER cpu_kernels INCLUDE REGEX "/cpu_[a-z_]*[.]cpp$")
set_source_files_properties(${cpu_kernels} PROPERTIES COMPILE_OPTIONS -Og)
set(gpu_kernels ${portable_sources})
list(FILTER gpu_kernels INCLUDE REGEX "/sparse/.*[.]cu$")
set_source_files_properties(${gpu_kernels} PROPERTIES COMPILE_OPTIONS -O1)

add_library(windrow_emulated STATIC
  ${portable_sources} driver.cpp gpu_api.cpp primitives.cpp scheduler.cpp)
windrow_target(windrow_emulated)
target_include_directories(windrow_emulated BEFORE PUBLIC
  ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(windrow_emulated PUBLIC WINDROW_GPU=1)
target_compile_options(windrow_emulated PUBLIC -fsanitize=address -g1)
target_link_options(windrow_emulated PUBLIC -fsanitize=address)
target_link_libraries(windrow_emulated PUBLIC windrow_settings PRIVATE Boost::context)

windrow_test_program(windrow-emulated-tests LINK device_suite gpu_suite windrow_emulated)
windrow_test_program(windrow-emulator-tests SOURCES emulator_test.cpp LINK windrow_emulated)

windrow_test(emulated.32_lanes emulated windrow-emulated-tests --gtest_filter=-Cpu* --device=hip:0 --seeds=6)
windrow_test(emulated.64_lanes emulated windrow-emulated-tests --gtest_filter=-Cpu* --device=hip:1 --seeds=6)
windrow_test(emulated.catches_faults emulated windrow-emulator-tests)
windrow_test(cpu.sanitized "" windrow-emulated-tests --gtest_filter=-Gpu* --seeds=6)
set_property(TEST emulated.32_lanes emulated.64_lanes cpu.sanitized APPEND PROPERTY
  ENVIRONMENT ASAN_OPTIONS=allocator_may_return_null=1)
