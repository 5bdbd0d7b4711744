// Vectors that are made with a device.

#include <cmath>
#include <thread>

#include "sundials/testbed.hpp"
#include "support/expect.hpp"

namespace windrow::test {
namespace {

using OnDevice = NVectorTest;
using CpuVector = NVectorTest;
using GpuVector = NVectorTest;

TEST_F(OnDevice, ClonesShareTheDeviceAndOutliveTheirOriginal) {
  N_Vector original = N_VNewOn_Windrow(3, device.name().c_str(), nullptr, context);
  N_Vector clone = keep(N_VClone(original));
  EXPECT_EQ(nvector::device_of(clone), nvector::device_of(original));
  N_VDestroy(original);
  N_VConst(2, clone);
  EXPECT_EQ(N_VL1Norm(clone), 6);
  EXPECT_EQ(nvector::device_of(clone).name(), device.name());
  EXPECT_EQ(N_VIsOnGpu_Windrow(clone) != SUNFALSE, on_gpu());
}

TEST_F(OnDevice, BorrowsTheCallersArrays) {
  Array<sunrealtype> first(device, Elements{1, 2});
  Array<sunrealtype> second(device, Elements{3, 4});
  N_Vector v = N_VMakeOn_Windrow(2, first.data(), device.name().c_str(), nullptr, context);
  EXPECT_EQ(N_VGetDeviceArrayPointer_Windrow(v), first.data());
  N_VScale(2, v, v);
  EXPECT_EQ(N_VSetDeviceArrayPointer_Windrow(second.data(), v), 0);
  N_VAddConst(v, 1, v);
  EXPECT_EQ(N_VSynchronize_Windrow(v), 0);
  N_VDestroy(v);
  EXPECT_EQ(first.to_host(), (Elements{2, 4}));
  EXPECT_EQ(second.to_host(), (Elements{4, 5}));
}

TEST_F(OnDevice, TheLibraryWorksOnItsView) {
  N_Vector v = on_device({3, 4});
  EXPECT_EQ(norm(nvector::device_of(v), nvector::view_of(v)), 5);
}

TEST_F(OnDevice, ReductionsHaveTheBitsOfOneCpuThread) {
  constexpr int length = 20011;
  Elements elements(length);
  for (int i = 0; i < length; ++i) elements[i] = std::sin(static_cast<sunrealtype>(i + 1));
  const auto results = [](N_Vector v) {
    return Elements{N_VL1Norm(v), N_VMin(v), N_VMaxNorm(v), N_VWrmsNorm(v, v), N_VWL2Norm(v, v)};
  };
  N_Vector reference = holding(elements, keep(nvector::create(Device::cpu(1), length, context)));
  EXPECT_TRUE(same_bits(results(on_device(elements)), results(reference)));
}

TEST_F(CpuVector, ThreadsMayUseClonesOfOneVector) {
  constexpr int length = 9000;
  for (N_Vector original : {keep(N_VNew_Windrow(length, context)), on_device(length)}) {
    std::vector<std::thread> threads;
    for (const sunrealtype value : {1, 2, 3}) {
      threads.emplace_back([=] {
        N_Vector own = N_VClone(original);
        N_VConst(value, own);
        int wrong = 0;
        for (int i = 0; i < 2000; ++i) wrong += N_VL1Norm(own) != value * length ? 1 : 0;
        EXPECT_EQ(wrong, 0);
        N_VDestroy(own);
      });
    }
    for (std::thread& thread : threads) thread.join();
  }
}

TEST_F(CpuVector, TakesAThreadCountAndHasOneArray) {
  const N_VOptions_Windrow options{sizeof(options), 3, nullptr};
  N_Vector v = keep(N_VNewOn_Windrow(2, "cpu", &options, context));
  EXPECT_EQ(nvector::device_of(v).threads(), Device::cpu(3).threads());
  EXPECT_EQ(N_VGetDeviceArrayPointer_Windrow(v), NV_DATA_S(v));
  EXPECT_EQ(N_VGetHostArrayPointer_Windrow(v), NV_DATA_S(v));
  EXPECT_EQ(N_VGetStream_Windrow(v), nullptr);
}

TEST_F(GpuVector, OnlyCopiesChangeTheHostArray) {
  N_Vector v = on_device({1, 2});
  sunrealtype* const host = N_VGetArrayPointer(v);
  EXPECT_NE(host, N_VGetDeviceArrayPointer(v));
  EXPECT_EQ(N_VGetDeviceArrayPointer(v), nvector::view_of(v).data());
  N_VScale(3, v, v);
  EXPECT_EQ(host[1], 2);
  EXPECT_EQ(N_VCopyFromDevice_Windrow(v), 0);
  EXPECT_EQ(host[1], 6);

  Elements callers{7, 8};
  N_VSetArrayPointer(callers.data(), v);
  EXPECT_EQ(N_VL1Norm(v), 9);
  EXPECT_EQ(N_VCopyToDevice_Windrow(v), 0);
  EXPECT_EQ(N_VL1Norm(v), 15);
  EXPECT_EQ(N_VGetArrayPointer(keep(N_VCloneEmpty(v))), nullptr);
}

TEST_F(GpuVector, HasTheCallersStreamOrTheDefaultOne) {
  const N_VOptions_Windrow options{sizeof(options), 0, device.stream()};
  N_Vector given = N_VNewOn_Windrow(2, device.name().c_str(), &options, context);
  EXPECT_EQ(N_VGetStream_Windrow(given), device.stream());
  N_VDestroy(given);
  N_Vector by_default = keep(N_VNewOn_Windrow(2, device.name().c_str(), nullptr, context));
  EXPECT_EQ(N_VGetStream_Windrow(by_default), nullptr);
}

// Only a real GPU can get this wrong: the emulator runs work as soon as it is given.
TEST_F(GpuVector, OperationsAcrossStreamsAreOrdered) {
  const bool emulated = device.description().starts_with("emulated");
  const sunindextype length = emulated ? 300 : 1 << 24;
  N_Vector x = on_device(length);
  N_Vector z = keep(nvector::create(test_device(), length, context));
  ASSERT_NE(N_VGetStream_Windrow(x), N_VGetStream_Windrow(z));
  const auto count_to_20 = [](N_Vector v) {
    N_VConst(0, v);
    for (int i = 0; i < 20; ++i) N_VAddConst(v, 1, v);
  };
  count_to_20(x);
  N_VScale(2, x, z);
  EXPECT_EQ(N_VMin(z), 40);
  count_to_20(z);
  N_VLinearSum(1, x, 1, z, z);
  N_VConst(-100, x);
  EXPECT_EQ(N_VMin(z), 40);
}

TEST_F(GpuVector, DoesNotMixWithOneOnTheCpu) {
  N_Vector gpu = on_device({1, 2});
  N_Vector cpu = holding({3, 4}, keep(N_VNew_Windrow(2, context)));
  N_VAbs(cpu, gpu);
  expect_failure({"one vector is on cpu and another on"});
  N_VAbs(gpu, cpu);
  expect_failure({"another on cpu"});
  EXPECT_EQ(elements_of(gpu), (Elements{1, 2}));
  EXPECT_EQ(elements_of(cpu), (Elements{3, 4}));
}

}  // namespace
}  // namespace windrow::test
