include(GoogleTest)

add_executable(windrow_io_tests archive_test.cpp generate_test.cpp read_test.cpp write_test.cpp)
windrow_target(windrow_io_tests)
target_link_libraries(windrow_io_tests PRIVATE
  windrow::io LibArchive::LibArchive Threads::Threads GTest::gtest_main)
gtest_discover_tests(windrow_io_tests DISCOVERY_MODE PRE_TEST)
