// Paths of the CPU kernel that only large or regular matrices take.

#include "support/expect.hpp"
#include "support/reference.hpp"

namespace windrow::test {
namespace {

template <class T>
void expect_exact(const TestMatrix<T>& sorted, Random& random, const char* kernel) {
  const Device device = test_device();
  const Matrix<T> A = sorted.on(device);
  if (device.kind() == DeviceKind::cpu) {
    EXPECT_NE(A.statistics().kernels.find(kernel), std::string::npos) << A.statistics().kernels;
  }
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

/// Diagonals that are `gap` apart. Now and then a row lacks its last.
template <class T>
TestMatrix<T> random_bands(Random& random, int rows, int diagonals, int gap) {
  TestMatrix<T> A{rows, rows + diagonals * gap, {}};
  for (int row = 0; row < rows; ++row) {
    for (int diagonal = 0; diagonal < diagonals - (row % 97 == 0 ? 1 : 0); ++diagonal) {
      A.entries.push_back({row, row + gap * diagonal, random.number<T>()});
    }
  }
  return A;
}

TEST(CpuKernel, AWideBandIsLoadedAsVectors) {
  Random random(70);
  for_each_type([&]<class T>() {
    expect_exact(random_bands<T>(random, 1003, 70, 1), random, "a column for each block");
  });
}

TEST(CpuKernel, LargeValuesAndYAreStreamed) {
  using T = std::complex<double>;
  Random random(71);
  const int rows_for_32_mb = 70'001;
  expect_exact(random_bands<T>(random, 2 * rows_for_32_mb, 31, 3), random, "diagonals");
  expect_exact(random_bands<T>(random, 2 * rows_for_32_mb, 35, 3), random, "slices");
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
