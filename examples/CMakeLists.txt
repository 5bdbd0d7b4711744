add_executable(first_product first_product.cpp)
windrow_target(first_product)
target_link_libraries(first_product PRIVATE windrow::windrow)

add_test(NAME example.first_product COMMAND first_product)
set_tests_properties(example.first_product PROPERTIES PASS_REGULAR_EXPRESSION "^-8\n-81\n$")

if(WINDROW_SUNDIALS)
  add_subdirectory(cvode)
endif()
