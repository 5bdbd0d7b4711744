#include <algorithm>
#include <cmath>
#include <limits>
#include <thread>

#include "sundials/testbed.hpp"
#include "support/counting_allocator.hpp"
#include "support/expect.hpp"

namespace windrow::test {
namespace {

using Failures = NVectorTest;

TEST_F(Failures, TheFirstIsKeptAndOutputsStayUntouched) {
  N_Vector x = on_device({1, 2, 3});
  N_Vector z = on_device({4, 5});
  N_VAbs(x, z);
  N_VLinearSum(1, x, 2, nullptr, z);
  EXPECT_EQ(elements_of(z), (Elements{4, 5}));
  EXPECT_EQ(N_VDotProd(x, x), 14);
  expect_failure({"N_VAbs: ", "length 3, but another only 2"});
  EXPECT_STREQ(N_VGetFailure_Windrow(), nullptr);
}

TEST_F(Failures, EachThreadHasItsOwn) {
  std::thread([&] {
    N_VNew_Windrow(-1, context);
    EXPECT_STREQ(N_VGetFailure_Windrow(), "N_VNew_Windrow: length is -1");
  }).join();
  EXPECT_STREQ(N_VGetFailure_Windrow(), nullptr);
}

TEST_F(Failures, ReductionsGiveNaNAndTestsGiveFalse) {
  N_Vector x = on_device({1, 2});
  N_Vector empty = keep(N_VCloneEmpty(x));
  for (const auto reduce : {N_VMin, N_VMaxNorm, N_VL1Norm}) {
    EXPECT_TRUE(std::isnan(reduce(empty)));
    expect_failure({"has no data"});
  }
  for (const auto reduce : {N_VDotProd, N_VWrmsNorm, N_VWL2Norm, N_VMinQuotient, N_VWSqrSumLocal}) {
    EXPECT_TRUE(std::isnan(reduce(x, empty)));
    expect_failure({"has no data"});
  }
  EXPECT_FALSE(N_VInvTest(x, empty));
  expect_failure({"N_VInvTest"});
  EXPECT_FALSE(N_VConstrMask(x, x, empty));
  expect_failure({"N_VConstrMask"});

  N_Vector list[] = {x, empty};
  Elements dots(2);
  EXPECT_LT(N_VDotProdMulti(2, x, list, dots.data()), 0);
  EXPECT_TRUE(std::isnan(dots[0]) && std::isnan(dots[1]));
  expect_failure({"N_VDotProdMulti"});
}

TEST_F(Failures, BadLists) {
  N_Vector x = on_device({1, 2});
  N_Vector list[] = {on_device({3, 4}), on_device({5, 6}), x};
  Elements c{1, 2, 3};
  EXPECT_LT(N_VLinearCombination(0, c.data(), list, x), 0);
  expect_failure({"a count is 0"});
  EXPECT_LT(N_VLinearCombination(2, nullptr, list, x), 0);
  expect_failure({"an array is null"});
  EXPECT_LT(N_VScaleAddMulti(2, c.data(), x, nullptr, list), 0);
  expect_failure({"an array is null"});
  EXPECT_LT(N_VDotProdMulti(2, x, list, nullptr), 0);
  expect_failure({"results", "null"});
  EXPECT_LT(N_VLinearCombination(3, c.data(), list, x), 0);
  expect_failure({"N_VLinearCombination", "first term"});
  EXPECT_LT(N_VBufPack(x, nullptr), 0);
  expect_failure({"buffer is null"});
  EXPECT_EQ(elements_of(x), (Elements{1, 2}));
}

TEST_F(Failures, PartialOverlap) {
  Array<sunrealtype> data(device, Elements{1, 2, 3});
  N_Vector low = keep(nvector::wrap(device, {data.data(), 2, data.memory()}, context));
  N_Vector high = keep(nvector::wrap(device, {data.data() + 1, 2, data.memory()}, context));
  N_VInv(low, high);
  expect_failure({"N_VInv", "overlaps"});
  N_VScale(2, high, low);
  expect_failure({"N_VScale", "overlaps"});
  EXPECT_EQ(data.to_host(), (Elements{1, 2, 3}));
}

TEST_F(Failures, ALaterVectorOfAnArrayLeavesTheEarlierUntouched) {
  Array<sunrealtype> data(device, Elements{1, 2, 3});
  N_Vector low = keep(nvector::wrap(device, {data.data(), 2, data.memory()}, context));
  N_Vector high = keep(nvector::wrap(device, {data.data() + 1, 2, data.memory()}, context));
  N_Vector x = on_device({4, 5});
  for (const sunrealtype b : {2, 3}) {
    for (N_Vector bad : {N_Vector{}, on_device(Elements{1}), high}) {
      N_Vector X[] = {x, bad};
      N_Vector Z[] = {low, x};
      EXPECT_LT(N_VLinearSumVectorArray(2, 2, X, b, X, Z), 0);
      expect_failure({"N_VLinearSumVectorArray"});
      EXPECT_EQ(data.to_host(), (Elements{1, 2, 3}));
    }
  }
}

TEST_F(Failures, AnArraySumRefusesExactlyThePartialOverlapsOfItsOutputs) {
  // Vectors of two elements partly overlap if they start one apart.
  constexpr int starts = 5;
  const Elements before{1, 2, 3, 4, 5, 6};
  for (int placing = 0; placing < starts * starts * starts * starts; ++placing) {
    Array<sunrealtype> data(device, before);
    int start[4];
    N_Vector vectors[4];
    for (int i = 0, rest = placing; i < 4; ++i, rest /= starts) {
      start[i] = rest % starts;
      vectors[i] = keep(nvector::wrap(device, {data.data() + start[i], 2, data.memory()}, context));
    }
    const bool overlaps = std::any_of(start, start + 4, [&](int other) {
      return std::abs(other - start[2]) == 1 || std::abs(other - start[3]) == 1;
    });
    const int status = N_VLinearSumVectorArray(2, 3, vectors, 3, vectors, vectors + 2);
    ASSERT_EQ(status != 0, overlaps) << "placing " << placing;
    if (!overlaps) continue;
    expect_failure({"N_VLinearSumVectorArray", "overlaps"});
    EXPECT_EQ(data.to_host(), before);
  }
}

TEST_F(Failures, TheCallersArrayIsNotHandedToFree) {
  Elements callers{1, 2};
  EXPECT_LT(N_VSetDeviceArrayPointer_Windrow(callers.data(), keep(N_VNew_Windrow(2, context))), 0);
  expect_failure({"would free the array"});
}

TEST_F(Failures, AVectorOfAnotherKind) {
  N_Vector other = N_VNewEmpty(context);
  int content = 0;
  other->content = &content;
  other->ops->nvgetvectorid = [](N_Vector) { return SUNDIALS_NVEC_CUSTOM; };
  N_VScale(2, other, on_device({1, 2}));
  expect_failure({"neither Windrow's nor serial"});
  EXPECT_EQ(N_VGetDeviceArrayPointer_Windrow(other), nullptr);
  expect_failure({"N_VGetDeviceArrayPointer_Windrow"});
  EXPECT_LT(N_VCopyToDevice_Windrow(nullptr), 0);
  expect_failure({"a vector is null"});
  N_VFreeEmpty(other);
}

TEST_F(Failures, Constructors) {
  EXPECT_EQ(N_VNew_Windrow(3, nullptr), nullptr);
  expect_failure({"SUNContext is null"});
  EXPECT_EQ(N_VNewOn_Windrow(3, "abacus", nullptr, context), nullptr);
  expect_failure({"N_VNewOn_Windrow", "abacus"});
  EXPECT_EQ(N_VNewOn_Windrow(3, "cuda:999", nullptr, context), nullptr);
  expect_failure({"cannot use cuda:999"});
  N_VOptions_Windrow options{};
  EXPECT_EQ(N_VNewOn_Windrow(3, "cpu", &options, context), nullptr);
  expect_failure({"options.size is 0"});
  options = {sizeof(options), -2, nullptr};
  EXPECT_EQ(N_VMakeOn_Windrow(3, nullptr, "cpu", &options, context), nullptr);
  expect_failure({"threads is -2"});
  if constexpr (sizeof(sunindextype) == 8) {
    EXPECT_EQ(N_VNew_Windrow(std::numeric_limits<sunindextype>::max(), context), nullptr);
    expect_failure({"out of host memory", "9223372036854775807"});
  }
  const Memory elsewhere = on_gpu() ? Memory::host : Memory::device;
  expect_error(
      [&] {
        nvector::wrap(device, {nullptr, 3, elsewhere}, context);
      },
      ErrorCode::wrong_memory, {"wrap"});
}

TEST_F(Failures, ACloneThatRunsOutOfMemory) {
  const auto allocator = std::make_shared<CountingAllocator>();
  N_Vector x = nvector::create(test_device({.allocator = allocator}), 100, context);
  allocator->failing_allocation = allocator->allocations;
  EXPECT_EQ(x->ops->nvclone(x), nullptr);  // The N_VClone of SUNDIALS 6.4 writes through null.
  expect_failure({"N_VClone", "out of memory"});
  N_VDestroy(x);
  EXPECT_EQ(allocator->bytes_in_use(), 0);
}

TEST_F(Failures, TheCheckOfNumerics) {
  N_Vector x = keep(nvector::create(test_device({.check_numerics = true}), 2, context));
  EXPECT_TRUE(std::isnan(N_VMaxNorm(holding({1, nan<sunrealtype>}, x))));
  expect_failure({"N_VMaxNorm", "x[1] is NaN"});
  N_Vector z = holding({1, 0}, keep(N_VClone(x)));
  N_VDiv(z, x, z);
  expect_failure({"N_VDiv", "y[1] is NaN"});
  N_VInv(z, x);
  expect_failure({"N_VInv", "z[1] is Inf"});
  EXPECT_FALSE(N_VInvTest(holding({std::numeric_limits<sunrealtype>::denorm_min(), 1}, x), z));
  expect_failure({"N_VInvTest", "z[0] is Inf"});
  EXPECT_TRUE(std::isnan(N_VL1Norm(holding({SUN_BIG_REAL, SUN_BIG_REAL}, x))));
  expect_failure({"N_VL1Norm", "the result is Inf"});
}

}  // namespace
}  // namespace windrow::test
