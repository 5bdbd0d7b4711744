#pragma once

#include "matrix/layout/given_values.hpp"

namespace windrow::sparse {

/// Fills plain slices, but not the pieces, from CSR or BSR that is sorted and has no repeats.
template <class N>
void copy_to_slices(const Device& device, const Layout& layout, const ValueOrder& order,
                    const N* values, N* slots);

}  // namespace windrow::sparse
