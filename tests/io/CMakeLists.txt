include(GoogleTest)

# The library does not export what memory_limit.cpp defines.
add_executable(windrow_io_tests archive_test.cpp generate_test.cpp limits_test.cpp
  memory_limit_test.cpp numpy_test.cpp read_test.cpp write_test.cpp
  ${PROJECT_SOURCE_DIR}/src/io/memory_limit.cpp)
windrow_target(windrow_io_tests)
target_include_directories(windrow_io_tests PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(windrow_io_tests PRIVATE WINDROW_SANITIZE=$<BOOL:${WINDROW_SANITIZE}>)
target_link_libraries(windrow_io_tests PRIVATE
  windrow::io LibArchive::LibArchive Threads::Threads GTest::gtest_main)
gtest_discover_tests(windrow_io_tests DISCOVERY_MODE PRE_TEST)

windrow_test_program(windrow-io-heap-tests SOURCES heap_test.cpp LINK counted_heap windrow::io)
windrow_test(io.heap "" windrow-io-heap-tests)
