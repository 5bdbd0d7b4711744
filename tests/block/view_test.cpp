// The product with a BsrView: block rows of every length, forced plans, and bad input.

#include <numeric>

#include "block/expectations.hpp"
#include "support/expect.hpp"
#include "support/reference.hpp"

namespace windrow::test {
namespace {

using Ints = std::vector<int>;
using Vector = std::vector<double>;

/// Tries each shape in both orders, and takes the value types in turn.
void expect_views_right(const char* tuning, std::initializer_list<BlockShape> shapes,
                        const Ints& lengths) {
  SCOPED_TRACE(tuning);
  const Device device = test_device({.tuning = tuning});
  Random random(std::accumulate(lengths.begin(), lengths.end(), std::string(tuning).size()));
  int turn = random.between(0, 3);
  for (BlockShape shape : shapes) {
    for (const StorageOrder order : both_orders) {
      shape.order = order;
      SCOPED_TRACE(name_of(shape));
      int type = 0;
      for_each_type([&]<class T>() {
        if (type++ != turn % 4) return;
        const BlockPattern pattern{lengths, !random.one_in(3), random.one_in(3)};
        const auto A = random_blocks<T>(random, shape, pattern);
        expect_view_right(device, A, random_placement(random, random.between(0, 1)), random);
      });
      ++turn;
    }
  }
}

TEST(BsrView, IsRightWithEveryShapeOfTeam) {
  for (const char* tuning :
       {"layer=1", "layer=2,depth=4", "layer=4,depth=1", "layer=8,block=64", "layer=32,depth=2",
        "depth=1,block=128", "depth=8", "depth=256", "depth=256,block=64", "block=512"}) {
    expect_views_right(tuning, {{1, 1}, {1, 5}, {7, 1}, {3, 3}, {5, 6}, {13, 11}},
                       {3, 0, 17, 1, 8, 0, 0, 9, 2});
  }
}

TEST(BsrView, HasManyShortOrEmptyBlockRows) {
  Random random(100);
  Ints lengths(900);
  for (int row = 300; row < 600; ++row) lengths[row] = random.between(0, 4);
  expect_views_right("", {{1, 2}, {2, 2}, {5, 3}}, lengths);
}

TEST(BsrView, HasOneHugeBlockRow) {
  expect_views_right("", {{1, 1}, {2, 3}}, {2, 0, 9000, 1});
  expect_views_right("depth=1", {{3, 1}, {1, 4}}, {5000});
  expect_views_right("", {{17, 9}}, {1, 400, 0, 3});
}

// With these tunings a row of more than 32 blocks is long, or of fewer if a block takes passes.
TEST(BsrView, HasLongRowsAnywhereInTheScoutsSpans) {
  for (const char* tuning : {"long_row=32,depth=1", "long_row=32,depth=1,layer=2,block=64"}) {
    expect_views_right(tuning, {{1, 1}, {3, 2}}, {31, 32, 33, 0, 64, 65, 1, 0, 0, 34, 33, 33});
    expect_views_right(tuning, {{2, 5}, {4, 1}}, {700, 3, 40, 0, 333});
  }
  expect_views_right("long_row=32,depth=4", {{2, 2}, {6, 7}}, {127, 128, 129, 0, 300});
}

// A span grows beyond one long row only once there are more of them than the GPU has scouts.
TEST(BsrView, HasSeveralLongRowsInOneSpan) {
  Random random(101);
  Ints lengths(1500);
  for (int& length : lengths) length = random.among({0, 1, 2, 3, 3, 4, 7});
  lengths[700] = 90;
  // Sixteen passes make a row of three blocks a long one.
  expect_views_right("long_row=32,depth=1,layer=1", {{1, 16}}, lengths);
}

// A CPU's vectors overlap where they do not divide a block, and Inf times a masked 0 would be NaN.
TEST(BsrView, AnInfiniteValueReachesOnlyItsRow) {
  const Device device = test_device();
  const Array<int> offsets(device, Ints{0, 1});
  const Array<int> columns(device, Ints{0});
  for (const StorageOrder order : both_orders) {
    for (const int side : {3, 5, 11}) {
      for (int at = 0; at < side * side; at += side + 1) {
        Vector given(side * side, 1);
        Vector expected(side, side);
        given[at] = expected[at / side] = inf<double>;
        const Array<double> values(device, given);
        const BsrView<double> A{side, side, {side, side, order}, offsets, columns, values};
        EXPECT_EQ(product(device, A, Vector(side, 1), side), expected);
      }
    }
  }
}

TEST(BsrView, MayBeNullWhenEmptyOrWhenAlphaIsZero) {
  const Device device = test_device();
  Array<double> y(device, Vector{2});
  const Array<double> x(device, Vector{1});
  multiply(device, 1, BsrView<double>{1, 1, {2, 3}}, x, 3, y);
  const auto indices = VectorView<int>(nullptr, 2, device.memory());
  const auto values = VectorView<double>(nullptr, 12, device.memory());
  const BsrView null{1, 1, {2, 3}, indices, indices, values};
  multiply(device, 0, null, {}, 3, y);
  expect_error([&] { multiply(device, null, x, y); }, ErrorCode::invalid_argument,
               {"offsets is null"});
  EXPECT_EQ(y.to_host(), Vector{18});
  EXPECT_EQ(product(device, Matrix(device, BsrView<double>{3, 1, {2, 3}}), Vector{1}, 3),
            Vector(3));
}

/// [ 1 2 3 | 7 ]
/// [ 4 5 6 | 8 ]  in blocks of 2 x 3, unless a test changes it.
/// [ . . . | 9 ]
struct SmallBsr {
  Ints offsets{0, 2, 3};
  Ints columns{0, 1, 1};
  Vector values{1, 2, 3, 4, 5, 6, 7, -1, -1, 8, -1, -1, 9, -1, -1, -1, -1, -1};
  BlockShape shape{2, 3};
  int base = 0;

  template <class Use>
  void with_view(const Use& use) const {
    const Device device = test_device();
    const Placed<int> placed[] = {{device, offsets}, {device, columns}};
    const Placed<double> numbers(device, values);
    use(device, BsrView{3, 4, shape, placed[0], placed[1], numbers, base});
  }

  void expect_refused(ErrorCode code, std::initializer_list<const char*> phrases) const {
    with_view([&](const Device& device, const BsrView<double>& A) {
      expect_error([&] { validate(device, A); }, code, phrases);
      expect_error([&] { return Matrix(device, A); }, code, phrases);
      expect_error([&] { to_csr(device, A); }, code, phrases);
      if (code == ErrorCode::invalid_argument) {
        expect_error([&] { product(device, A, Vector(4), 3); }, code, phrases);
      }
    });
  }
};

TEST(BsrView, ReadsItsArraysAsDocumented) {
  const auto check = [](const Device& device, const BsrView<double>& A) {
    validate(device, A);
    EXPECT_EQ(product(device, A, Vector{1, 10, 100, 1000}, 3), (Vector{7321, 8654, 9000}));
  };
  SmallBsr{}.with_view(check);
  SmallBsr{{1, 3, 4},
           {1, 2, 2},
           {1, 4, 2, 5, 3, 6, 7, 8, -1, -1, -1, -1, 9, -1, -1, -1, -1, -1},
           {2, 3, StorageOrder::by_columns},
           1}
      .with_view(check);
}

TEST(BsrView, RefusesWrongIndices) {
  const auto bad = ErrorCode::invalid_matrix;
  SmallBsr{.offsets = {0, 4, 3}}.expect_refused(bad, {"offsets[1] is 4", "fall"});
  SmallBsr{.offsets = {0, 1, 2}}.expect_refused(bad, {"offsets[2] is 2", "3 blocks"});
  SmallBsr{.base = 1}.expect_refused(bad, {"offsets[0] is 0", "base is 1"});
  SmallBsr{.columns = {0, 2, 1}}.expect_refused(bad, {"columns[1] is 2", "2 block columns"});
  SmallBsr{.columns = {0, 1, -1}}.expect_refused(bad, {"columns[2] is -1"});
  SmallBsr{.offsets = {1, 3, 4}, .base = 1}.expect_refused(bad, {"columns[0] is 0", "from 1"});
}

TEST(BsrView, RefusesWrongShapes) {
  const auto bad = ErrorCode::invalid_argument;
  SmallBsr{.shape = {0, 3}}.expect_refused(bad, {"the block is 0 x 3"});
  SmallBsr{.shape = {2, -3}}.expect_refused(bad, {"the block is 2 x -3"});
  SmallBsr{.shape = {std::int64_t{1} << 31, 1}}.expect_refused(bad, {"is 2147483648 x 1"});
  SmallBsr{.shape = {INT32_MAX, INT32_MAX}}.expect_refused(bad, {"more than 2^63 values"});
  SmallBsr{.shape = {2, 3, StorageOrder{2}}}.expect_refused(bad, {"order is 2"});
  SmallBsr{.offsets = {0, 2, 3, 3}}.expect_refused(bad, {"offsets has 4 elements, but needs 3"});
  SmallBsr{.values = Vector(9)}.expect_refused(bad, {"values has 9 elements, but needs 18"});
  SmallBsr{.base = 2}.expect_refused(bad, {"base is 2"});
}

TEST(BsrView, TheCheckOfNumericsPassesOverWhatIsBeyondTheMatrix) {
  const Device strict = test_device({.check_numerics = true});
  for (const StorageOrder order : both_orders) {
    // One corner of the last block is within the matrix.
    auto A = blocks_of<double>({3, 4, {{0, 0, 1}, {1, 3, 2}, {2, 0, 3}, {2, 3, 4}}}, {2, 3, order});
    const auto multiplied = [&] {
      return product(strict, PlacedBlocks(strict, A, {.base = 1}).view(), Vector(4, 1), 3);
    };
    EXPECT_EQ(multiplied(), (Vector{1, 2, 7}));
    A.for_each_entry([&](int /*row*/, int /*column*/, std::size_t at) {
      A.values[at] = inf<double>;
      expect_error(multiplied, ErrorCode::not_finite,
                   {("A.values[" + std::to_string(at) + "] is Inf").c_str()});
      A.values[at] = 1;
    });
  }
}

TEST(BsrView, MustBeOnTheDeviceAndApartFromTheOutput) {
  const Device device = test_device();
  const Array<int> offsets(device, Ints{0, 1});
  const Array<int> columns(device, Ints{0});
  Array<double> values(device, Vector{2, 3});
  const Array<double> x(device, Vector{3});
  BsrView<double> A{2, 1, {2, 1}, offsets, columns, values};
  expect_error([&] { multiply(device, A, x, values); }, ErrorCode::invalid_argument,
               {"y overlaps values"});
  A.columns = VectorView<const int>(columns.data(), 1, on_gpu() ? Memory::host : Memory::device);
  expect_error([&] { product(device, A, Vector{3}, 2); }, ErrorCode::wrong_memory,
               {"columns is in"});
}

TEST(BsrView, WithEntriesButNoColumnsIsRefusedAsCsrIs) {
  const Device device = test_device();
  const Array<int> offsets(device, std::vector{0, 1});
  const Array<int> columns(device, 1);
  const Array<double> values(device, 1);
  const auto refused = [&](const auto& A) {
    expect_error([&] { product(device, A, Vector{}, 1); }, ErrorCode::invalid_argument,
                 {"there are no columns"});
  };
  refused(BsrView{1, 0, {1, 1}, offsets, columns, values});
  refused(CsrView{1, 0, offsets, columns, values});
}

}  // namespace
}  // namespace windrow::test
