// Between CSR and BSR.

#include "block/expectations.hpp"
#include "support/expect.hpp"
#include "support/reference.hpp"

namespace windrow::test {
namespace {

using Ints = std::vector<int>;
using Vector = std::vector<double>;

/// Sorted blocks, with zeros wherever A has no entry.
template <class T>
TestBlocks<T> expected_blocks(const TestMatrix<T>& A, BlockShape shape) {
  TestMatrix<T> merged = A.merged();
  std::stable_sort(merged.entries.begin(), merged.entries.end(),
                   [](const auto& a, const auto& b) { return a.column < b.column; });
  return blocks_of(merged, shape, T(0));
}

/// Calls `check.operator()<T>(shape, random)` for some shapes, in each value type.
template <class Check>
void for_each_shape(const Check& check) {
  Random random(140);
  for (BlockShape shape : {BlockShape{1, 1}, {1, 6}, {5, 1}, {3, 3}, {4, 7}, {33, 18}, {70, 300}}) {
    for_each_type([&]<class T>() {
      shape.order = both_orders[shape.order == StorageOrder::by_rows];
      SCOPED_TRACE(name_of(shape));
      check.template operator()<T>(shape, random);
    });
  }
}

TEST(BsrConversion, FromCsrSortsBlocksAddsRepeatsInOrderAndFillsWithZeros) {
  const Device device = test_device();
  for_each_shape([&]<class T>(BlockShape shape, Random& random) {
    Ints lengths(random.between(20, 60));
    for (int& length : lengths) length = random.among({0, 0, 0, 1, 2, 9, 80});
    TestMatrix<T> A = random.matrix<T>(lengths, random.between(100, 200));
    if (!random.one_in(4)) A = random.disordered(random.disordered(A)).by_rows();
    const int base = random.between(0, 1);
    const Placed<std::int64_t> offsets(device, A.template offsets<std::int64_t>(base));
    const Placed<int> columns(device, A.columns(base));
    const Placed<T> values(device, A.values(), true);
    const CsrView<T> csr{A.rows, A.cols, offsets, columns, values, base};

    const TestBlocks<T> expected = expected_blocks(A, shape);
    const BsrArrays<T> bsr = to_bsr(device, csr, shape);
    EXPECT_EQ(bsr.offsets.to_host(), expected.offsets);
    EXPECT_EQ(bsr.columns.to_host(), expected.columns);
    EXPECT_TRUE(same_bits(bsr.values.to_host(), expected.values));
    EXPECT_EQ(to_bsr<std::int64_t>(device, csr, shape).offsets.to_host(),
              std::vector<std::int64_t>(expected.offsets.begin(), expected.offsets.end()));
    const auto x = random.vector<T>(A.cols);
    EXPECT_TRUE(accurate<T>(product(device, bsr.view(), x, A.rows), 1, A, x, 0, {}));
  });
}

TEST(BsrConversion, ToCsrKeepsEachRowsOrderAndLeavesOutWhatIsBeyondTheMatrix) {
  const Device device = test_device();
  for_each_shape([&]<class T>(BlockShape shape, Random& random) {
    const Ints lengths = shape.cols < 10 ? Ints{0, 3, 40, 0, 0, 1, 7} : Ints{2, 0, 1};
    const auto A = random_blocks<T>(random, shape, {lengths, !random.one_in(4), random.one_in(2)});
    const PlacedBlocks<T> placed(device, A, random_placement(random, random.between(0, 1)));

    const TestMatrix<T> expected = A.entries().by_rows();
    const CsrArrays<T> csr = to_csr(device, placed.view());
    EXPECT_EQ(csr.rows, A.rows);
    EXPECT_EQ(csr.cols, A.cols);
    EXPECT_EQ(csr.offsets.to_host(), expected.offsets());
    EXPECT_EQ(csr.columns.to_host(), expected.columns());
    EXPECT_TRUE(same_bits(csr.values.to_host(), expected.values()));
    EXPECT_EQ(to_csr<std::int64_t>(device, placed.view()).offsets.to_host(),
              expected.template offsets<std::int64_t>());
  });
}

TEST(BsrConversion, TakesEmptyMatrices) {
  const Device device = test_device();
  for (const int rows : {0, 5}) {
    for (const int cols : {0, 4}) {
      const auto bsr = to_bsr(device, CsrView<double>{rows, cols}, {2, 3});
      EXPECT_EQ(bsr.offsets.to_host(), Ints((rows + 1) / 2 + 1));
      EXPECT_EQ(bsr.values.size(), 0);
      EXPECT_EQ(to_csr(device, bsr.view()).offsets.to_host(), Ints(rows + 1));
      EXPECT_EQ(to_csr(device, BsrView<double>{rows, cols, {2, 3}}).offsets.to_host(),
                Ints(rows + 1));
    }
  }
}

TEST(BsrConversion, ReachesTheLastPossibleColumn) {
  const Device device = test_device();
  const Array<int> offsets(device, Ints{0, 0, 0, 0, 2});
  const Array<int> columns(device, Ints{INT32_MAX - 1, 1});
  const Array<double> values(device, Vector{5, 7});
  const auto bsr = to_bsr(device, CsrView{4, INT32_MAX, offsets, columns, values}, {1, 3});
  EXPECT_EQ(bsr.columns.to_host(), (Ints{0, INT32_MAX / 3}));
  const auto csr = to_csr(device, bsr.view());
  EXPECT_EQ(csr.columns.to_host(), (Ints{0, 1, 2, INT32_MAX - 1}));
  EXPECT_EQ(csr.values.to_host(), (Vector{0, 7, 0, 5}));
}

TEST(BsrConversion, RefusesWrongIndicesAndShapes) {
  const Device device = test_device();
  const Array<int> offsets(device, Ints{0, 2});
  const Array<int> columns(device, Ints{0, 5});
  const Array<double> values(device, 2);
  const auto refused = [&](int cols, BlockShape shape, ErrorCode code, const char* phrase) {
    expect_error(
        [&] {
          to_bsr(device, CsrView{1, cols, offsets, columns, values}, shape);
        },
        code, {phrase});
  };
  refused(5, {2, 2}, ErrorCode::invalid_matrix, "to_bsr: columns[1] is 5");
  refused(6, {2, 0}, ErrorCode::invalid_argument, "to_bsr: the block is 2 x 0");
  refused(6, {INT32_MAX, INT32_MAX}, ErrorCode::out_of_memory, "asked for");
}

}  // namespace
}  // namespace windrow::test
