# The library does not export its primitives, so these tests link with its objects.
set(sources primitives.cpp primitives_test.cpp)
windrow_wrap_for_gpu(gpu_kernels primitives.cpp)
windrow_compile_alone(primitives.cpp ${gpu_kernels})

windrow_test_program(windrow-primitive-tests
  SOURCES ${sources} $<TARGET_OBJECTS:windrow> $<TARGET_OBJECTS:windrow_cpu_kernels>
  LINK windrow_settings)
windrow_test(cpu.primitives "" windrow-primitive-tests --threads=3 --tuning=grain=1)
if(WINDROW_GPU)
  windrow_kernels(windrow-primitive-tests ${gpu_kernels})
  target_compile_definitions(windrow-primitive-tests PRIVATE WINDROW_GPU=1)
  windrow_test(gpu.primitives gpu windrow-primitive-tests --device=${WINDROW_GPU})
endif()

# For tests/emulator, which gives these files another language.
windrow_share_sources(windrow-primitive-tests sources)
windrow_share_sources(windrow-primitive-tests gpu_kernels)
