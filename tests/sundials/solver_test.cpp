// The matrix and the linear solver, where SUNDIALS's own checks do not reach.

#include <cmath>

#include "sundials/matrices.hpp"

namespace windrow::test {
namespace {

class SunSolver : public MatrixTest, public testing::WithParamInterface<sunindextype> {
 protected:
  SUNLinearSolver solver_for(SUNMatrix matrix, const char* method = nullptr,
                             const char* preconditioner = nullptr, int limit = 0) {
    const SUNLinSolOptions_Windrow options{sizeof(options), method, preconditioner, limit, 0};
    return keep(SUNLinSol_Windrow(x, matrix, &options));
  }

  int solve(SUNLinearSolver S, SUNMatrix matrix, sunrealtype tolerance) {
    if (const int flag = SUNLinSolSetup(S, matrix)) return flag;
    SUNLinSolSetZeroGuess(S, SUNTRUE);
    return SUNLinSolSolve(S, matrix, found, b, tolerance);
  }

  const sunindextype blocks = GetParam();
  SUNMatrix A = banded(blocks);
  N_Vector b = on_device(image(blocks));
  N_Vector found = keep(N_VClone(x));
};

TEST_P(SunSolver, AProductSeesValuesThatWereWrittenInEitherOrder) {
  N_Vector values = SUNMatrix_Windrow_Values(A);
  for (SUNMatrix matrix : {A, banded(blocks, -1, 4, -2, CSC_MAT)}) {
    ASSERT_EQ(SUNMatMatvec(matrix, x, found), 0);
    EXPECT_EQ(elements_of(found), image(blocks));
  }
  N_VConst(0, values);
  ASSERT_EQ(SUNMatMatvec(A, x, found), 0);
  EXPECT_EQ(elements_of(found), Elements(rows));
  ASSERT_EQ(SUNMatMatvecSetup(A), 0);
  ASSERT_EQ(SUNMatScaleAddI(5, A), 0);
  ASSERT_EQ(SUNMatMatvec(A, x, found), 0);
  EXPECT_EQ(elements_of(found), exact);
}

TEST_P(SunSolver, MeetsTheToleranceInTheWeightedNorm) {
  Elements weights(rows, 1);
  weights[31] = 1e5;
  Elements light = image(blocks);
  light[31] = 0;  // So b does not show how much that row counts.
  holding(light, b);
  SUNLinearSolver S = solver_for(A, "gmres", "jacobi");
  SUNLinSolSetScalingVectors(S, on_device(weights), nullptr);
  ASSERT_EQ(solve(S, A, 0.5), 0);
  N_Vector r = keep(N_VClone(x));
  SUNMatMatvec(A, found, r);
  N_VLinearSum(1, b, -1, r, r);
  EXPECT_LE(N_VWL2Norm(r, on_device(weights)), 0.5);
  EXPECT_NEAR(SUNLinSolResNorm(S), N_VWL2Norm(r, on_device(weights)), 0.1);

  // Even a tolerance that zero would meet gets an iteration.
  ASSERT_EQ(solve(S, A, 1e30), 0);
  EXPECT_GT(SUNLinSolNumIters(S), 0);
}

TEST_P(SunSolver, BadValuesAreRecoverableAndLeaveNoTrace) {
  SUNLinearSolver S = solver_for(A);
  for (SUNMatrix bad : {banded(blocks, 0, 0, 0), banded(blocks, 1, NAN, 1)}) {
    const int flag = solve(S, bad, 1e-3);
    EXPECT_GT(flag, SUNLS_RES_REDUCED);
    EXPECT_EQ(SUNLinSolLastFlag(S), flag);
    ASSERT_EQ(solve(S, A, 1e-3), 0);
    EXPECT_NEAR(elements_of(found)[40], exact[40], 1e-3);
  }
  EXPECT_EQ(solve(solver_for(A, "gmres", "jacobi", 1), A, 1e-3),
            blocks == 1 ? SUNLS_RES_REDUCED : SUNLS_CONV_FAIL);
}

TEST_P(SunSolver, RefusesWhatDoesNotFit) {
  EXPECT_EQ(solver_for(A, "qr"), nullptr);
  expect_failure({"SUNLinSol_Windrow", "qr"});
  EXPECT_LT(solve(solver_for(A), banded(2), 1), 0);
  expect_failure({"SUNLinSolSetup", "another pattern"});
  EXPECT_NE(SUNMatScaleAdd(1, A, banded(2)), 0);
  expect_failure({"one pattern"});
  EXPECT_NE(SUNMatMatvec(A, x, on_device(rows - 1)), 0);
  expect_failure({"has 60 rows"});

  const sunindextype offsets[]{0, 1, 2};
  const sunindextype indices[]{1, 0, 2};
  EXPECT_EQ(SUNMatrix_Windrow(x, 7, CSR_MAT, offsets, indices), nullptr);
  expect_failure({"not 7 equal blocks"});
  EXPECT_EQ(SUNMatrix_Windrow(x, 30, CSR_MAT, offsets, indices + 1), nullptr);
  expect_failure({"an index is 2"});
  EXPECT_NE(SUNMatScaleAddI(1, keep(SUNMatrix_Windrow(x, 30, CSR_MAT, offsets, indices))), 0);
  expect_failure({"all of the diagonal"});
}

INSTANTIATE_TEST_SUITE_P(Blocks, SunSolver, testing::Values(1, 10));

}  // namespace
}  // namespace windrow::test
