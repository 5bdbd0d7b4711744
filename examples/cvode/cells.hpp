#pragma once

// HIRES, a stiff model of eight substances in a plant (Schäfer 1975), in many cells. Each cell has
// its own rate for the one reaction that is not linear.

#include "on_cpu_and_gpu.hpp"

inline constexpr int species = 8;
inline constexpr int entries = 25;
inline constexpr sunindextype offsets[] = {0, 3, 5, 8, 11, 14, 19, 22, 25};
inline constexpr sunindextype columns[] = {0, 1, 2, 0, 1, 2, 3, 4, 1, 2, 3, 4, 5,
                                           6, 3, 4, 5, 6, 7, 5, 6, 7, 5, 6, 7};

/// Either the slopes of all cells, or their Jacobians.
struct Cells {
  sunindextype count;
  bool wants_jacobians;
  const sunrealtype* all_y;
  sunrealtype* out;

  ON_CPU_AND_GPU void compute(sunindextype cell) const {
    const sunrealtype* const y = all_y + cell * species;
    const double k = 280 * (1 + static_cast<double>(cell) / static_cast<double>(count));
    if (wants_jacobians) {
      const double a = k * y[7];
      const double b = k * y[5];
      return store(cell, {-1.71, 0.43,  8.32,   1.71, -8.75, -10.03, 0.43, 0.035,     8.32,
                          1.71,  -1.12, -1.745, 0.43, 0.43,  0.69,   1.71, -a - 0.43, 0.69,
                          -b,    a,     -1.81,  b,    -a,    1.81,   -b});
    }
    const double bound = k * y[5] * y[7];
    store(cell, {-1.71 * y[0] + 0.43 * y[1] + 8.32 * y[2] + 0.0007, 1.71 * y[0] - 8.75 * y[1],
                 -10.03 * y[2] + 0.43 * y[3] + 0.035 * y[4],
                 8.32 * y[1] + 1.71 * y[2] - 1.12 * y[3], -1.745 * y[4] + 0.43 * y[5] + 0.43 * y[6],
                 -bound + 0.69 * y[3] + 1.71 * y[4] - 0.43 * y[5] + 0.69 * y[6],
                 bound - 1.81 * y[6], 1.81 * y[6] - bound});
  }

  template <int size>
  ON_CPU_AND_GPU void store(sunindextype cell, const double (&numbers)[size]) const {
    for (int i = 0; i < size; ++i) out[cell * size + i] = static_cast<sunrealtype>(numbers[i]);
  }
};
