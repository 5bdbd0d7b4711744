#include <cstdlib>

#include "conformance/subject.hpp"
#include "support/counting_allocator.hpp"
#include "support/expect.hpp"
#include "support/reference.hpp"

namespace windrow::test {
namespace {

TEST(Device, IsFoundByItsName) {
  const Device device = test_device();
  EXPECT_EQ(Device::named(device.name()).kind(), device.kind());
  EXPECT_EQ(Device::named(device.name()).index(), device.index());
  EXPECT_EQ(Device::named("CPU").name(), "cpu");
  for (const char* name : {"", "gpu", "cpu:1", "cuda:", "cuda:x", "hip:-1", "cuda:0 "}) {
    expect_error([&] { Device::named(name); }, ErrorCode::invalid_argument, {"cpu, cuda or hip"});
  }
  expect_error([] { Device::named("cuda:99"); }, ErrorCode::device_unavailable, {"cuda:99"});
  expect_error([] { Device::hip(99); }, ErrorCode::device_unavailable, {"hip:99"});
  expect_error([] { Device::cpu(-1); }, ErrorCode::invalid_argument, {"threads is -1"});
}

TEST(Device, TheBestFollowsTheEnvironmentAndThenPrefersAGpu) {
  setenv("WINDROW_DEVICE", "cpu", 1);
  EXPECT_EQ(Device::best().kind(), DeviceKind::cpu);
  setenv("WINDROW_DEVICE", "abacus", 1);
  expect_error([] { Device::best(); }, ErrorCode::invalid_argument, {"WINDROW_DEVICE", "abacus"});
  unsetenv("WINDROW_DEVICE");
  const int gpus = Device::count(DeviceKind::cuda) + Device::count(DeviceKind::hip);
  EXPECT_EQ(Device::best().kind() == DeviceKind::cpu, gpus == 0);
}

TEST(Device, RefusesATuningThatItDoesNotSupport) {
  const auto refused = [](const char* tuning, const char* phrase) {
    expect_error([&] { Device::cpu(1, {.tuning = tuning}); }, ErrorCode::invalid_argument,
                 {phrase});
  };
  refused("window", "key=value");
  refused("colour=red", "'colour' is not one of the keys");
  refused("window=300", "power of two");
  refused("long_row=1024", "to 512");
  refused("window=64k", "'64k'");
  refused("isa=mmx", "portable");
  refused("family=warp", "row team slice block chunks");
  refused("encodings=zip", "offsets lists diagonals ranked single dictionary uniform mirrored");
  refused("encodings=", "an encoding is ''");
  refused("encodings=offsets+", "an encoding is ''");
  refused("encodings=none+offsets", "an encoding is 'none'");
  refused("encodings=offsets,lists", "key=value");
  refused("block=32", "from 64 to 512");
  refused("team=64", "from 2 to 32");
  refused("chunks=0", "from 1 to 64");
  refused("family=row,chunks=2", "does not take chunks");
  refused("family=block,team=2", "does not take team");
  EXPECT_EQ(Device::cpu(1, {.tuning = " isa = portable , window=64,"}).description(),
            "CPU, 1 thread, portable");
}

TEST(Device, TakesAllItsMemoryFromTheCallerAndAccountsForIt) {
  const auto allocator = std::make_shared<CountingAllocator>();
  {
    const Device device = test_device({.allocator = allocator});
    Random random(50);
    const auto given = mixed_matrix<double>(random);
    const auto x = random.vector<double>(given.cols);
    const Matrix<double> A = given.on(device);
    const MemoryUsage warm = device.memory_usage();
    EXPECT_EQ(allocator->last_stream, device.stream());
    EXPECT_EQ(warm.held_bytes, allocator->bytes_in_use());
    EXPECT_GT(warm.scratch_bytes, 0);
    EXPECT_GT(warm.peak_bytes, warm.held_bytes - warm.scratch_bytes);

    device.release_scratch();
    EXPECT_EQ(device.memory_usage().scratch_bytes, 0);
    EXPECT_EQ(allocator->bytes_in_use(), warm.held_bytes - warm.scratch_bytes);
    EXPECT_TRUE(same_bits(product(device, A, x, given.rows), exact_product(given, x)));
  }
  EXPECT_EQ(allocator->bytes_in_use(), 0);
}

TEST(Device, RunningOutOfMemoryGivesTheSizeAndLeavesItUsable) {
  const Device device = test_device();
  expect_error([&] { Array<char>(device, 1LL << 50); }, ErrorCode::out_of_memory,
               {"1125899906842624 bytes"});
  expect_error([&] { Array<double>(device, 1LL << 62); }, ErrorCode::out_of_memory,
               {"4611686018427387904 elements"});
  const TestMatrix<double> given{1, 1, {{0, 0, 2}}};
  EXPECT_EQ(product(device, given.on(device), std::vector{3.0}, 1), std::vector{6.0});
}

TEST(Array, StartsAsZerosAndCopiesEveryWay) {
  const Device device = test_device();
  EXPECT_EQ(Array<float>(device, 100'000).to_host(), std::vector<float>(100'000));
  const std::vector<double> host = Random(51).vector<double>(100'000);
  Array first{device, host};
  const Array second{device, first};
  const Array<double> moved = std::move(first);
  EXPECT_NE(second.data(), moved.data());
  EXPECT_EQ(second.to_host(), host);
  EXPECT_EQ(moved.to_host(), host);
  EXPECT_TRUE(Array<double>().to_host().empty());
}

TEST(Array, IsMadeOfBracesAndLendsItsParts) {
  const Device device = test_device();
  EXPECT_EQ(Array<double>(device, {3}).to_host(), std::vector{3.0});
  Array<double> all{device, {1, 2, 3, 4, 5}};
  dot(device, all.subview(1, 2), std::as_const(all).subview(3, 2), all.subview(0, 1));
  scale(device, scalar_at(all), all.subview(1, 2), all.subview(3, 2));
  EXPECT_EQ(all.to_host(), (std::vector<double>{23, 2, 3, 46, 69}));

  EXPECT_EQ(all.subview(5, 0).size(), 0);
  expect_error([&] { all.subview(3, 3); }, invalid, {"5 elements does not have 3 from index 3"});
  expect_error([&] { all.subview(-1, 1); }, invalid, {"index -1"});
  expect_error([&] { all.subview(1, -1); }, invalid, {"have -1"});
  expect_error([&] { all.subview(1, INT64_MAX); }, invalid, {"does not have"});
  expect_error([&] { scalar_at(all, 5); }, invalid, {"index 5"});
}

TEST(Device, EqualsOnlyItsCopiesAndTakesThreadsAsAnOption) {
  const Device device = Device::named("cpu", {.threads = 3});
  EXPECT_EQ(device, Device(device));
  EXPECT_NE(device, Device::cpu(3));
  EXPECT_EQ(device.threads(), Device::cpu(3).threads());
  EXPECT_EQ(Device::cpu(1, {.threads = 3}).threads(), 1);
}

TEST(Array, RefusesAWrongSize) {
  const Device device = test_device();
  Array<double> array(device, 3);
  std::vector<double> two(2);
  expect_error([&] { array.copy_from(two); }, ErrorCode::invalid_argument, {"source has 2"});
  expect_error([&] { array.copy_to(two); }, ErrorCode::invalid_argument, {"target has 2"});
  expect_error([&] { Array<double>(device, -1); }, ErrorCode::invalid_argument, {"-1"});
}

}  // namespace
}  // namespace windrow::test
