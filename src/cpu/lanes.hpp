#pragma once

#include "core/arithmetic.hpp"

namespace windrow::cpu {

/// A number for each lane, in memory. Compilers turn its loops into vector instructions.
template <class N, int height>
struct Lanes {
  N lane[height];

  WINDROW_INLINE Lanes operator+(const Lanes& other) const {
    Lanes total;
    for (int i = 0; i < height; ++i) total.lane[i] = lane[i] + other.lane[i];
    return total;
  }
};

}  // namespace windrow::cpu
