// SUNDIALS's own checks of a matrix and a linear solver, on the test device.

#include <algorithm>

#include "names.h"
#include "sundials/matrices.hpp"

// What those checks offer, and what they ask of an author. Their two headers contradict each other.
extern "C" {
int Test_SUNMatGetID(SUNMatrix, SUNMatrix_ID, int);
int Test_SUNMatClone(SUNMatrix, int);
int Test_SUNMatZero(SUNMatrix, int);
int Test_SUNMatCopy(SUNMatrix, int);
int Test_SUNMatScaleAdd(SUNMatrix, SUNMatrix, int);
int Test_SUNMatScaleAddI(SUNMatrix, SUNMatrix, int);
int Test_SUNMatMatvecSetup(SUNMatrix, int);
int Test_SUNMatMatvec(SUNMatrix, N_Vector, N_Vector, int);
int Test_SUNMatSpace(SUNMatrix, int);
int Test_SUNLinSolGetType(SUNLinearSolver, SUNLinearSolver_Type, int);
int Test_SUNLinSolGetID(SUNLinearSolver, SUNLinearSolver_ID, int);
int Test_SUNLinSolLastFlag(SUNLinearSolver, int);
int Test_SUNLinSolSpace(SUNLinearSolver, int);
int Test_SUNLinSolNumIters(SUNLinearSolver, int);
int Test_SUNLinSolResNorm(SUNLinearSolver, int);
int Test_SUNLinSolResid(SUNLinearSolver, int);
int Test_SUNLinSolSetScalingVectors(SUNLinearSolver, N_Vector, N_Vector, int);
int Test_SUNLinSolSetZeroGuess(SUNLinearSolver, int);
int Test_SUNLinSolInitialize(SUNLinearSolver, int);
int Test_SUNLinSolSetup(SUNLinearSolver, SUNMatrix, int);
int Test_SUNLinSolSolve(SUNLinearSolver, SUNMatrix, N_Vector, N_Vector, sunrealtype, sunbooleantype,
                        int);

int check_vector(N_Vector expected, N_Vector computed, sunrealtype tolerance) {
  return !std::ranges::equal(windrow::test::elements_of(expected),
                             windrow::test::elements_of(computed),
                             [&](auto a, auto b) { return !SUNRCompareTol(a, b, tolerance); });
}
int check_matrix(SUNMatrix A, SUNMatrix B, sunrealtype tolerance) {
  return check_vector(SUNMatrix_Windrow_Values(A), SUNMatrix_Windrow_Values(B), tolerance);
}
int check_matrix_entry(SUNMatrix A, sunrealtype value, sunrealtype tolerance) {
  return std::ranges::any_of(windrow::test::elements_of(SUNMatrix_Windrow_Values(A)),
                             [&](auto a) { return SUNRCompareTol(a, value, tolerance); });
}
sunbooleantype matrix_has_data(SUNMatrix A) {
  return N_VGetDeviceArrayPointer_Windrow(SUNMatrix_Windrow_Values(A)) != nullptr;
}
sunbooleantype is_square(SUNMatrix /*A*/) { return SUNTRUE; }
/// Reading a vector waits for it.
void sync_nothing() {}
}

namespace windrow::test {
namespace {

class InstalledSolverSuite : public MatrixTest, public testing::WithParamInterface<sunindextype> {
 protected:
  const sunindextype blocks = GetParam();
  SUNMatrix A = banded(blocks);
  N_Vector b = on_device(image(blocks));
};

TEST_P(InstalledSolverSuite, Matrix) {
  EXPECT_EQ(Test_SUNMatGetID(A, SUNMATRIX_CUSTOM, 0), 0);
  for (const auto check : {Test_SUNMatClone, Test_SUNMatZero, Test_SUNMatCopy,
                           Test_SUNMatMatvecSetup, Test_SUNMatSpace})
    EXPECT_EQ(check(A, 0), 0);
  SUNMatrix identity = banded(blocks, 0, 1, 0);
  EXPECT_EQ(Test_SUNMatScaleAdd(A, identity, 0), 0);
  EXPECT_EQ(Test_SUNMatScaleAddI(A, identity, 0), 0);
  EXPECT_EQ(Test_SUNMatMatvec(A, x, b, 0), 0);
}

TEST_P(InstalledSolverSuite, LinearSolver) {
  const sunrealtype tolerance = 1000 * SUN_UNIT_ROUNDOFF;
  N_Vector scaling = on_device(Elements(rows, 0.5));
  for (const char* method : {"auto", "lu", "bicgstab", "gmres"}) {
    SCOPED_TRACE(method);
    const SUNLinSolOptions_Windrow options{sizeof(options), method, nullptr, 0, 0};
    SUNLinearSolver S = keep(SUNLinSol_Windrow(x, A, &options));
    EXPECT_EQ(Test_SUNLinSolGetType(S, SUNLINEARSOLVER_MATRIX_ITERATIVE, 0), 0);
    EXPECT_EQ(Test_SUNLinSolGetID(S, SUNLINEARSOLVER_CUSTOM, 0), 0);
    EXPECT_EQ(Test_SUNLinSolSetScalingVectors(S, scaling, scaling, 0), 0);
    EXPECT_EQ(Test_SUNLinSolSetZeroGuess(S, 0), 0);
    EXPECT_EQ(Test_SUNLinSolInitialize(S, 0), 0);
    EXPECT_EQ(Test_SUNLinSolSetup(S, A, 0), 0);
    for (const sunbooleantype from_zero : {SUNTRUE, SUNFALSE})
      EXPECT_EQ(Test_SUNLinSolSolve(S, A, x, b, tolerance, from_zero, 0), 0);
    for (const auto check : {Test_SUNLinSolLastFlag, Test_SUNLinSolNumIters, Test_SUNLinSolResNorm,
                             Test_SUNLinSolResid, Test_SUNLinSolSpace})
      EXPECT_EQ(check(S, 0), 0);
  }
}

INSTANTIATE_TEST_SUITE_P(Blocks, InstalledSolverSuite, testing::Values(1, 10));

}  // namespace
}  // namespace windrow::test
