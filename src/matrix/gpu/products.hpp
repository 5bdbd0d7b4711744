#pragma once

// The steps of a product on a GPU that have files of their own.

#include "core/epilogue.hpp"
#include "matrix/layout/stored_values.hpp"
#include "vector/product_dots.hpp"

namespace windrow::sparse {

/// Stores the results of the rows that are in the diagonals.
template <class N, class V>
void multiply_diagonals(const Device& device, const Layout& layout, const StoredValues& values,
                        const Operands<N>& operands, const vector::TileDots<N>& dots);

/// For a layout with jobs, plain values, and an x that is aligned to its numbers. If the columns
/// are ranked, it is the copy in their order.
template <class N>
void multiply_jobs(const Device& device, const Layout& layout, const StoredValues& values,
                   const Operands<N>& operands);

}  // namespace windrow::sparse
