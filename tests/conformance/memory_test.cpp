// What a product may touch, and what it refuses.

#include <thread>

#include "conformance/subject.hpp"
#include "support/counting_allocator.hpp"
#include "support/expect.hpp"
#include "support/reference.hpp"

namespace windrow::test {
namespace {

using Vector = std::vector<double>;

TEST_P(Conformance, PointersNeedOnlyTheirElementsAlignment) {
  for_each_type([&]<class T>() {
    Random random(10);
    const auto A = mixed_matrix<T>(random);
    const auto x = random.vector<T>(A.cols);
    const auto y = random.vector<T>(A.rows);
    const std::vector<T> shifted = apply<T>(2, A, x, 3, y, true);
    EXPECT_TRUE(accurate<T>(shifted, 2, A, x, 3, y));
    EXPECT_TRUE(same_bits(shifted, apply<T>(2, A, x, 3, y, false)));
    if (!is_complex<T>) return;
    // A kernel that loads whole complex numbers must have looked at both A and x.
    for (const bool shifts_x : {false, true}) {
      Placed<T> result(device, y);
      subject(A, !shifts_x).multiply(device, 2, Placed<T>(device, x, shifts_x), 3, result);
      EXPECT_TRUE(same_bits(result.to_host(), shifted));
    }
  });
}

TEST_P(Conformance, MultiplyAddAllowsZToBeY) {
  for_each_type([&]<class T>() {
    Random random(11);
    const auto A = mixed_matrix<T>(random);
    const auto host_x = random.vector<T>(A.cols);
    const auto host_y = random.vector<T>(A.rows);
    const Subject<T> matrix = subject(A);
    const Placed<T> x(device, host_x);
    Placed<T> y(device, host_y);
    Placed<T> z(device, std::vector<T>(A.rows, nan<T>));

    matrix.multiply_add(device, x, y, z);
    EXPECT_TRUE(accurate<T>(z.to_host(), 1, A, host_x, 1, host_y));
    EXPECT_EQ(y.to_host(), host_y);
    matrix.multiply_add(device, x, y, y);
    EXPECT_TRUE(same_bits(y.to_host(), z.to_host()));
  });
}

TEST_P(Conformance, ScalarsMayLiveOnTheHostOrTheDevice) {
  for_each_type([&]<class T>() {
    Random random(12);
    const auto A = mixed_matrix<T>(random);
    const auto x = random.vector<T>(A.cols);
    const auto host_y = random.vector<T>(A.rows);
    const auto host = random.vector<T>(2);
    const Placed<T> placed(device, host, true);
    const std::vector<T> expected = apply(host[0], A, x, host[1], host_y);
    for (const VectorView<const T> both :
         {VectorView<const T>(host), VectorView<const T>(placed)}) {
      Placed<T> y(device, host_y);
      subject(A).multiply(device, {both.data(), both.memory()}, Placed<T>(device, x),
                          {both.data() + 1, both.memory()}, y);
      EXPECT_TRUE(same_bits(y.to_host(), expected));
    }
  });
}

TEST_P(Conformance, BadArgumentsAreNamedAndLeaveTheOutputAlone) {
  const Subject<double> A = subject<double>({2, 3, {{0, 0, 1}, {1, 2, 1}}});
  Array<double> all(device, Vector{1, 2, 3, 4, 5, 6});
  const auto part = [&](int first, int size) {
    return VectorView<double>(all.data() + first, size, all.memory());
  };
  const auto refused = [&](In<double> x, Out<double> y, ErrorCode code, const char* phrase) {
    expect_error([&] { A.multiply(device, 1, x, 0, y); }, code, {"multiply", phrase});
  };
  const Memory elsewhere = device.memory() == Memory::host ? Memory::device : Memory::host;

  refused(part(0, 2), part(4, 2), invalid, "x has 2 elements, but needs 3");
  refused(part(0, 3), part(3, 3), invalid, "y has 3 elements, but needs 2");
  refused({nullptr, 3, all.memory()}, part(4, 2), invalid, "x is null");
  refused(part(0, 3), {nullptr, 2, all.memory()}, invalid, "y is null");
  refused(part(0, 3), part(2, 2), invalid, "y overlaps x");
  refused(part(1, 3), part(0, 2), invalid, "y overlaps x");
  refused({all.data(), 3, elsewhere}, part(4, 2), ErrorCode::wrong_memory, "x is in");
  refused(part(0, 3), {all.data() + 4, 2, elsewhere}, ErrorCode::wrong_memory, "y is in");
  expect_error([&] { A.multiply_add(device, part(0, 3), part(3, 2), part(4, 2)); }, invalid,
               {"multiply_add", "z partly overlaps y"});
  expect_error([&] { A.multiply_add(device, part(0, 3), part(4, 2), part(0, 2)); }, invalid,
               {"z overlaps x"});
  expect_error(
      [&] {
        A.multiply(device, {nullptr, all.memory()}, part(0, 3), 0, part(4, 2));
      },
      invalid, {"alpha is null"});
  EXPECT_EQ(all.to_host(), (Vector{1, 2, 3, 4, 5, 6}));

  A.multiply(device, 1, part(0, 3), 0, part(3, 2));
  EXPECT_EQ(all.to_host(), (Vector{1, 2, 3, 1, 3, 6}));
}

TEST_P(Conformance, AWarmCallAllocatesNothing) {
  const auto allocator = std::make_shared<CountingAllocator>();
  const Device counted = test_device({.allocator = allocator, .tuning = GetParam().tuning});
  Random random(13);
  const auto A = mixed_matrix<double>(random, 9000);
  const Subject<double> matrix = make_subject(counted, GetParam(), A);
  const Array<double> x(counted, random.vector<double>(A.cols));
  Array<double> y(counted, A.rows);
  matrix.multiply(counted, 1, x, 0, y);

  const int cold = allocator->allocations;
  matrix.multiply(counted, 2, x, 3, y);
  matrix.multiply_add(counted, x, y, y);
  EXPECT_GT(cold, 0);
  EXPECT_EQ(allocator->allocations, cold);
}

// For the transposed formats, the two threads also race to build the second layout.
TEST_P(Conformance, TwoDevicesOnTwoThreadsShareAMatrix) {
  Random random(14);
  const auto A = mixed_matrix<double>(random, 9000);
  const std::array xs{random.vector<double>(A.cols), random.vector<double>(A.cols)};
  const std::array expected{apply(A, xs[0]), apply(A, xs[1])};
  const std::array devices{test_device({.tuning = GetParam().tuning}),
                           test_device({.tuning = GetParam().tuning})};
  const Subject<double> shared = subject(A);

  const auto work = [&](int which) {
    const Array<double> x(devices[which], xs[which]);
    Array<double> y(devices[which], A.rows);
    for (int repeat = 0; repeat < 5; ++repeat) {
      shared.multiply(devices[which], 1, x, 0, y);
      EXPECT_TRUE(same_bits(y.to_host(), expected[which]));
    }
  };
  std::thread other(work, 1);
  work(0);
  other.join();
}

}  // namespace
}  // namespace windrow::test
