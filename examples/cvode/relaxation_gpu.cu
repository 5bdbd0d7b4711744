#include "relaxation.hpp"

#ifdef __HIP__
#include <hip/hip_runtime.h>
using Stream = hipStream_t;
#else
using Stream = cudaStream_t;
#endif

__global__ void compute_slopes(Slopes slopes) {
  const sunindextype i = static_cast<sunindextype>(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < slopes.count) slopes.compute(i);
}

void compute_on_gpu(const Slopes& slopes, void* stream) {
  constexpr int threads = 256;
  const auto blocks = static_cast<unsigned>((slopes.count + threads - 1) / threads);
  compute_slopes<<<blocks, threads, 0, static_cast<Stream>(stream)>>>(slopes);
}
