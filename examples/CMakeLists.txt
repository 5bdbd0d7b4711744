# windrow_example(<name> <pattern>): a program, and a test of what it prints.
function(windrow_example name pattern)
  add_executable(${name} ${name}.cpp)
  windrow_target(${name})
  target_link_libraries(${name} PRIVATE windrow::windrow)
  add_test(NAME example.${name} COMMAND ${name})
  set_tests_properties(example.${name} PROPERTIES PASS_REGULAR_EXPRESSION "${pattern}")
endfunction()

windrow_example(first_product "^-8\n-81\n$")
windrow_example(newton " = 4[.]394\n$")
windrow_example(reacting_cells "first cell: 0[.]71[56][0-9] 9[.][12][0-9]*e-06 0[.]28[34][0-9]\n$")

if(WINDROW_IO)
  windrow_example(first_solve "^converged in [0-9]+ iterations\n$")
  target_link_libraries(first_solve PRIVATE windrow::io)
endif()

if(WINDROW_CUDA)
  add_subdirectory(cusparse)
endif()

if(WINDROW_SUNDIALS)
  add_subdirectory(cvode)
endif()
