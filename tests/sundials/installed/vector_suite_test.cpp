// SUNDIALS's own checks of each operation, on the test device.

#include <algorithm>

#include "names.h"
#include "sundials/testbed.hpp"

// It needs names.h first.
#include <test_nvector.h>

// What those checks ask of a vector's author.

namespace {

sunrealtype* fetched(N_Vector x) {
  N_VCopyFromDevice_Windrow(x);
  return N_VGetArrayPointer(x);
}

}  // namespace

int check_ans(sunrealtype ans, N_Vector X, sunindextype local_length) {
  const sunrealtype* const elements = fetched(X);
  return std::any_of(elements, elements + local_length,
                     [&](sunrealtype element) { return SUNRCompare(element, ans); });
}

sunbooleantype has_data(N_Vector X) { return N_VGetDeviceArrayPointer_Windrow(X) != nullptr; }

void set_element_range(N_Vector X, sunindextype is, sunindextype ie, sunrealtype val) {
  sunrealtype* const elements = fetched(X);
  std::fill(elements + is, elements + ie + 1, val);
  N_VCopyToDevice_Windrow(X);
}

void set_element(N_Vector X, sunindextype i, sunrealtype val) { set_element_range(X, i, i, val); }
sunrealtype get_element(N_Vector X, sunindextype i) { return fetched(X)[i]; }
double max_time(N_Vector /*X*/, double time) { return time; }
void sync_device(N_Vector X) { N_VSynchronize_Windrow(X); }

namespace windrow::test {
namespace {

class InstalledSuite : public NVectorTest, public testing::WithParamInterface<sunindextype> {
 protected:
  InstalledSuite() { sunctx = context; }

  const sunindextype n = GetParam();
  N_Vector x = on_device(n);
  N_Vector y = keep(N_VClone(x));
  N_Vector z = keep(N_VClone(x));
};

// Each check prints its own name.
#define EXPECT_ALL_PASS(checks, ...) \
  for (const auto check : checks) EXPECT_EQ(check(__VA_ARGS__, n, 0), 0)

TEST_P(InstalledSuite, Lifetime) {
  EXPECT_EQ(Test_N_VGetVectorID(x, on_gpu() ? SUNDIALS_NVEC_CUSTOM : SUNDIALS_NVEC_SERIAL, 0), 0);
  EXPECT_EQ(Test_N_VGetLength(x, 0), 0);
  EXPECT_EQ(Test_N_VCloneEmpty(x, 0), 0);
  EXPECT_EQ(Test_N_VCloneEmptyVectorArray(3, x, 0), 0);
  EXPECT_EQ(Test_N_VCloneVectorArray(3, x, n, 0), 0);
  const auto checks = {Test_N_VMake,    Test_N_VClone,   Test_N_VGetArrayPointer,
                       Test_N_VBufSize, Test_N_VBufPack, Test_N_VBufUnpack};
  EXPECT_ALL_PASS(checks, x);
}

TEST_P(InstalledSuite, StandardAndLocalOperations) {
  const auto of_one = {Test_N_VConst,        Test_N_VMaxNorm,  Test_N_VMin,        Test_N_VL1Norm,
                       Test_N_VMaxNormLocal, Test_N_VMinLocal, Test_N_VL1NormLocal};
  const auto of_two = {Test_N_VScale,        Test_N_VAbs,
                       Test_N_VInv,          Test_N_VAddConst,
                       Test_N_VDotProd,      Test_N_VWrmsNorm,
                       Test_N_VWL2Norm,      Test_N_VCompare,
                       Test_N_VInvTest,      Test_N_VMinQuotient,
                       Test_N_VDotProdLocal, Test_N_VWSqrSumLocal,
                       Test_N_VInvTestLocal, Test_N_VMinQuotientLocal};
  const auto of_three = {Test_N_VLinearSum,      Test_N_VProd,       Test_N_VDiv,
                         Test_N_VWrmsNormMask,   Test_N_VConstrMask, Test_N_VWSqrSumMaskLocal,
                         Test_N_VConstrMaskLocal};
  EXPECT_ALL_PASS(of_one, x);
  EXPECT_ALL_PASS(of_two, x, y);
  EXPECT_ALL_PASS(of_three, x, y, z);
}

TEST_P(InstalledSuite, FusedOperationsOnAndOff) {
  const auto checks = {Test_N_VLinearCombination,
                       Test_N_VScaleAddMulti,
                       Test_N_VDotProdMulti,
                       Test_N_VDotProdMultiLocal,
                       Test_N_VLinearSumVectorArray,
                       Test_N_VScaleVectorArray,
                       Test_N_VConstVectorArray,
                       Test_N_VWrmsNormVectorArray,
                       Test_N_VWrmsNormMaskVectorArray,
                       Test_N_VScaleAddMultiVectorArray,
                       Test_N_VLinearCombinationVectorArray};
  EXPECT_ALL_PASS(checks, x);
  ASSERT_EQ(N_VEnableFusedOps_Windrow(x, SUNFALSE), 0);
  EXPECT_ALL_PASS(checks, x);
}

TEST_P(InstalledSuite, CatchesAWrongLastElement) {
  static decltype(z->ops->nvabs) right_abs;
  right_abs = z->ops->nvabs;
  z->ops->nvabs = [](N_Vector from, N_Vector to) {
    right_abs(from, to);
    set_element(to, N_VGetLength(to) - 1, 7);
  };
  testing::internal::CaptureStdout();
  const int failures = Test_N_VAbs(x, z, n, 0);
  EXPECT_NE(testing::internal::GetCapturedStdout().find("FAILED"), std::string::npos);
  EXPECT_EQ(failures, 1);
}

// Their check of constraints needs 7 elements.
INSTANTIATE_TEST_SUITE_P(Lengths, InstalledSuite, testing::Values(7, 2311));

}  // namespace
}  // namespace windrow::test
