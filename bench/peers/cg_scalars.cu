#include "peers/cg_scalars.hpp"

namespace windrow::bench {
namespace {

__global__ void find_alpha(CgScalars* s) { s->minus_alpha = -s->rr / s->pAp; }

__global__ void find_beta(CgScalars* s) {
  s->beta = s->next_rr / s->rr;
  s->rr = s->next_rr;
}

}  // namespace

void queue_alpha(CgScalars* scalars, cudaStream_t stream) {
  find_alpha<<<1, 1, 0, stream>>>(scalars);
}

void queue_beta(CgScalars* scalars, cudaStream_t stream) {
  find_beta<<<1, 1, 0, stream>>>(scalars);
}

}  // namespace windrow::bench
