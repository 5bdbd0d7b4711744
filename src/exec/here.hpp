#pragma once

// For a source file that is compiled once for each device. `Here` is that device's Executor.

#include <complex>

#include "core/arithmetic.hpp"

#if WINDROW_COMPILING_FOR_GPU
#include "exec/gpu_executor.hpp"
#include "exec/gpu_team.hpp"
#else
#include "exec/cpu_executor.hpp"
#include "exec/cpu_team.hpp"
#endif

namespace windrow {

#if WINDROW_COMPILING_FOR_GPU
using Here = OnGpu;
#else
using Here = OnCpu;
#endif

}  // namespace windrow

/// Compiles `function<Here, N>` for each type in which kernels see numbers.
#define WINDROW_COMPILE_FOR_NUMBERS(function)     \
  WINDROW_COMPILE(function<Here, float>)          \
  WINDROW_COMPILE(function<Here, double>)         \
  WINDROW_COMPILE(function<Here, Complex<float>>) \
  WINDROW_COMPILE(function<Here, Complex<double>>)

/// The same for the two in double precision.
#define WINDROW_COMPILE_FOR_DOUBLES(function) \
  WINDROW_COMPILE(function<Here, double>) WINDROW_COMPILE(function<Here, Complex<double>>)

/// Compiles `function<Here, T>` for each public value type.
#define WINDROW_COMPILE_FOR_VALUES(function)           \
  WINDROW_COMPILE(function<Here, float>)               \
  WINDROW_COMPILE(function<Here, double>)              \
  WINDROW_COMPILE(function<Here, std::complex<float>>) \
  WINDROW_COMPILE(function<Here, std::complex<double>>)
