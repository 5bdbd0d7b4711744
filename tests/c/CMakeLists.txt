windrow_test_program(windrow-c-tests
  SOURCES devices_test.cpp errors_test.cpp every_call_test.cpp layout_test.cpp matrices_test.cpp
    solvers_test.cpp vectors_test.cpp
  LINK counted_heap windrow::c windrow::windrow)
windrow_test(c.interface c windrow-c-tests)
if(WINDROW_GPU)
  windrow_test(c.gpu "c;gpu" windrow-c-tests --gtest_filter=CEveryCall.* --device=${WINDROW_GPU})
endif()
