include(GoogleTest)

add_executable(windrow_cli_tests cli_test.cpp files_test.cpp memory_test.cpp solve_test.cpp)
windrow_target(windrow_cli_tests)
add_dependencies(windrow_cli_tests windrow_cli)
target_compile_definitions(windrow_cli_tests PRIVATE
  WINDROW_BIN_DIR="$<TARGET_FILE_DIR:windrow_cli>" WINDROW_VERSION="${PROJECT_VERSION}")
target_link_libraries(windrow_cli_tests PRIVATE
  windrow::windrow nlohmann_json::nlohmann_json GTest::gtest_main)
gtest_discover_tests(windrow_cli_tests DISCOVERY_MODE PRE_TEST)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_library(windrow_interrupt_write MODULE interrupt_write.cpp)
  windrow_target(windrow_interrupt_write)
  target_link_libraries(windrow_interrupt_write PRIVATE ${CMAKE_DL_LIBS})
  add_dependencies(windrow_cli_tests windrow_interrupt_write)
  target_compile_definitions(windrow_cli_tests PRIVATE
    WINDROW_INTERRUPT_WRITE="$<TARGET_FILE:windrow_interrupt_write>")
endif()
