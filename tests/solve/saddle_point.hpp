#pragma once

#include "multigrid/gallery.hpp"

namespace windrow::test {

/// Stokes flow on a staggered grid: two velocities for each cell, and then the pressures. Two sides
/// are open, so it is not singular.
inline TestMatrix<double> stokes(int side) {
  const int cells = side * side;
  TestMatrix<double> A{3 * cells, 3 * cells, {}};
  for (const int direction : {0, 1}) {
    const int first = direction * cells;
    for (const auto& [row, column, value] : diffusion(side).entries)
      A.entries.push_back({first + row, first + column, value});
    const auto couple = [&](int cell, int face, double sign) {
      A.entries.insert(A.entries.end(), {{2 * cells + cell, first + face, sign},
                                         {first + face, 2 * cells + cell, sign}});
    };
    for (int cell = 0; cell < cells; ++cell) {
      couple(cell, cell, 1);
      if ((direction == 0 ? cell % side : cell / side) > 0)
        couple(cell, cell - (direction == 0 ? 1 : side), -1);
    }
  }
  return A.merged();
}

}  // namespace windrow::test
