// What a packed product refuses, allocates and reports.

#include "packed/test_packed.hpp"
#include "support/counting_allocator.hpp"
#include "support/expect.hpp"

namespace windrow::test {
namespace {

using Vector = std::vector<double>;

class PackedArguments : public testing::Test {
 protected:
  const Device device = test_device();
  const Memory elsewhere = device.memory() == Memory::host ? Memory::device : Memory::host;
  const Vector given = Vector(20, 3);
  Array<double> all{device, given};

  VectorView<double> part(int first, int size) { return {all.data() + first, size, all.memory()}; }
  void TearDown() override { EXPECT_EQ(all.to_host(), given); }
};

TEST_F(PackedArguments, OfOneProblemAreNamedWhenBad) {
  const auto refused = [&](std::int64_t n, In<double> values, Out<double> x, Out<double> y,
                           ErrorCode code, const char* phrase) {
    const PackedView<double> A{n, Triangle::lower, values};
    expect_error([&] { multiply(device, A, x, y); }, code, {"multiply", phrase});
    expect_error([&] { multiply(device, 1, A, spaced(x, 1), 0, spaced(y, -1)); }, code,
                 {"multiply", phrase});
  };
  const auto A = part(0, 3);
  const auto x = part(4, 2);
  const auto y = part(6, 2);
  expect_error(
      [&] {
        multiply(device, PackedView{2, Triangle{121}, A}, x, y);
      },
      invalid, {"the triangle is 121"});
  expect_error(
      [&] {
        multiply(device, PackedView{2, Triangle::upper, A, StorageOrder{101}}, x, y);
      },
      invalid, {"the order is 101"});
  refused(-1, A, x, y, invalid, "n is -1");
  refused(std::int64_t{1} << 40, A, x, y, invalid, "must be from 0 to 2147483647");
  refused(2, part(0, 4), x, y, invalid, "A.values has 4 elements, but needs 3");
  refused(2, {nullptr, 3, all.memory()}, x, y, invalid, "A.values is null");
  refused(2, A, part(4, 1), y, invalid, "x has 1 elements, but needs");
  refused(2, A, x, part(6, 1), invalid, "y has 1 elements, but needs");
  refused(2, A, {nullptr, 2, all.memory()}, y, invalid, "x is null");
  refused(2, A, x, {nullptr, 2, all.memory()}, invalid, "y is null");
  refused(2, A, x, part(5, 2), invalid, "y overlaps x");
  refused(2, A, x, part(2, 2), invalid, "y overlaps A.values");
  refused(2, {all.data(), 3, elsewhere}, x, y, ErrorCode::wrong_memory, "A.values is in");
  refused(2, A, x, {y.data(), 2, elsewhere}, ErrorCode::wrong_memory, "y is in");
}

TEST_F(PackedArguments, OfABatchAreNamedWhenBad) {
  using View = BatchView<double>;
  const auto refused = [&](std::int64_t count, View A, View x, View y, const char* phrase,
                           ErrorCode code = invalid) {
    expect_error(
        [&] {
          multiply(device, 1, PackedBatch{count, 2, Triangle::upper, A}, x, 0, y);
        },
        code, {"multiply", phrase});
  };
  const View A = strided_batch(part(0, 6), 3);
  const View x = strided_batch(part(6, 4), 2);
  const View y = strided_batch(part(10, 10), 2);
  constexpr std::int64_t huge = std::int64_t{1} << 55;
  refused(-2, A, x, y, "count is -2");
  refused(3, A, x, y, "A.values has 6 elements, but needs at least 9");
  refused(huge, A, x, strided_batch(all, huge), "y has 20 elements, but needs at least");
  refused(2, strided_batch(all, 0, 2), x, y, "A.values has an increment of 2");
  refused(2, A, strided_batch(all, 2, 0), y, "x has an increment of 0");
  refused(0, A, x, strided_batch(all, 2, 0), "y has an increment of 0");
  refused(2, A, x, strided_batch(all, 2, INT64_MIN), "y has an increment of -9");
  refused(2, A, strided_batch(all, -2), y, "x has a stride of -2");
  refused(2, A, {.array = all, .offset = -1}, y, "x has an offset of -1");
  refused(2, A, x, strided_batch(part(10, 10), 0), "y overlaps itself");
  refused(2, A, x, strided_batch(part(10, 10), 2, -2), "y overlaps itself");
  refused(2, A, x, strided_batch(part(9, 10), 2), "y overlaps x");
  refused(2, A, strided_batch(part(10, 10), 4, 2), strided_batch(part(12, 8), 1, 2),
          "y overlaps x");

  Array<double*> pointers(device, std::vector{all.data() + 10, all.data() + 12});
  refused(3, strided_batch(part(0, 3), 0), x, pointer_batch(pointers),
          "y has 2 pointers, but there are 3 problems");
  refused(2, A, x, pointer_batch(Array<double*>()), "y is empty");
  refused(2, A, x, {.array = all, .pointers = pointers}, "y has pointers, and an array");
  refused(2, A, x, pointer_batch(VectorView<double*>(pointers.data(), 2, elsewhere)), "y is in",
          ErrorCode::wrong_memory);
  if (device.kind() == DeviceKind::cpu) {
    refused(2, A, x, pointer_batch(pointers, -4), "y overlaps x");
    pointers.data()[1] = nullptr;
    refused(2, A, pointer_batch(pointers), y, "x has a null pointer for problem 1");
  } else {
    expect_error(
        [&] {
          multiply(device, device_scalar(all.data() + 13), PackedBatch{2, 2, Triangle::upper, A}, x,
                   0, y);
        },
        invalid, {"y overlaps alpha"});
  }
}

TEST_P(PackedConformance, AWarmCallAllocatesNothingAndAColdOneMayRunOutOfMemory) {
  const auto allocator = std::make_shared<CountingAllocator>();
  // Rows need no scratch memory.
  const Device counted = test_device(
      {.allocator = allocator, .tuning = GetParam().tuning + std::string(",row_wise=1")});
  constexpr int n = 200;
  const auto A = filled(n, 1.0);
  const Array<double> values(counted, A.values);
  const Array<double> x(counted, Vector(2 * n, 1));
  Array<double> y(counted, Vector(n, 7));
  const auto call = [&] { multiply(counted, 1, A.view(values), spaced(x, 2), 1, spaced(y, 1)); };

  allocator->failing_allocation = allocator->allocations;
  expect_error(call, ErrorCode::out_of_memory, {"bytes"});
  EXPECT_EQ(y.to_host(), Vector(n, 7));
  call();
  const int cold = allocator->allocations;
  call();
  EXPECT_EQ(allocator->allocations, cold);
  EXPECT_EQ(y.to_host(), Vector(n, 7 + 2 * n));
}

TEST_P(PackedConformance, TheCheckOfNumericsNamesTheOperandTheIndexAndTheProblem) {
  const Device strict = test_device({.tuning = GetParam().tuning, .check_numerics = true});
  for_each_type([&]<class T>() {
    using Numbers = std::vector<T>;
    T bad = nan<T>;
    if constexpr (is_complex<T>) bad = T(1, nan<Real<T>>);
    const auto run = [&](T alpha, const Numbers& values, const Numbers& x, T beta,
                         const Numbers& y) {
      const Array<T> matrices(strict, values);
      const Array<const T*> pointers(strict, std::vector{matrices.data(), matrices.data() + 3});
      Array<T> out(strict, y);
      multiply(strict, alpha, batch(2, 2, pointer_batch(pointers)),
               strided_batch(Array<T>(strict, x), 0, -2), beta, strided_batch(out, 2));
      return out.to_host();
    };
    const auto refused = [&](T alpha, const Numbers& values, const Numbers& x, T beta,
                             const Numbers& y, const char* phrase) {
      expect_error([&] { run(alpha, values, x, beta, y); }, ErrorCode::not_finite, {phrase});
    };
    const Numbers ones(6, 1);
    const T huge = std::numeric_limits<Real<T>>::max();
    refused(1, {1, 1, 1, 1, bad, 1}, ones, 0, ones, "multiply: A.values[1] of problem 1 is NaN");
    refused(1, {1, 1, inf<T>, 1, 1, 1}, ones, 0, ones, "A.values[2] of problem 0 is Inf");
    refused(1, ones, {bad, 1, 1}, 0, ones, "x[1] of problem 0 is NaN");
    refused(1, ones, ones, 1, {1, 1, inf<T>, 1}, "y[0] of problem 1 is Inf");
    refused(bad, ones, ones, 1, ones, "alpha is NaN");
    refused(huge, ones, ones, 0, ones, "the result y[0] of problem 0 is Inf");
    const Array<T> single(strict, Numbers{1, bad, 1});
    Array<T> y(strict, 2);
    expect_error([&] { multiply(strict, filled<T>(2, 0).view(single), Array<T>(strict, 2), y); },
                 ErrorCode::not_finite, {"A.values[1] is NaN"});

    // What is not used is not checked.
    const T diagonal = is_complex<T> ? bad : T(1);
    EXPECT_EQ(run(1, {diagonal, 1, diagonal, 1, 1, 1}, {1, bad, 1}, 0, Numbers(4, bad)),
              Numbers(4, 2));
    EXPECT_EQ(run(0, Numbers(6, bad), Numbers(3, bad), 2, Numbers(4, 1)), Numbers(4, 2));
  });
}

TEST(PackedNumerics, OnlyTheDiagonalMayHaveAnImaginaryNan) {
  using T = std::complex<float>;
  const Device strict = test_device({.check_numerics = true});
  const Array<T> x(strict, 4);
  Array<T> y(strict, 4);
  for (const auto& [triangle, diagonal] : {std::pair{Triangle::upper, std::vector{0, 2, 5, 9}},
                                           std::pair{Triangle::lower, std::vector{0, 4, 7, 9}}}) {
    std::vector<int> accepted;
    for (int place = 0; place < 10; ++place) {
      std::vector<T> values(10);
      values[place].imag(nan<float>);
      try {
        multiply(strict, PackedView{4, triangle, Array<T>(strict, values)}, x, y);
        accepted.push_back(place);
      } catch (const Error& error) {
        EXPECT_EQ(error.code(), ErrorCode::not_finite);
      }
    }
    EXPECT_EQ(accepted, diagonal);
  }
}

TEST(PackedCounters, CountEachStoredValueOnceAndUseItTwice) {
  const Device counting = test_device({.counters = true});
  const Array<double> values(counting, 55);
  const Array<double> x(counting, 30);
  Array<double> y(counting, 30);
  counting.reset_counters();
  multiply(counting, 1, PackedBatch{3, 10, Triangle::upper, strided_batch(values, 0)},
           strided_batch(x, 10), 1, strided_batch(y, 10));
  EXPECT_EQ(counting.counters().flops, 3 * 2 * 100);
  EXPECT_EQ(counting.counters().bytes_moved, 8 * (55 + 3 * 30));
}

}  // namespace
}  // namespace windrow::test
