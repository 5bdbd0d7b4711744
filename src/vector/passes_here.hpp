#pragma once

// The definitions of vector/passes.hpp, for the device that a file is being compiled for.

#include "exec/here.hpp"

#if WINDROW_COMPILING_FOR_GPU
#include "vector/gpu/passes.hpp"
#else
#include "vector/cpu/passes.hpp"
#endif

/// Compiles `map` or `reduce` for an operation, so that any file can run it on a Device. It
/// belongs in the namespace windrow::vector.
#define WINDROW_COMPILE_PASS(pass, ...) \
  template void pass(const Here&, const Work&, const __VA_ARGS__&);

/// The same for `Operation<N>`, with each type in which kernels see numbers.
#define WINDROW_COMPILE_PASS_FOR_NUMBERS(pass, Operation) \
  WINDROW_COMPILE_PASS(pass, Operation<float>)            \
  WINDROW_COMPILE_PASS(pass, Operation<double>)           \
  WINDROW_COMPILE_PASS(pass, Operation<Complex<float>>)   \
  WINDROW_COMPILE_PASS(pass, Operation<Complex<double>>)
