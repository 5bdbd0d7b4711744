#pragma once

#include <cstdint>

#include "core/scalars.hpp"

namespace windrow::factor {

/// One column of so many rows that are being eliminated together. Each number that is read from an
/// earlier row then serves them all, in one vector instruction.
template <class W, int height>
struct alignas(height * sizeof(double)) PanelColumn {
  double parts[is_complex<W> ? 2 : 1][height];

  WINDROW_INLINE W operator[](int row) const {
    if constexpr (is_complex<W>) {
      return {parts[0][row], parts[1][row]};
    } else {
      return parts[0][row];
    }
  }

  WINDROW_INLINE void set(int row, W value) {
    parts[0][row] = real_part(value);
    if constexpr (is_complex<W>) parts[1][row] = value.im;
  }

  WINDROW_INLINE void subtract(const PanelColumn& multiples, W value) {
    for (int row = 0; row < height; ++row) set(row, (*this)[row] - multiples[row] * value);
  }
};

}  // namespace windrow::factor
