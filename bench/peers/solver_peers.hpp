#pragma once

// Every solver takes b from `on.x`, starts from zero, and leaves its result in `on.y`.

#include <functional>
#include <string>
#include <vector>

#include "peers/peers.hpp"

namespace windrow::bench {

inline constexpr int timed_iterations = 100;
inline constexpr int gmres_restart = 30;

/// y = A x in one format, for any two vectors on the device.
struct PeerProduct {
  std::string name;
  std::function<void(double* x, double* y)> apply;
};

/// CSR with both algorithms, preprocessed, and then SELL. The first is cuSPARSE's default.
std::vector<PeerProduct> cusparse_products(Resident<double>& on);

/// The usual loop, with scalars on the host, and for each format that loop at its best.
std::vector<Contender> cuda_cg_peers(Resident<double>& on, const std::vector<PeerProduct>& formats);
std::vector<Contender> cuda_gmres_peers(Resident<double>& on,
                                        const std::vector<PeerProduct>& formats);
Contender eigen_cg_peer(Resident<double>& on);

}  // namespace windrow::bench
