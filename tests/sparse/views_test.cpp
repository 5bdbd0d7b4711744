// Validating, inspecting and converting views. Their products are in the conformance suite.

#include "conformance/subject.hpp"
#include "support/expect.hpp"
#include "support/host_sell.hpp"
#include "support/reference.hpp"

namespace windrow::test {
namespace {

using Ints = std::vector<int>;
using Vector = std::vector<double>;

/// [ 1 2 . ]
/// [ . 3 . ]  in slices of two rows, unless a test changes it.
/// [ . . 4 ]
struct SmallSell {
  Ints offsets{0, 4, 6};
  Ints columns{0, 1, 1, -1, 2, -1};
  Vector values{1, 3, 2, 0, 4, 0};
  Ints lengths = {};
  int height = 2;
  int base = 0;

  template <class Use>
  void with_view(const Use& use) const {
    const Device device = test_device();
    const Placed<int> placed[] = {{device, offsets}, {device, columns}, {device, lengths}};
    const Placed<double> numbers(device, values);
    use(device, SellView{3, 3, height, placed[0], placed[1], numbers, base, placed[2]});
  }

  void expect_refused(ErrorCode code, std::initializer_list<const char*> phrases) const {
    with_view([&](const Device& device, SellView<double> A) {
      expect_error([&] { validate(device, A); }, code, phrases);
      expect_error([&] { inspect(device, A); }, code, phrases);
      expect_error([&] { to_csr(device, A); }, code, phrases);
      if (code == ErrorCode::invalid_argument) {
        expect_error([&] { product(device, A, Vector(3), 3); }, code, phrases);
      }
    });
  }
};

TEST(SellView, IsInspected) {
  SmallSell{}.with_view([](const Device& device, SellView<double> A) {
    const SellStatistics statistics = inspect(device, A);
    EXPECT_EQ(statistics.entries, 4);
    EXPECT_EQ(statistics.widest_slice, 2);
    EXPECT_EQ(statistics.mean_slice_width, 1.5);
    EXPECT_DOUBLE_EQ(statistics.fill, 4.0 / 6);
    EXPECT_EQ(A.widest_slice, 2);
    EXPECT_EQ(product(device, A, Vector{1, 10, 100}, 3), (Vector{21, 30, 400}));
  });
}

TEST(SellView, RefusesWrongIndices) {
  const auto bad = ErrorCode::invalid_matrix;
  SmallSell{.offsets = {0, 8, 6}}.expect_refused(bad, {"slice_offsets[1] is 8", "fall"});
  SmallSell{.offsets = {0, 3, 6}}.expect_refused(bad, {"slice 0 has 3 slots"});
  SmallSell{.offsets = {0, 2, 4}}.expect_refused(bad, {"slice_offsets[2] is 4"});
  SmallSell{.columns = {0, 3, 1, -1, 2, -1}}.expect_refused(bad, {"columns[1] is 3"});
  SmallSell{.columns = {0, 1, 1, -2, 2, -1}}.expect_refused(bad, {"columns[3] is -2", "padding"});
  SmallSell{.offsets = {1, 5, 7}, .columns = {1, 0, 2, -1, 3, -1}, .base = 1}.expect_refused(
      bad, {"columns[1] is 0", "counted from 1"});
  SmallSell{.lengths = {2, 1, 2}}.expect_refused(bad, {"row_lengths[2] is 2"});
  SmallSell{.lengths = {2, -1, 1}}.expect_refused(bad, {"row_lengths[1] is -1"});
}

TEST(SellView, RefusesWrongShapes) {
  const auto bad = ErrorCode::invalid_argument;
  SmallSell{.height = 0}.expect_refused(bad, {"slice_height is 0"});
  SmallSell{.offsets = {0, 6}}.expect_refused(bad, {"slice_offsets has 2 elements, but needs 3"});
  SmallSell{.values = {1}}.expect_refused(bad, {"values has 1"});
  SmallSell{.lengths = {2, 1}}.expect_refused(bad, {"row_lengths has 2"});
  SmallSell{{0, 4, 5}, {0, 1, 1, -1, 2}, {1, 3, 2, 0, 4}}.expect_refused(bad, {"full height"});
}

TEST(SellView, AWrongHintChangesNoResult) {
  const Device device = test_device();
  Random random(80);
  const auto given = mixed_matrix<double>(random);
  const auto x = random.vector<double>(given.cols);
  const CsrArrays<double> csr = to_csr(device, given.on(device));
  const SellArrays<double> sell = to_sell(device, csr.view());
  for (const std::int64_t hint : {std::int64_t{0}, std::int64_t{300}, INT64_MAX}) {
    SellView<double> A = sell.view();
    A.widest_slice = hint;
    EXPECT_TRUE(accurate(product(device, A, x, given.rows), 1.0, given, x, 0.0, {}));
  }
}

// validate refuses such arrays, but a product must not read what no offset points to.
TEST(Views, IgnoreSpareCapacityAfterTheLastOffset) {
  const Device device = test_device({.tuning = "family=chunks,chunks=1"});
  Ints host_columns(20'000, 1 << 30);
  host_columns[0] = 1;
  host_columns[1] = 0;
  const Placed<int> offsets(device, {0, 1, 2});
  const Placed<int> columns(device, host_columns);
  const Placed<double> values(device, Vector(20'000, 2));
  const Vector x{1, 10};
  EXPECT_EQ(product(device, CsrView{2, 2, offsets, columns, values}, x, 2), (Vector{20, 2}));
  EXPECT_EQ(product(device, SellView{2, 2, 1, offsets, columns, values}, x, 2), (Vector{20, 2}));
}

TEST(GpuSellView, TheKernelFollowsTheStatisticsOrTheTuning) {
  if (!on_gpu()) GTEST_SKIP() << "the device is not a GPU";
  Random random(81);
  const auto kernel = [&](const Ints& lengths, int height, const char* tuning) {
    const Device device = test_device({.tuning = tuning});
    const auto csr = to_csr(device, random.matrix<float>(lengths).on(device));
    const auto sell = to_sell(device, csr.view(), {.slice_height = height});
    SellView<float> A = sell.view();
    return inspect(device, A).kernels;
  };
  Ints lengths(600, 5);
  EXPECT_TRUE(kernel(lengths, 32, "").starts_with("family=row"));
  EXPECT_TRUE(kernel(Ints(600, 20), 1, "").starts_with("family=team"));
  EXPECT_EQ(kernel(lengths, 32, "family=block,block=64"), "family=block,block=64");
  lengths[9] = 5000;
  EXPECT_TRUE(kernel(lengths, 32, "").starts_with("family=chunks"));
  EXPECT_EQ(kernel(lengths, 32, "chunks=2,block=512"), "family=chunks,block=512,chunks=2");
}

TEST(Views, MayBeNullWhenEmptyOrWhenAlphaIsZero) {
  const Device device = test_device();
  Array<double> y(device, Vector{2});
  const Array<double> x(device, Vector{1});
  multiply(device, 1, CsrView<double>{1, 1}, x, 3, y);
  multiply(device, 1, SellView<double>{1, 1, 32}, x, 3, y);
  const auto indices = VectorView<int>(nullptr, 2, device.memory());
  const auto values = VectorView<double>(nullptr, 2, device.memory());
  multiply(device, 0, CsrView{1, 1, indices, indices, values}, {}, 3, y);
  multiply(device, 0, SellView{1, 1, 2, indices, indices, values}, {}, 3, y);
  expect_error(
      [&] {
        multiply(device, CsrView{1, 1, indices, indices, values}, x, y);
      },
      ErrorCode::invalid_argument, {"offsets is null"});
  EXPECT_EQ(y.to_host(), Vector{162});

  const auto sell = to_sell(device, CsrView<double>{3, 1}, {.slice_height = 2});
  EXPECT_EQ(sell.slice_offsets.to_host(), Ints(3, 0));
  EXPECT_EQ(to_csr(device, SellView<double>{3, 1, 2}).offsets.to_host(), Ints(4, 0));
}

TEST(Views, MustBeOnTheDeviceAndApartFromTheOutput) {
  const Device device = test_device();
  const Array<int> offsets(device, Ints{0, 1});
  const Array<int> columns(device, Ints{0});
  Array<double> values(device, Vector{2});
  const Array<double> x(device, Vector{3});
  expect_error(
      [&] {
        multiply(device, CsrView{1, 1, offsets, columns, values}, x, values);
      },
      ErrorCode::invalid_argument, {"y overlaps values"});
  const VectorView<const int> elsewhere(columns.data(), 1,
                                        on_gpu() ? Memory::host : Memory::device);
  expect_error(
      [&] {
        product(device, CsrView{1, 1, offsets, elsewhere, values}, Vector{3}, 1);
      },
      ErrorCode::wrong_memory, {"columns is in"});
}

TEST(Views, ConvertBothWaysAndKeepEachRowsOrder) {
  const Device device = test_device();
  for (int seed = 0; seed < 6; ++seed) {
    Random random(seed);
    for_each_type([&]<class T>() {
      const TestMatrix<T> A = random.disordered(random.matrix_of_shape<T>(seed)).by_rows();
      const int height = random.among({1, 3, 8, 32, 100});
      const int base = random.between(0, 1);
      const Placed<std::int64_t> offsets(device, A.template offsets<std::int64_t>(base));
      const Placed<int> columns(device, A.columns(base));
      const Placed<T> values(device, A.values(), true);
      const CsrView<T> csr{A.rows, A.cols, offsets, columns, values, base};
      const HostSell<T, int> petsc(A, height, Padding::repeat_column);

      const auto sell = to_sell(device, csr, {.slice_height = height});
      EXPECT_EQ(sell.slice_offsets.to_host(), petsc.offsets);
      EXPECT_EQ(sell.columns.to_host(), (HostSell<T, int>(A, height, Padding::minus_one).columns));
      EXPECT_EQ(sell.values.to_host(), petsc.values);
      const auto repeated =
          to_sell<std::int64_t>(device, csr, {height, SellPadding::repeat_column});
      EXPECT_EQ(repeated.columns.to_host(), petsc.columns);
      EXPECT_EQ(repeated.row_lengths.to_host(), petsc.row_lengths);

      for (const SellView<T>& view : {sell.view(), repeated.view()}) {
        const CsrArrays<T> back = to_csr(device, view);
        EXPECT_EQ(back.offsets.to_host(), A.offsets());
        EXPECT_EQ(back.columns.to_host(), A.columns());
        EXPECT_EQ(back.values.to_host(), A.values());
      }
    });
  }
}

TEST(Views, ConversionRefusesWrongIndicesAndOffsetsThatDoNotFit) {
  const Device device = test_device();
  const Array<int> offsets(device, Ints{0, 2});
  const Array<int> columns(device, Ints{0, 5});
  const Array<double> values(device, 2);
  expect_error(
      [&] {
        to_sell(device, CsrView{1, 5, offsets, columns, values});
      },
      ErrorCode::invalid_matrix, {"to_sell", "columns[1] is 5"});
  expect_error(
      [&] {
        to_sell(device, CsrView{1, 6, offsets, columns, values}, {.slice_height = 1 << 30});
      },
      ErrorCode::invalid_argument, {"2147483648", "to_sell<std::int64_t>"});
}

}  // namespace
}  // namespace windrow::test
