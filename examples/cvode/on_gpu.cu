#ifdef __HIP__
#include <hip/hip_runtime.h>
using Stream = hipStream_t;
#else
using Stream = cudaStream_t;
#endif

#include "cells.hpp"
#include "relaxation.hpp"

template <class Work>
__global__ void compute_each(Work work) {
  const sunindextype i = static_cast<sunindextype>(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < work.count) work.compute(i);
}

template <class Work>
void compute_on_gpu(const Work& work, void* stream) {
  constexpr int threads = 256;
  const auto blocks = static_cast<unsigned>((work.count + threads - 1) / threads);
  compute_each<<<blocks, threads, 0, static_cast<Stream>(stream)>>>(work);
}

template void compute_on_gpu(const Cells&, void*);
template void compute_on_gpu(const Slopes&, void*);
