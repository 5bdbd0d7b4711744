#pragma once

#include <cuda_runtime_api.h>

namespace windrow::bench {

/// What CG keeps on the GPU if it never waits for the host.
struct CgScalars {
  double one = 1;
  double minus_one = -1;
  double rr = 0;
  double next_rr = 0;
  double pAp = 0;
  double minus_alpha = 0;
  double beta = 0;
};

// cuBLAS cannot divide, so each of these is a kernel of one thread.
void queue_alpha(CgScalars* scalars, cudaStream_t stream);
void queue_beta(CgScalars* scalars, cudaStream_t stream);

}  // namespace windrow::bench
