// Paths of the CPU kernel that only large or regular matrices take.

#include "support/expect.hpp"
#include "support/reference.hpp"

namespace windrow::test {
namespace {

template <class T>
void expect_exact(const TestMatrix<T>& sorted, Random& random, const char* kernel) {
  const Device device = test_device();
  const Matrix<T> A = sorted.on(device);
  EXPECT_NE(A.statistics().kernels.find(kernel), std::string::npos) << A.statistics().kernels;
  const auto x = random.vector<T>(sorted.cols);
  const std::vector<int> offsets = sorted.offsets();
  std::vector<T> expected(sorted.rows);
  for (int row = 0; row < sorted.rows; ++row) {
    expected[row] = ordered_sum(
        std::span(sorted.entries).subspan(offsets[row], offsets[row + 1] - offsets[row]), x);
  }
  for (const bool shifted : {false, true}) {
    Placed<T> y(device, std::vector<T>(sorted.rows, nan<T>), shifted);
    multiply(device, A, Placed<T>(device, x, shifted), y);
    EXPECT_TRUE(same_bits(y.to_host(), expected));
  }
}

/// Two runs of diagonals, with now and then one entry off its diagonal.
template <class T>
TestMatrix<T> banded(Random& random, int rows) {
  TestMatrix<T> A{rows, rows + 110, {}};
  for (int row = 0; row < rows; ++row) {
    for (int diagonal = 0; diagonal < 35; ++diagonal) {
      const int nudge = row % 97 == 0 && diagonal == 5 ? 1 : 0;
      A.entries.push_back({row, row + 3 * diagonal + nudge, random.number<T>()});
    }
  }
  return A;
}

TEST(CpuKernel, ConsecutiveColumnsAreLoadedAsVectors) {
  Random random(70);
  for_each_type([&]<class T>() { expect_exact(banded<T>(random, 1003), random, "slices"); });
}

TEST(CpuKernel, ALargeYIsStreamed) {
  Random random(71);
  const int rows_for_32_mb = 50'001;
  expect_exact(banded<std::complex<double>>(random, rows_for_32_mb * 2), random, "slices");
}

TEST(CpuKernel, AScatteredXIsPrefetched) {
  Random random(72);
  for_each_type([&]<class T>() {
    std::vector<int> lengths = random.row_lengths(3);
    lengths.insert(lengths.end(), {40, 700, 3000});
    expect_exact(random.matrix<T>(lengths, 2'000'000), random, "x prefetched");
  });
}

}  // namespace
}  // namespace windrow::test
