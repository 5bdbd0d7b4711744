#pragma once

#include <windrow/sundials.h>

#if defined(__CUDACC__) || defined(__HIP__)
#define ON_CPU_AND_GPU __attribute__((host)) __attribute__((device))
#else
#define ON_CPU_AND_GPU
#endif

template <class Work>
void compute_on_gpu(const Work& work, void* stream);

/// Calls `work.compute(i)` for each i below `work.count`, where `output` is.
template <class Work>
void compute_beside([[maybe_unused]] N_Vector output, const Work& work) {
#ifdef WITH_GPU
  if (N_VIsOnGpu_Windrow(output)) return compute_on_gpu(work, N_VGetStream_Windrow(output));
#endif
  for (sunindextype i = 0; i < work.count; ++i) work.compute(i);
}
