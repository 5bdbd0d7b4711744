// Small inputs with known results, bad arguments, and the diagnostics.

#include "support/counting_allocator.hpp"
#include "support/expect.hpp"
#include "support/testbed.hpp"

namespace windrow::test {
namespace {

using Complex = std::complex<double>;
using Host = std::vector<double>;

struct Vectors : testing::Test {
  Array<double> make(const Host& values) const { return {device, values}; }
  VectorView<double> part(Array<double>& whole, int first, int size) const {
    return {whole.data() + first, size, whole.memory()};
  }

  Device device = test_device();
  Array<double> x = make({1, 2});
  Array<double> y = make({10, 20});
  Array<double> z = make({100, 200});
  Array<double> poison = make({nan<double>, inf<double>});
};

TEST_F(Vectors, ListsMayBeBracesOrRanges) {
  Host dots(2);
  dot_multi(device, x, {y, z}, dots);
  EXPECT_EQ(dots, (Host{50, 500}));

  std::vector<Array<double>> basis;
  for (const double value : {1.0, 2.0, 3.0}) basis.push_back(make({value, -value}));
  linear_combination(device, {1, 10}, std::span(basis).first(2), z);
  EXPECT_EQ(z.to_host(), (Host{21, -21}));
  linear_combination_each(device, {2, 1}, {{x, y}, {basis[0], basis[2]}}, {x, y});
  EXPECT_EQ(x.to_host(), (Host{3, 3}));
  EXPECT_EQ(y.to_host(), (Host{23, 37}));

  Array<float> narrow(device, 2);
  fill_each(device, 0.5, Outputs<float>{narrow});
  EXPECT_EQ(narrow.to_host(), (std::vector<float>{0.5, 0.5}));
}

TEST_F(Vectors, AChainedLinearSumIsARunningSum) {
  linear_sum_each(device, 1, {y, z}, 1, {x, y}, {y, z});
  EXPECT_EQ(y.to_host(), (Host{11, 22}));
  EXPECT_EQ(z.to_host(), (Host{111, 222}));
}

TEST_F(Vectors, ScaleAddMultiSeesItsOwnChangeToX) {
  scale_add_multi(device, {1, 2}, x, {y, z}, {x, z});
  EXPECT_EQ(x.to_host(), (Host{11, 22}));
  EXPECT_EQ(z.to_host(), (Host{122, 244}));
}

TEST_F(Vectors, AVectorWithAZeroCoefficientDoesNotReachTheResult) {
  const Array<double> zero = make({0});
  for (const Scalar<double>& none : {Scalar<double>(0), Scalar(zero.data(), zero.memory())}) {
    linear_sum(device, 2, x, none, poison, z);
    EXPECT_EQ(z.to_host(), (Host{2, 4}));
    linear_sum(device, none, poison, 3, x, z);
    EXPECT_EQ(z.to_host(), (Host{3, 6}));
    scale(device, none, poison, z);
    EXPECT_EQ(z.to_host(), (Host{0, 0}));
  }
  scale_add_multi(device, {0.0}, poison, {y}, {z});
  EXPECT_EQ(z.to_host(), (Host{10, 20}));
  linear_combination(device, {0, 2}, {poison, x}, poison);
  EXPECT_EQ(poison.to_host(), (Host{2, 4}));
}

TEST_F(Vectors, ARealCoefficientMakesNoNaNOfAComplexInfinity) {
  Array<Complex> w(device, std::vector<Complex>{{inf<double>, 1}});
  scale(device, 2, w, w);
  EXPECT_EQ(w.to_host()[0], Complex(inf<double>, 2));
}

TEST_F(Vectors, MaskedOutEntriesDoNotReachTheSum) {
  Host result(1);
  wrms_norms(device, {make({nan<double>, 3})}, {make({1, 1})}, make({0, 1}), result);
  EXPECT_EQ(result[0], std::sqrt(4.5));
  weighted_squares(device, {x}, {poison}, make({-1, nan<double>}), result);
  EXPECT_EQ(result[0], 0);
}

TEST_F(Vectors, BadArgumentsAreNamedAndChangeNothing) {
  const Array<double> longer = make({1, 2, 3});
  const VectorView<const double> null(nullptr, 2, device.memory());
  const VectorView<const double> elsewhere(x.data(), 2, on_gpu() ? Memory::host : Memory::device);
  Host results(3);

  expect_error([&] { linear_sum(device, 1, longer, 1, y, z); }, invalid,
               {"linear_sum: x has 3 elements", "needs 2 (the length of z)"});
  expect_error(
      [&] {
        linear_combination(device, {1, 2}, {x, null}, z);
      },
      invalid, {"linear_combination: X[1] is null"});
  expect_error(
      [&] {
        linear_combination_each(device, {1, 2}, {{x}, {elsewhere}}, {z});
      },
      ErrorCode::wrong_memory, {"X[1][0] is in"});
  expect_error(
      [&] {
        linear_combination(device, {1, 2, 3}, {x, y}, z);
      },
      invalid, {"c has 3 elements, but needs 2"});
  expect_error(
      [&] {
        scale_each(device, {1, 2}, {x}, {y, z});
      },
      invalid, {"scale_each: X has 1 vectors, but needs 2"});
  expect_error(
      [&] {
        scale_add_multi(device, {1, 2}, x, {y}, {y, z});
      },
      invalid, {"Y has 1 vectors, but needs 2"});
  expect_error(
      [&] {
        linear_combination_each(device, {1, 2}, {{x}, {x, y}}, {z});
      },
      invalid, {"X[1] has 2 vectors, but needs 1"});
  expect_error(
      [&] {
        dot_multi(device, x, {y, z}, results);
      },
      invalid, {"dot_multi: results has 3 elements, but needs 2"});
  expect_error(
      [&] {
        wrms_norms(device, {x, y, z}, {x, y, z}, longer, results);
      },
      invalid, {"wrms_norms: mask has 3 elements"});
  expect_error([&] { scale(device, Scalar<double>(nullptr, Memory::host), x, z); }, invalid,
               {"scale: c is null"});
  const auto any = [&](std::int64_t /*j*/) { return VectorView<double>(z); };
  expect_error([&] { fill_each(device, 1, {-1, any}); }, invalid, {"a size of -1"});

  EXPECT_EQ(y.to_host(), (Host{10, 20}));
  EXPECT_EQ(z.to_host(), (Host{100, 200}));
  EXPECT_EQ(results, Host(3));
}

TEST_F(Vectors, OverlapsThatHaveNoMeaningAreRefused) {
  Array<double> whole = make({1, 2, 3, 4});
  const auto low = part(whole, 0, 2);
  const auto middle = part(whole, 1, 2);
  const auto high = part(whole, 2, 2);
  expect_error([&] { scale(device, 2, low, middle); }, invalid, {"z partly overlaps x"});
  expect_error([&] { copy(device, high, middle); }, invalid, {"z partly overlaps x"});
  expect_error(
      [&] {
        fill_each(device, 0, {z, low, middle});
      },
      invalid, {"Z[1] partly overlaps Z[2]"});
  expect_error(
      [&] {
        linear_combination(device, {1, 1}, {x, low}, low);
      },
      invalid, {"z is also X[1]", "first term"});
  expect_error(
      [&] {
        linear_combination_each(device, {1.0}, {{x, low}}, {low, z});
      },
      invalid, {"Z[0] is also X[0][1]"});
  expect_error([&] { dot(device, x, low, part(whole, 1, 1)); }, invalid, {"result overlaps y"});
  if (on_gpu()) {
    expect_error([&] { scale(device, device_scalar(whole.data()), x, low); }, invalid,
                 {"c overlaps z"});
  }
  EXPECT_EQ(whole.to_host(), (Host{1, 2, 3, 4}));

  // Inputs may overlap, and neighbours do not.
  linear_sum(device, 1, low, 1, middle, z);
  EXPECT_EQ(z.to_host(), (Host{3, 5}));
  copy(device, low, high);
  EXPECT_EQ(whole.to_host(), (Host{1, 2, 1, 2}));
}

TEST_F(Vectors, TheCheckOfNumericsLooksAtWhatReachesAResult) {
  const Device checking = test_device({.check_numerics = true});
  constexpr auto not_finite = ErrorCode::not_finite;
  Host result(1);
  expect_error(
      [&] {
        linear_combination(checking, {1, 1}, {x, poison}, z);
      },
      not_finite, {"linear_combination: X[1][0] is NaN"});
  expect_error(
      [&] {
        scale_add_multi(checking, {0, 1}, poison, {x, y}, {x, y});
      },
      not_finite, {"x[0] is NaN"});
  expect_error(
      [&] {
        scale_each(checking, {1, inf<double>}, {x, y}, {x, y});
      },
      not_finite, {"c[1] is Inf"});
  expect_error(
      [&] {
        weighted_squares(checking, {x}, {poison}, make({0, 1}), result);
      },
      not_finite, {"W[0][1] is Inf"});
  EXPECT_EQ(z.to_host(), (Host{100, 200}));
  expect_error([&] { scale(checking, 1e308, x, z); }, not_finite, {"the result z[1] is Inf"});
  const Array<double> huge = make({1e200, 0});
  expect_error([&] { dot(checking, huge, huge); }, not_finite, {"dot: result[0] is Inf"});

  weighted_squares(checking, {poison}, {x}, make({0, 0}), result);
  linear_sum(checking, 0, poison, 1, x, z);
  scale_add_multi(checking, {0.0}, poison, {x}, {z});
  scale_each(checking, {2, 2}, {x, poison}, {poison, z});
  EXPECT_EQ(z.to_host(), (Host{4, 8}));
}

TEST_F(Vectors, CountersCountEachVectorOnce) {
  const Device counting = test_device({.counters = true});
  Host dots(2);
  dot_multi(counting, x, {y, z}, dots);
  linear_combination(counting, {1, 2}, {x, y}, z);
  const Counters counted = counting.counters();
  EXPECT_EQ(counted.calls, 2);
  EXPECT_EQ(counted.flops, 8 + 8);
  EXPECT_EQ(counted.bytes_moved, 48 + 48);
  EXPECT_EQ(counted.bytes_to_host, on_gpu() ? 16 : 0);
}

TEST_F(Vectors, SixteenVectorsNeedNoTableAndAWarmCallAllocatesNothing) {
  const auto allocator = std::make_shared<CountingAllocator>();
  const Device own = test_device({.allocator = allocator, .counters = true});
  const auto each = [&](std::int64_t /*j*/) { return VectorView<double>(x); };
  linear_combination(own, Host(16, 1), {16, each}, z);
  EXPECT_EQ(allocator->allocations, 0);
  EXPECT_EQ(own.counters().bytes_to_device, 0);

  Host dots(100);
  dot_multi(own, y, {100, each}, dots);
  const int when_warm = allocator->allocations;
  dot_multi(own, x, {100, each}, dots);
  EXPECT_EQ(allocator->allocations, when_warm);
  EXPECT_EQ(dots, Host(100, 5));
  own.release_scratch();
  EXPECT_EQ(allocator->bytes_in_use(), 0);
}

}  // namespace
}  // namespace windrow::test
