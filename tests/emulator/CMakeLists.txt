# The library once more, under AddressSanitizer, with this folder in the place of the vendor. Its CPU
# kernels are those of the real library, since they would take minutes to compile again.
find_package(Boost CONFIG REQUIRED COMPONENTS context)

foreach(list host_sources gpu_host_sources gpu_kernels)
  get_target_property(${list} windrow_settings WINDROW_${list})
endforeach()
set_source_files_properties(${gpu_kernels} PROPERTIES LANGUAGE CXX)
# A change to one kernel then rebuilds only that.
windrow_compile_alone(${gpu_kernels})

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

add_library(emulated_library OBJECT ${host_sources} ${gpu_host_sources} ${gpu_kernels})
windrow_target(emulated_library)
target_link_libraries(emulated_library PRIVATE emulator_settings)
target_compile_options(emulated_library PRIVATE -O1)
target_sources(windrow_emulated PRIVATE
  $<TARGET_OBJECTS:emulated_library> $<TARGET_OBJECTS:windrow_cpu_kernels>)

windrow_test_program(windrow-emulated-tests LINK device_suite gpu_suite windrow_emulated)
windrow_test_program(windrow-emulator-tests
  SOURCES devices_test.cpp emulator_test.cpp LINK catalogue windrow_emulated)

get_target_property(sources windrow-primitive-tests WINDROW_sources)
get_target_property(gpu_kernels windrow-primitive-tests WINDROW_gpu_kernels)
set_source_files_properties(${gpu_kernels} PROPERTIES LANGUAGE CXX)
windrow_compile_alone(${sources} ${gpu_kernels})
target_sources(windrow-emulator-tests PRIVATE ${sources} ${gpu_kernels})

# How a solve judges its end does not depend on the lanes, so the two runs share those slow tests.
windrow_test(emulated.32_lanes emulated windrow-emulated-tests
  --gtest_filter=-Cpu*:LargeAutomatic.*:Success.* --device=hip:0 --seeds=6)
windrow_test(emulated.64_lanes emulated windrow-emulated-tests
  --gtest_filter=-Cpu*:LargeAutomatic.*:Failure.*:Solvers/Stopping.* --device=hip:1 --seeds=6)
windrow_test(emulated.catches_faults emulated windrow-emulator-tests --gtest_filter=-Primitives.*)
foreach(gpu 0 1)
  windrow_test(emulated.primitives_${gpu} emulated windrow-emulator-tests
    --gtest_filter=Primitives.* --device=hip:${gpu} --seeds=6)
endforeach()
set_property(TEST emulated.32_lanes emulated.64_lanes APPEND PROPERTY
  ENVIRONMENT ASAN_OPTIONS=allocator_may_return_null=1)
# The longest tests start first, so that no core waits for them at the end.
set_tests_properties(emulated.32_lanes emulated.64_lanes PROPERTIES COST 1000)
