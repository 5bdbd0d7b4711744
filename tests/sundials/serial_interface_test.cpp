// What programs do with serial vectors, done with those of the three drop-in constructors.

#include <cstdlib>
#include <thread>

#include "sundials/testbed.hpp"

namespace windrow::test {
namespace {

using CpuDropIn = NVectorTest;

TEST_F(CpuDropIn, MacrosReadAndChangeIt) {
  N_Vector v = keep(N_VNew_Windrow(3, context));
  EXPECT_EQ(N_VGetVectorID(v), SUNDIALS_NVEC_SERIAL);
  EXPECT_TRUE(NV_OWN_DATA_S(v));
  N_VConst(2, v);
  NV_Ith_S(v, 2) = 5;
  EXPECT_EQ(N_VL1Norm(v), 9);
  NV_LENGTH_S(v) = 2;
  EXPECT_EQ(N_VL1Norm(v), 4);
}

TEST_F(CpuDropIn, StaysOnTheCpuWhateverTheEnvironmentSays) {
  setenv("WINDROW_DEVICE", "hip", 1);
  N_Vector v = keep(N_VNew_Windrow(3, context));
  const DeviceKind kind = nvector::device_of(v).kind();
  unsetenv("WINDROW_DEVICE");
  EXPECT_EQ(kind, DeviceKind::cpu);
}

TEST_F(CpuDropIn, BorrowsTheCallersArrays) {
  Elements first{1, 2};
  Elements second{3, 4};
  N_Vector made = N_VMake_Windrow(2, first.data(), context);
  N_Vector empty = N_VNewEmpty_Windrow(2, context);
  EXPECT_EQ(N_VGetArrayPointer(empty), nullptr);
  N_VSetArrayPointer(second.data(), empty);
  N_VLinearSum(1, made, 10, empty, made);
  N_VDestroy(made);
  N_VDestroy(empty);
  EXPECT_EQ(first, (Elements{31, 42}));
}

// Under AddressSanitizer, this also shows that nothing leaks or is read past the serial content.
TEST_F(CpuDropIn, SerialFunctionsCloneDestroyAndMixWithIt) {
  N_Vector v = holding({1, 2}, N_VNew_Windrow(2, context));
  N_Vector clone = N_VClone_Serial(v);
  N_Vector clone_of_clone = N_VClone(clone);
  N_Vector serial = holding({10, 20}, keep(N_VNew_Serial(2, context)));
  N_VLinearSum(1, v, 1, serial, clone);
  N_VScale_Serial(2, clone, clone_of_clone);
  EXPECT_EQ(N_VDotProd(serial, clone_of_clone), 1100);
  N_VDestroy_Serial(v);
  N_VDestroy(clone);
  N_VDestroy_Serial(clone_of_clone);
}

TEST_F(CpuDropIn, FusedOperationsStartOnAndClonesInheritTheSetting) {
  N_Vector v = keep(N_VNew_Windrow(2, context));
  EXPECT_NE(keep(N_VClone(v))->ops->nvlinearcombination, nullptr);
  EXPECT_EQ(N_VEnableFusedOps_Windrow(v, SUNFALSE), 0);
  EXPECT_EQ(keep(N_VClone(v))->ops->nvlinearcombination, nullptr);
}

TEST_F(CpuDropIn, EachThreadHasItsOwnDevice) {
  N_Vector v = keep(N_VNew_Windrow(2, context));
  const Device here = nvector::device_of(v);
  std::thread([&] { EXPECT_NE(nvector::device_of(v), here); }).join();
}

}  // namespace
}  // namespace windrow::test
