// A Matrix that is built from a BsrView.

#include "block/expectations.hpp"
#include "support/expect.hpp"
#include "support/reference.hpp"

namespace windrow::test {
namespace {

template <class T>
Matrix<T> matrix_of(const Device& device, const TestBlocks<T>& A, Placement how = {}) {
  return {device, PlacedBlocks<T>(device, A, how).view()};
}

/// Has narrow slices, wide ones, empty rows and long rows, for blocks this wide.
std::vector<int> mixed_lengths(Random& random, BlockShape shape) {
  const int width = static_cast<int>(shape.cols);
  std::vector<int> lengths(150 / shape.rows + 3);
  for (int& length : lengths) length = random.between(0, random.one_in(6) ? 70 / width + 1 : 2);
  lengths[1] = 600 / width;
  lengths.back() = 140 / width;
  return lengths;
}

/// Calls `check(A, random)` for sorted and disordered blocks in both orders, a value type for each.
template <class Check>
void for_each_input(BlockShape shape, int seed, const Check& check) {
  Random random(seed);
  int variant = random.between(0, 3);
  for_each_type([&]<class T>() {
    variant = (variant + 1) % 4;
    shape.order = both_orders[variant / 2];
    const BlockPattern pattern{mixed_lengths(random, shape), !random.one_in(4), variant % 2 == 1};
    SCOPED_TRACE(name_of(shape) + (pattern.disordered ? ", disordered" : ", sorted"));
    check(random_blocks<T>(random, shape, pattern), random);
  });
}

// A CPU takes two slices together where they are equally wide and have no padding.
TEST(BsrMatrix, HasTheDocumentedBitsWhereMostBlockRowsAreEquallyLong) {
  const Device device = test_device({.tuning = "window=1"});
  Random random(109);
  for (const BlockShape shape : {BlockShape{2, 1}, {3, 3}, {4, 7}, {9, 40}}) {
    SCOPED_TRACE(name_of(shape));
    std::vector<int> lengths(100 / shape.rows, static_cast<int>(70 / shape.cols + 1));
    lengths[3] = 1;
    for_each_type([&]<class T>() {
      const auto A = random_blocks<T>(random, shape, {lengths, random.one_in(2)});
      expect_matrix_holds(matrix_of(device, A), A, random);
    });
  }
}

TEST(BsrMatrix, HasTheDocumentedBitsInEveryLayout) {
  int seed = 110;
  for (const char* tuning : {"window=1,narrow=128", "window=64,long_row=32",
                             "window=256,narrow=32,long_row=512", "window=1,long_row=64"}) {
    SCOPED_TRACE(tuning);
    const Device device = test_device({.tuning = tuning});
    for (const BlockShape shape : {BlockShape{1, 3}, {3, 1}, {5, 7}, {2, 40}}) {
      for_each_input(shape, ++seed, [&](const auto& A, Random& random) {
        expect_matrix_holds(matrix_of(device, A, random_placement(random, seed % 2)), A, random);
      });
    }
  }
}

TEST(BsrMatrix, HasOneHugeBlockRowOrColumn) {
  const Device device = test_device();
  Random random(130);
  const auto row = random_blocks<double>(random, {2, 3}, {{1, 0, 12'000, 2}, true});
  expect_matrix_holds(matrix_of(device, row), row, random);
  const auto column =
      random_blocks<float>(random, {7, 2, StorageOrder::by_columns}, {std::vector(900, 1), true});
  expect_matrix_holds(matrix_of(device, column), column, random);
}

TEST(BsrMatrix, AZeroInABlockIsAnEntry) {
  const Device device = test_device();
  const auto given = blocks_of<double>({3, 3, {{0, 0, 1}, {2, 2, 1}}}, {2, 2});
  const Matrix<double> A = matrix_of(device, given);
  EXPECT_EQ(A.entries(), 5);
  const std::vector<double> x{1, inf<double>, 5};
  for (const auto& y : {product(device, A, x, 3), product(device, transposed(A), x, 3),
                        product(device, PlacedBlocks(device, given).view(), x, 3)}) {
    EXPECT_TRUE(std::isnan(y[0]) && std::isnan(y[1]));
    EXPECT_EQ(y[2], 5);
  }
}

TEST(BsrMatrix, IsBuiltFromTheHostAndTakesUpdatesInTheOrderFirstGiven) {
  const Device device = test_device();
  for_each_input({3, 4}, 131, [&]<class T>(TestBlocks<T> given, Random& random) {
    Matrix<T> A(device, BsrView<T>{given.rows, given.cols, given.shape, given.offsets,
                                   given.columns, given.values});
    given.redraw(random);
    update_values(device, A, given.values);
    expect_matrix_holds(A, given, random);
    // By now the transposed layout is built, and must be refreshed.
    given.redraw(random);
    update_values(device, A, Placed<T>(device, given.values, true));
    expect_error([&] { update_values(device, A, std::vector<T>(given.columns.size())); },
                 ErrorCode::invalid_argument,
                 {("but needs " + std::to_string(given.values.size())).c_str()});
    expect_matrix_holds(A, given, random);

    zero_values(device, A);
    given.fill([] { return T(0); });
    expect_matrix_holds(A, given, random);
  });
}

TEST(BsrMatrix, TheCheckOfNumericsPassesOverWhatIsBeyondTheMatrix) {
  const Device strict = test_device({.check_numerics = true});
  auto given = blocks_of<double>({3, 4, {{0, 0, 1}, {1, 3, 2}, {2, 3, 4}}}, {2, 3});
  Matrix<double> A = matrix_of(strict, given);
  given.values[given.position(2, 2, 3)] = 5;
  update_values(strict, A, given.values);

  given.values[given.position(2, 2, 3)] = inf<double>;
  expect_error([&] { matrix_of(strict, given); }, ErrorCode::not_finite,
               {"Matrix: A(2, 3) is Inf"});
  expect_error([&] { update_values(strict, A, given.values); }, ErrorCode::not_finite,
               {"update_values: A(2, 3) is Inf"});
  EXPECT_EQ(product(strict, A, std::vector<double>(4, 1), 3), (std::vector<double>{1, 2, 5}));
}

TEST(BsrMatrix, ConvertsBackToSortedCsr) {
  const Device device = test_device();
  for (const BlockShape shape : {BlockShape{1, 1}, {4, 3}, {2, 9}}) {
    for_each_input(shape, 132, [&](const auto& given, Random& /*random*/) {
      const auto expected = given.entries().merged();
      const auto csr = to_csr(device, matrix_of(device, given));
      EXPECT_EQ(csr.rows, given.rows);
      EXPECT_EQ(csr.cols, given.cols);
      EXPECT_EQ(csr.offsets.to_host(), expected.offsets());
      EXPECT_EQ(csr.columns.to_host(), expected.columns());
      EXPECT_TRUE(same_bits(csr.values.to_host(), expected.values()));
    });
  }
}

TEST(BsrMatrix, CopiesAreIndependentAndTakeUpdatesInBlocks) {
  const Device device = test_device();
  const Device cpu = Device::cpu(2);
  for_each_input({3, 2}, 133, [&]<class T>(const TestBlocks<T>& given, Random& random) {
    const Matrix<T> original = matrix_of(device, given);
    Matrix<T> copy = original;
    Matrix<T> on_cpu(cpu, original);
    Matrix<T> back(device, on_cpu);
    for (Matrix<T>* A : {&copy, &on_cpu, &back}) {
      expect_matrix_holds(*A, given, random);
      TestBlocks<T> changed = given;
      changed.redraw(random);
      update_values(A->device(), *A, changed.values);
      expect_matrix_holds(*A, changed, random);
    }
    expect_matrix_holds(original, given, random);
    EXPECT_EQ(back.statistics().bytes_per_entry, original.statistics().bytes_per_entry);
  });
}

TEST(BsrMatrix, KeepsOneIndexForEachBlock) {
  const Device device = test_device();
  Random random(134);
  const auto given = random_blocks<double>(random, {4, 4}, {std::vector(64, 8)});
  const MatrixStatistics blocked = matrix_of(device, given).statistics();
  EXPECT_EQ(blocked.entries, 64 * 8 * 16);
  EXPECT_EQ(blocked.longest_row, 32);
  EXPECT_EQ(blocked.fill, 1);
  // A value, at most a sixteenth of an offset, and a little for each slice.
  EXPECT_GT(blocked.bytes_per_entry, 8);
  EXPECT_LT(blocked.bytes_per_entry, 8.25);
  EXPECT_NE(blocked.kernels.find("a column for each block"), std::string::npos) << blocked.kernels;
  EXPECT_LT(blocked.layout_bytes, given.entries().on(device).statistics().layout_bytes);
}

}  // namespace
}  // namespace windrow::test
