#pragma once

// Which GPU kernel multiplies a SellView. Nothing here reads the caller's arrays.

#include <cstdint>
#include <string>

#include "device/tuning.hpp"
#include "gpu/driver.hpp"
#include "views/slices.hpp"

namespace windrow::sparse {

inline constexpr int largest_block = 512;

struct SellPlan {
  SellFamily family;
  int block;   ///< Threads.
  int team;    ///< The lanes that share a row.
  int narrow;  ///< Family `chunks`: the steps in a chunk, and the widest slice that is not cut.
  int chunks;  ///< Family `chunks`: how many a block takes.
};

/// `widest_slice` is negative if it is not known.
SellPlan plan_sell_product(const Slices& slices, std::int64_t widest_slice,
                           const gpu::driver::Properties& gpu, const Tuning& tuning);

std::string describe(const SellPlan& plan);

}  // namespace windrow::sparse
