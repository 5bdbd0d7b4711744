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

/// Copies x into scratch memory, in the order of the layout's ranked columns, and returns the copy.
template <class N>
const N* rank_x(const Device& device, const Layout& layout, const Operands<N>& operands);

/// For plain values, an offset for each slot, and operands whose x is such a copy.
template <class N>
void multiply_with_x_on_chip(const Device& device, const Layout& layout, const StoredValues& values,
                             const Operands<N>& operands);

}  // namespace windrow::sparse
