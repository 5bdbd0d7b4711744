#pragma once

// y[i]' = -k[i] (y[i] - cos t) - sin t, from y[i] = 2. The solution is cos t + exp(-k[i] t).

#include "on_cpu_and_gpu.hpp"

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
