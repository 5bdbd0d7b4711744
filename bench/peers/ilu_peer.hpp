#pragma once

#include <functional>

#include "peers/peers.hpp"

namespace windrow::bench {

/// ILU(0) by csrilu02. Each function needs those before it to have run.
struct CusparseIlu {
  std::function<void()> analyse_and_factor;
  std::function<void()> analyse_solves;
  /// From `on.x` to `on.y`, by a pair of SpSV calls.
  std::function<void()> apply;
};

CusparseIlu cusparse_ilu(Resident<double>& on);

}  // namespace windrow::bench
