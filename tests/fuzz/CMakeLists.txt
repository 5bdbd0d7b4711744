# Each fuzzer compiles what it needs of the libraries again, instrumented. scripts/fuzz runs them.
find_package(GTest CONFIG REQUIRED)

# windrow_fuzzer(<name> SOURCES <library source>... LINK <library>...)
function(windrow_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_executable(${name}_fuzzer ${name}_fuzzer.cpp ${arg_SOURCES})
  windrow_target(${name}_fuzzer)
  target_include_directories(${name}_fuzzer PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_options(${name}_fuzzer PRIVATE -O1 -g1 -ffunction-sections ${windrow_sanitizers})
  target_link_options(${name}_fuzzer PRIVATE
    -fsanitize=fuzzer ${windrow_sanitizers} LINKER:--gc-sections)
  target_link_libraries(${name}_fuzzer PRIVATE windrow_settings ${arg_LINK})
  # Only the libraries' branches steer the search. Tracing comparisons would slow their loops down.
  set_source_files_properties(${arg_SOURCES} PROPERTIES
    COMPILE_OPTIONS "-fsanitize=fuzzer-no-link;${${name}_coverage}")
  windrow_compile_alone(${name}_fuzzer.cpp ${arg_SOURCES})
endfunction()

get_target_property(reader_sources windrow_io SOURCES)
list(FILTER reader_sources EXCLUDE REGEX "^problems/|^write/|read_as")
list(TRANSFORM reader_sources PREPEND ${PROJECT_SOURCE_DIR}/src/io/)
list(APPEND reader_sources ${PROJECT_SOURCE_DIR}/src/core/header_errors.cpp)
windrow_fuzzer(reader SOURCES ${reader_sources} LINK LibArchive::LibArchive ZLIB::ZLIB)
target_include_directories(reader_fuzzer SYSTEM PRIVATE ${WINDROW_FAST_FLOAT_INCLUDE_DIR})

get_target_property(host_sources windrow_settings WINDROW_host_sources)
get_target_property(cpu_kernels windrow_settings WINDROW_cpu_kernels)
set(matrix_sources ${host_sources} ${cpu_kernels} ${PROJECT_SOURCE_DIR}/src/gpu/absent.cpp)
list(FILTER matrix_sources INCLUDE REGEX "/src/(core|device|cpu|gpu|exec|csr|matrix)/")
set(matrix_coverage -fno-sanitize-coverage=trace-cmp)
windrow_fuzzer(matrix SOURCES ${matrix_sources} LINK GTest::gtest)
