#pragma once

// What the CPU does with the values of tiles when they are given as sorted CSR.

#include "matrix/layout/stored_values.hpp"

namespace windrow::sparse {

struct Differences;

/// Between each step that is marked as mirrored and its opposite.
template <class V>
Array<Differences> compare_csr_with_mirrors(const Device& device, const DiagonalsView& diagonals,
                                            const TileValues* tiles, Indices offsets, const V* csr);

template <class V>
void copy_csr_to_diagonals(const Device& device, const DiagonalsView& diagonals, Indices offsets,
                           const V* csr, StoredValues& values);

}  // namespace windrow::sparse
