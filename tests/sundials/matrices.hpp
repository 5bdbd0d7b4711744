#pragma once

#include "sundials/testbed.hpp"

namespace windrow::test {

/// Blocks with three diagonals, which are not symmetric.
class MatrixTest : public NVectorTest {
 protected:
  static constexpr sunindextype rows = 60;

  ~MatrixTest() override {
    for (SUNLinearSolver S : solvers_) SUNLinSolFree(S);
    for (SUNMatrix A : matrices_) SUNMatDestroy(A);
  }

  using NVectorTest::keep;
  SUNMatrix keep(SUNMatrix A) { return matrices_.emplace_back(A); }
  SUNLinearSolver keep(SUNLinearSolver S) { return solvers_.emplace_back(S); }

  SUNMatrix banded(sunindextype blocks, sunrealtype below = -1, sunrealtype on = 4,
                   sunrealtype above = -2, int type = CSR_MAT) {
    const sunindextype order = rows / blocks;
    std::vector<sunindextype> offsets{0};
    std::vector<sunindextype> indices;
    Elements values;
    for (sunindextype i = 0; i < rows; ++i) {
      for (const int apart : {1, -1, 0}) {
        if (i % order + apart < 0 || i % order + apart == order) continue;
        if (i < order) indices.push_back(i + apart);
        values.push_back(apart == 0 ? on : (apart < 0) == (type == CSR_MAT) ? below : above);
      }
      if (i < order) offsets.push_back(static_cast<sunindextype>(indices.size()));
    }
    SUNMatrix A = keep(SUNMatrix_Windrow(x, blocks, type, offsets.data(), indices.data()));
    holding(values, SUNMatrix_Windrow_Values(A));
    return A;
  }

  /// What the default matrix makes of `exact`.
  Elements image(sunindextype blocks) const {
    const sunindextype order = rows / blocks;
    Elements all(rows);
    for (sunindextype i = 0; i < rows; ++i) {
      all[i] = 4 * exact[i] - (i % order > 0 ? exact[i - 1] : 0) -
               ((i + 1) % order > 0 ? 2 * exact[i + 1] : 0);
    }
    return all;
  }

  const Elements exact = [] {
    Elements all(rows);
    for (int i = 0; i < rows; ++i) all[i] = static_cast<sunrealtype>(1 + i % 7);
    return all;
  }();
  N_Vector x = on_device(exact);

 private:
  std::vector<SUNMatrix> matrices_;
  std::vector<SUNLinearSolver> solvers_;
};

}  // namespace windrow::test
