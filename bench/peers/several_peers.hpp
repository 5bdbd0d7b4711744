#pragma once

// The peers for several vectors, and for batches.

#include "peers/peers.hpp"

namespace windrow::bench {

struct DenseOperands {
  DenseView<double> X;
  DenseView<double> Y;
};

std::vector<Contender> cusparse_dense_peers(Resident<double>& on, const DenseOperands& dense);
Contender mkl_dense_peer(Resident<double>& on, const DenseOperands& dense);

/// LU and a solve for dense matrices that are stored by columns. Each call factors what the last
/// has left in `matrices`, which takes as long, so only the first gives the right x.
Contender cublas_batch_peer(const Device& device, int order, Array<double>& matrices,
                            const Array<double>& b, Array<double>& x);

}  // namespace windrow::bench
