#pragma once

// The sweeps of the device that this source is compiled for.

#if WINDROW_COMPILING_FOR_GPU
#include "precond/ilu/gpu_sweep.hpp"
#else
#include "precond/ilu/cpu_sweep.hpp"
#endif
