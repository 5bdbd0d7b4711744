# The examples that the manual shows are taken from the Markdown itself.

function(docs_skipped name reason)
  windrow_test(${name} docs sh -c "echo \"Skipped: $0\" && exit 77" ${reason})
endfunction()

find_package(Python3 3.10 QUIET COMPONENTS Interpreter)
if(NOT Python3_FOUND)
  docs_skipped(docs "the tests of the manual need Python 3.10")
  return()
endif()

set(here ${CMAKE_CURRENT_SOURCE_DIR})
windrow_test(docs.pages docs ${Python3_EXECUTABLE} -B ${here}/pages_test.py)

file(GLOB pages CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/*.md ${PROJECT_SOURCE_DIR}/docs/*.md ${PROJECT_SOURCE_DIR}/docs/internals/*.md)
set(blocks ${CMAKE_CURRENT_BINARY_DIR}/blocks)
add_custom_command(OUTPUT ${blocks}/stamp DEPENDS ${pages} extract_cpp.py manual.py
  COMMAND ${Python3_EXECUTABLE} -B ${here}/extract_cpp.py ${blocks} VERBATIM)
set_source_files_properties(cpp_test.cpp PROPERTIES OBJECT_DEPENDS ${blocks}/stamp)
windrow_compile_alone(cpp_test.cpp)
windrow_test_program(windrow-docs-tests SOURCES cpp_test.cpp LINK windrow::windrow)
target_include_directories(windrow-docs-tests PRIVATE ${blocks})
if(WINDROW_IO)
  target_link_libraries(windrow-docs-tests PRIVATE windrow::io)
  target_compile_definitions(windrow-docs-tests PRIVATE WITH_IO)
endif()
windrow_test(docs.cpp docs windrow-docs-tests)

if(WINDROW_CLI AND NOT CMAKE_CROSSCOMPILING)
  windrow_test(docs.console docs
    ${Python3_EXECUTABLE} -B ${here}/console_test.py $<TARGET_FILE:windrow_cli>)
else()
  docs_skipped(docs.console "the manual's commands need WINDROW_CLI, built for this machine")
endif()

if(WINDROW_PYTHON)
  windrow_test(docs.python "docs;python" ${Python_EXECUTABLE} -B ${here}/python_test.py)
  set_property(TEST docs.python APPEND PROPERTY ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
else()
  docs_skipped(docs.python "the manual's Python examples need WINDROW_PYTHON")
endif()
