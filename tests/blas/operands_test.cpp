#include <gtest/gtest.h>
#include <sys/mman.h>

#include <cmath>
#include <limits>

#include "blas/routines.hpp"
#include "windrow/windrow.hpp"

namespace windrow::test {
namespace {

constexpr int one = 1;

// The plain loop behind the kernel would pass every other test.
TEST(BlasOperands, ReachWindrowsKernel) {
  for (const int increment : {1, -1}) {
    ExactProblem p(600);
    for (Z& value : p.values) value = std::sqrt(value + 0.1);
    std::vector<Z> direct = p.y;
    multiply(Device::cpu(1), p.alpha, PackedView{p.n, Triangle::lower, p.values},
             spaced(p.x, increment), p.beta, spaced(direct, 1));
    zhpmv_("l", &p.n, &p.alpha, p.values.data(), p.x.data(), &increment, &p.beta, p.y.data(), &one);
    EXPECT_EQ(p.y, direct);
  }
}

// LAPACK's reductions and inverses keep x or y in the column after the triangle.
TEST(BlasOperands, MayFollowEachOtherInOneArray) {
  const ExactProblem p(37);
  std::vector<Z> all = p.values;
  all.insert(all.end(), p.y.begin(), p.y.end());
  all.insert(all.end(), p.x.begin(), p.x.end());
  Z* y = all.data() + p.values.size();
  zhpmv_("U", &p.n, &p.alpha, all.data(), y + p.n, &one, &p.beta, y, &one);
  EXPECT_EQ(std::vector(y, y + p.n), p.expected);
}

// x and y share no element, but only because they are short. The plain loop takes this.
TEST(BlasOperands, MayBeInterleavedInAnyWay) {
  for (const int layout : {row_major, column_major}) {
    for (const int uplo : {upper, lower}) {
      const ExactProblem p(5, layout, uplo);
      std::vector<Z> both(43);
      for (int i = 0; i < p.n; ++i) {
        both[7 * i] = p.x[i];
        both[42 - 10 * i] = p.y[i];
      }
      std::vector<Z> expected = both;
      for (int i = 0; i < p.n; ++i) expected[42 - 10 * i] = p.expected[i];
      cblas_zhpmv(layout, uplo, p.n, &p.alpha, p.values.data(), &both[0], 7, &p.beta, &both[2],
                  -10);
      EXPECT_EQ(both, expected);
    }
  }
}

TEST(BlasOperands, AreNotReadByThePlainLoopEither) {
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  ExactProblem p(5);
  for (int j = 0; j < p.n; ++j) p.values[j * (j + 3) / 2].imag(nan);
  std::vector<Z> both(43, Z(nan, nan));
  for (int i = 0; i < p.n; ++i) both[7 * i] = p.x[i];
  const Z zero = 0;
  cblas_zhpmv(p.layout, p.uplo, p.n, &p.alpha, p.values.data(), &both[0], 7, &zero, &both[2], -10);
  for (int i = 0; i < p.n; ++i) EXPECT_EQ(both[42 - 10 * i], p.expected[i] - p.beta * p.y[i]);
}

TEST(BlasOperands, MaySpanMoreThan32BitsCanCount) {
  constexpr int increment = std::numeric_limits<int>::min();
  constexpr std::int64_t step = -std::int64_t{increment};
  constexpr std::size_t bytes = (2 * step + 2) * sizeof(Z);
  // Only the pages that are touched take memory.
  void* block = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (block == MAP_FAILED) GTEST_SKIP() << "this system does not lend 64 GiB of addresses";
  const ExactProblem p(3);
  Z* const x = static_cast<Z*>(block);
  Z* const y = x + 1;
  for (int i = 0; i < p.n; ++i) {
    x[(2 - i) * step] = p.x[i];
    y[(2 - i) * step] = p.y[i];
  }
  zhpmv_("U", &p.n, &p.alpha, p.values.data(), x, &increment, &p.beta, y, &increment);
  EXPECT_EQ((std::vector{y[2 * step], y[step], y[0]}), p.expected);
  munmap(block, bytes);
}

TEST(BlasOperands, AreNotReadWhereTheReferenceDoesNotReadThem) {
  cblas_zhpmv(column_major, upper, 0, nullptr, nullptr, nullptr, 1, nullptr, nullptr, 1);

  const Z zero = 0;
  const Z unit = 1;
  const Z three = 3;
  for (const int increment : {1, -1}) {
    cblas_zhpmv(row_major, lower, 2, &zero, nullptr, nullptr, 1, &unit, nullptr, increment);
    std::vector<Z> y{1, 2};
    cblas_zhpmv(row_major, lower, 2, &zero, nullptr, nullptr, 1, &three, y.data(), increment);
    EXPECT_EQ(y, (std::vector<Z>{3, 6}));

    constexpr double nan = std::numeric_limits<double>::quiet_NaN();
    const Z diagonal{2, nan};
    Z result{nan, nan};
    cblas_zhpmv(row_major, lower, 1, &unit, &diagonal, &three, 1, &zero, &result, increment);
    EXPECT_EQ(result, Z(6));
  }
}

}  // namespace
}  // namespace windrow::test
