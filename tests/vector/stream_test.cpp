// Graphs and shared memory: the promises that only a GPU has.

#include "support/gpu_api.hpp"
#include "support/vector_pool.hpp"

namespace windrow::test {
namespace {

using Host = std::vector<double>;

TEST(GpuVectors, AGraphKeepsItsTablesAndReadsDeviceCoefficientsWhenItRuns) {
  const Device device = test_device();
  constexpr int length = 5000;
  constexpr int count = 70;
  Array<double> x(device, Host(length, 1));
  const Array<double> ones(device, Host(length, 1));
  Array<double> dots(device, count);
  Array<double> z(device, length);
  const auto each = [&](std::int64_t /*j*/) { return VectorView<const double>(ones); };
  const auto step = [&] {
    dot_multi(device, x, {count, each}, dots);
    linear_combination(device, dots, {count, each}, z);
    linear_combination(device, Host(count, 0.5), {count, each}, x);
  };
  step();
  const auto replay = capture(device.stream(), step);

  // Larger tables, and others in their place, in between.
  Host other(4 * count);
  dot_multi(device, z, {4 * count, [&](std::int64_t) { return VectorView<double>(z); }}, other);
  device.release_scratch();
  fill(device, 2, x);
  replay();
  EXPECT_EQ(z.to_host(), Host(length, 2.0 * length * count));
  EXPECT_EQ(x.to_host(), Host(length, 0.5 * count));
}

TEST(GpuVectors, WhatCannotBeCapturedIsRefusedAndLeavesTheCaptureIntact) {
  const Device device = test_device();
  Array<double> x(device, 5000);
  Array<double> result(device, 1);
  const auto replay = capture(device.stream(), [&] {
    expect_error([&] { dot(device, x, x); }, ErrorCode::not_prepared, {"leave it in GPU memory"});
    expect_error([&] { dot(device, x, x, result); }, ErrorCode::not_prepared, {"same call once"});
    fill(device, 7, x);
  });
  replay();
  EXPECT_EQ(x.to_host(), Host(5000, 7));
}

TEST(GpuVectors, MemoryTaggedBothIsUsedInPlace) {
  const Device device = test_device();
  const auto pinned = allocate_pinned(3 * sizeof(double));
  auto* numbers = static_cast<double*>(pinned.get());
  numbers[0] = 3;
  numbers[1] = 4;
  const VectorView<double> x(numbers, 2, Memory::both);
  norm(device, x, {numbers + 2, 1, Memory::both});
  scale(device, {numbers + 2, Memory::both}, x, x);
  device.synchronize();
  EXPECT_EQ(Host(numbers, numbers + 3), (Host{15, 20, 5}));
}

}  // namespace
}  // namespace windrow::test
