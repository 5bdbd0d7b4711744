# Builds all that the label `blas` runs.
add_custom_target(blas-tests)
add_dependencies(blas-tests windrow-blas-tests windrow-blas-alone-tests)

windrow_test_program(windrow-blas-tests
  SOURCES callers_test.cpp handlers_test.cpp operands_test.cpp
  LINK counted_heap windrow::blas windrow::windrow)
if(WINDROW_OPENMP)
  target_link_libraries(windrow-blas-tests PRIVATE OpenMP::OpenMP_CXX)
endif()
windrow_test(blas.linked blas windrow-blas-tests)
set_property(TEST blas.linked APPEND PROPERTY ENVIRONMENT OMP_NUM_THREADS=3)

windrow_test_program(windrow-blas-alone-tests
  SOURCES no_handlers_test.cpp LINK windrow::blas windrow::windrow)
windrow_test(blas.without_handlers blas windrow-blas-alone-tests)

set(library $<TARGET_FILE:windrow_blas>)
windrow_test(blas.exports blas ${CMAKE_CURRENT_SOURCE_DIR}/check_exports.sh ${CMAKE_NM} ${library})

find_path(WINDROW_BLAS_TESTERS xblat2z
  PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/blas NO_DEFAULT_PATH
  DOC "The folder of the reference BLAS's test programs and their input files")
if(NOT EXISTS ${WINDROW_BLAS_TESTERS}/xblat2z)
  windrow_test(blas.reference blas sh -c "echo \"Skipped: $0\" && exit 77"
    "the BLAS testers are missing. Install libblas-test and libblas3, or set WINDROW_BLAS_TESTERS")
  return()
endif()

set(run_tester ${CMAKE_CURRENT_SOURCE_DIR}/run_tester.sh ${WINDROW_BLAS_TESTERS})
foreach(routine sspmv dspmv chpmv zhpmv)
  foreach(symbol ${routine}_ cblas_${routine})
    windrow_test(blas.reference.${symbol} blas ${run_tester} ${symbol} ${library})
  endforeach()
endforeach()

# The reference passes its own tests too, which must not count.
windrow_test(blas.reference.notices_another_library blas
  ${run_tester} zhpmv_ $<TARGET_FILE:windrow>)
set_tests_properties(blas.reference.notices_another_library PROPERTIES
  PASS_REGULAR_EXPRESSION "did not take zhpmv_ from")
