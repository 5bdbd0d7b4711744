#pragma once

#include <cstdint>

#include "sparse/input_map.hpp"
#include "sparse/layout.hpp"

namespace windrow::sparse {

/// Fills the slices of a CPU's layout from blocks that were given sorted and without repeats.
template <class N>
void copy_blocks_to_slices(const Device& device, const Layout& layout, const InputMap& map,
                           const N* values, N* slots);

}  // namespace windrow::sparse
