if(NOT TARGET CUDA::cusparse OR NOT TARGET CUDA::cublas)
  windrow_test(example.cusparse gpu sh -c "echo 'Skipped: cuSPARSE or cuBLAS is missing' && exit 77")
  return()
endif()

add_executable(cusparse_port main.cpp with_cusparse.cpp with_windrow.cpp)
windrow_target(cusparse_port)
target_link_libraries(cusparse_port PRIVATE
  windrow::windrow CUDA::cusparse CUDA::cublas CUDA::cudart_static)
windrow_test(example.cusparse gpu cusparse_port)
