#pragma once

// y[i]' = -k[i] (y[i] - cos t) - sin t, from y[i] = 2. The solution is cos t + exp(-k[i] t).

#include <windrow/sundials.h>

#if defined(__CUDACC__) || defined(__HIP__)
#define ON_CPU_AND_GPU __attribute__((host)) __attribute__((device))
#else
#define ON_CPU_AND_GPU
#endif

/// The right-hand side at one time.
struct Slopes {
  sunindextype count;
  sunrealtype cosine;
  sunrealtype sine;
  const sunrealtype* k;
  const sunrealtype* y;
  sunrealtype* slope;

  ON_CPU_AND_GPU void compute(sunindextype i) const { slope[i] = -k[i] * (y[i] - cosine) - sine; }
};

void compute_on_gpu(const Slopes& slopes, void* stream);
