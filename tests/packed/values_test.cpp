// What the values of one packed product must be.

#include "packed/test_packed.hpp"
#include "support/expect.hpp"
#include "support/reference.hpp"

namespace windrow::test {

void PrintTo(const Packing& packing, std::ostream* out) { *out << packing.name; }

namespace {

template <class T>
using VectorOf = std::vector<T>;

auto packings() {
  constexpr StorageOrder by_rows = StorageOrder::by_rows;
  return testing::Values(
      Packing{"upper", "", Triangle::upper}, Packing{"lower", "", Triangle::lower},
      Packing{"upper_by_rows_band_64", "staged=8,row_wise=1,band=64,block=64,scratch=1",
              Triangle::upper, by_rows},
      Packing{"lower_by_rows_band_32", "staged=8,row_wise=1,band=32,scratch=4096", Triangle::lower,
              by_rows},
      Packing{"lower_by_rows_row_wise", "staged=1,row_wise=16777216", Triangle::lower, by_rows},
      Packing{"upper_band_128", "staged=1,row_wise=1,band=128", Triangle::upper},
      Packing{"lower_band_128", "staged=1,row_wise=1,band=128", Triangle::lower});
}

INSTANTIATE_TEST_SUITE_P(, PackedConformance, packings(), testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(, GpuPackedConformance, packings(), testing::PrintToStringParamName());
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(GpuPackedConformance);

TEST(PackedView, StoresTrianglesAsBlasDoes) {
  using T = std::complex<double>;
  const Device device = test_device();
  const Array<T> values(device, VectorOf<T>{1, {2, 1}, 3, {4, 2}, {5, 3}, 6});
  const auto first_column = [&](Triangle triangle, StorageOrder order) {
    return product(device, PackedView{3, triangle, values, order}, VectorOf<T>{1, 0, 0}, 3);
  };
  using enum StorageOrder;
  EXPECT_EQ(first_column(Triangle::upper, by_columns), (VectorOf<T>{1, {2, -1}, {4, -2}}));
  EXPECT_EQ(first_column(Triangle::lower, by_columns), (VectorOf<T>{1, {2, 1}, 3}));
  EXPECT_EQ(first_column(Triangle::upper, by_rows), (VectorOf<T>{1, {2, -1}, 3}));
  EXPECT_EQ(first_column(Triangle::lower, by_rows), (VectorOf<T>{1, {2, 1}, {4, 2}}));
}

TEST_P(PackedConformance, ProductsAreAccurateAtTheEdgesOfEveryKernel) {
  for_each_type([&]<class T>() {
    for (const int n :
         {1, 2, 3, 4, 7, 8, 9, 17, 32, 33, 63, 64, 65, 66, 67, 94, 95, 128, 129, 261}) {
      SCOPED_TRACE(n);
      const auto A = random_packed<T>(n);
      const auto x = random.vector<T>(n);
      const auto y = random.vector<T>(n);
      const T alpha = random.number<T>();
      const T beta = random.number<T>();
      ASSERT_TRUE(accurate(apply(alpha, A, x, beta, y), alpha, A.unpacked(), x, beta, y));
    }
  });
}

TEST_P(PackedConformance, BetaZeroNeverReadsY) {
  for_each_type([&]<class T>() {
    for (const int n : {1, 100, 140}) {
      EXPECT_EQ(apply<T>(1, filled<T>(n, 1), VectorOf<T>(n, 1), 0, VectorOf<T>(n, nan<T>)),
                VectorOf<T>(n, T(n)));
    }
  });
}

TEST_P(PackedConformance, AlphaZeroNeverReadsAOrX) {
  for_each_type([&]<class T>() {
    for (const int n : {1, 100, 140}) {
      const auto A = filled<T>(n, nan<T>);
      Placed<T> y(device, VectorOf<T>(n, 2));
      multiply(device, 0, A.view({}), In<T>{}, 3, y);
      multiply(device, 0, A.view({}), SpacedView<const T>{}, 2, spaced(y, -1));
      EXPECT_EQ(y.to_host(), VectorOf<T>(n, 12));

      const Placed<T> zero(device, {0});
      multiply(device, {zero.data(), zero.memory()}, A.view(Placed<T>(device, A.values)),
               Placed<T>(device, VectorOf<T>(n, nan<T>)), 2, y);
      EXPECT_EQ(y.to_host(), VectorOf<T>(n, 24));
    }
  });
}

TEST_P(PackedConformance, TheBlasCornersReturnAtOnce) {
  const Device counting = test_device({.tuning = GetParam().tuning, .counters = true});
  const VectorOf<double> minus_zeros(3, -0.0);
  Placed<double> y(counting, minus_zeros);
  const BatchView<double> null;
  counting.reset_counters();
  multiply(counting, 1, filled(0, 0.0).view({}), In<double>{}, 0, Out<double>{});
  multiply(counting, 1, batch(0, 3, null), null, 0, null);
  multiply(counting, 1, batch(3, 0, null), null, 0, null);
  multiply(counting, 0, batch(3, 3, null), null, 1, null);
  multiply(counting, 0, filled(3, 0.0).view({}), In<double>{}, 1, y);
  EXPECT_EQ(counting.counters().calls, 0);
  EXPECT_TRUE(same_bits(y.to_host(), minus_zeros));

  Placed<double> z(counting, {1, 2, 3});
  multiply_add(counting, filled(3, 0.0).view(Placed<double>(counting, VectorOf<double>(6))), z, y,
               y);
  EXPECT_EQ(counting.counters().calls, 1);
}

TEST_P(PackedConformance, AHermitianDiagonalIsReal) {
  for_each_type([&]<class T>() {
    if constexpr (is_complex<T>) {
      const T diagonal(2, nan<Real<T>>);
      EXPECT_EQ(apply<T>(1, filled(1, diagonal), {1}, 0, {0}), VectorOf<T>{2});
      for (const int n : {9, 140}) {
        auto A = filled<T>(n, 0);
        const bool ends_lines =
            (A.triangle == Triangle::upper) == (A.order == StorageOrder::by_columns);
        for (int line = 1; line <= n; ++line) A.values[line * (line + 1) / 2 - 1] = diagonal;
        if (!ends_lines) std::reverse(A.values.begin(), A.values.end());
        EXPECT_EQ(apply<T>(1, A, VectorOf<T>(n, 1), 0, VectorOf<T>(n)), VectorOf<T>(n, 2));
      }
    }
  });
}

// A lane that is masked out would turn the Inf into a NaN, if it took part with a zero.
TEST_P(PackedConformance, OnlyStoredValuesMeetAnInfinity) {
  for_each_type([&]<class T>() {
    EXPECT_TRUE(std::isnan(std::real(apply<T>(1, filled<T>(1, 0), {inf<T>}, 0, {0})[0])));
    for (const int n : {7, 131}) {
      for (const int place : {0, n / 2, n - 1}) {
        VectorOf<T> x(n, 1);
        x[place] = inf<T>;
        for (const T& sum : apply<T>(1, filled<T>(n, 1), x, 0, VectorOf<T>(n)))
          ASSERT_EQ(std::real(sum), inf<Real<T>>) << "n = " << n << ", x[" << place << "]";
      }
    }
  });
}

TEST_P(PackedConformance, BitsDoNotDependOnAlignmentOrWhereTheScalarsAre) {
  for_each_type([&]<class T>() {
    for (const int n : {2, 30, 150}) {
      const auto A = random_packed<T>(n);
      const auto x = random.vector<T>(n);
      const auto y = random.vector<T>(n);
      const auto both = random.vector<T>(2);
      const VectorOf<T> expected = apply(both[0], A, x, both[1], y);
      EXPECT_TRUE(same_bits(apply(both[0], A, x, both[1], y, true), expected)) << n;

      const Placed<T> placed(device, both, true);
      Placed<T> result(device, y);
      multiply(device, {placed.data(), placed.memory()}, A.view(Placed<T>(device, A.values)),
               Placed<T>(device, x), {placed.data() + 1, placed.memory()}, result);
      EXPECT_TRUE(same_bits(result.to_host(), expected)) << n;
    }
  });
}

TEST_P(PackedConformance, MultiplyAddAllowsZToBeY) {
  for (const int n : {20, 140}) {
    const auto A = random_packed<double>(n);
    const auto host_x = random.vector<double>(n);
    const auto host_y = random.vector<double>(n);
    const Placed<double> values(device, A.values);
    const Placed<double> x(device, host_x);
    Placed<double> y(device, host_y);
    Placed<double> z(device, VectorOf<double>(n, nan<double>));
    multiply_add(device, A.view(values), x, y, z);
    EXPECT_TRUE(accurate(z.to_host(), 1.0, A.unpacked(), host_x, 1.0, host_y));
    EXPECT_EQ(y.to_host(), host_y);
    multiply_add(device, A.view(values), x, y, y);
    EXPECT_TRUE(same_bits(y.to_host(), z.to_host()));
  }
}

TEST_P(PackedConformance, ANegativeIncrementTakesElementsInReverse) {
  const Placed<double> values(device, {1, 0, 10});
  const Placed<double> x(device, {1, nan<double>, 2});
  Placed<double> y(device, {0, 7, 7, 0, 7});
  const PackedView<double> A = filled(2, 0.0).view(values);
  multiply(device, 1, A, spaced(x, -2), 0, spaced(y, 3));
  EXPECT_EQ(y.to_host(), (VectorOf<double>{2, 7, 7, 10, 7}));
  multiply(device, 1, A, spaced(x, 2), 0, spaced(y, -3));
  EXPECT_EQ(y.to_host(), (VectorOf<double>{20, 7, 7, 1, 7}));

  // Either vector may be a plain one.
  Placed<double> plain(device, {0, 0});
  multiply(device, A, spaced(x, -2), plain);
  multiply(device, 2, A, plain, 0, spaced(y, 1));
  EXPECT_EQ(y.to_host(), (VectorOf<double>{4, 200, 7, 1, 7}));
}

TEST(CpuPackedView, BitsDoNotDependOnTheThreadCount) {
  for_each_type([&]<class T>() {
    Random random(2);
    for (const int n : {70, 300, 1500}) {
      const auto values = random.vector<T>(n * (n + 1) / 2);
      const auto x = random.vector<T>(n);
      for (const Triangle triangle : {Triangle::upper, Triangle::lower}) {
        const auto with_threads = [&](int threads) {
          const Device cpu = Device::cpu(threads, {.tuning = "grain=1"});
          return product(cpu, PackedView{n, triangle, values}, x, n);
        };
        const VectorOf<T> alone = with_threads(1);
        EXPECT_TRUE(same_bits(with_threads(2), alone)) << n;
        EXPECT_TRUE(same_bits(with_threads(5), alone)) << n;
      }
    }
  });
}

}  // namespace
}  // namespace windrow::test
