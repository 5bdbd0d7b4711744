// What a Matrix accepts, and what it makes of it.

#include "conformance/subject.hpp"
#include "support/expect.hpp"
#include "support/reference.hpp"

namespace windrow::test {
namespace {

using Ints = std::vector<int>;
using Longs = std::vector<std::int64_t>;

/// Building and validating must both refuse it.
template <class View>
void expect_refused(const View& A, ErrorCode code, std::initializer_list<const char*> phrases) {
  const Device device = test_device();
  expect_error([&] { Matrix<double>(device, A); }, code, phrases);
  expect_error([&] { validate(device, A); }, code, phrases);
}

TEST(Matrix, RefusesWrongIndicesAndNamesTheFirst) {
  const std::vector<double> v{1, 2, 3};
  const auto bad = ErrorCode::invalid_matrix;
  const Ints columns{0, 1, 2};
  expect_refused(CsrView{3, 3, Ints{0, 2, 1, 3}, columns, v}, bad,
                 {"offsets[1] is 2", "offsets[2] is 1"});
  expect_refused(CsrView{3, 3, Ints{1, 2, 3, 4}, columns, v}, bad,
                 {"offsets[0] is 1", "base is 0"});
  expect_refused(CsrView{3, 3, Ints{0, 1, 2, 4}, columns, v}, bad,
                 {"offsets[3] is 4", "3 entries"});
  expect_refused(CsrView{1, 3, Ints{0, 3}, Ints{0, 3, 4}, v}, bad,
                 {"columns[1] is 3", "3 columns"});
  expect_refused(CsrView{1, 3, Ints{0, 3}, Ints{0, 1, -1}, v}, bad, {"columns[2] is -1"});
  expect_refused(CsrView{1, 3, Ints{1, 4}, columns, v, 1}, bad, {"columns[0] is 0", "from 1"});
  expect_refused(CsrView{1, 3, Longs{0, 3}, Longs{0, 1, (1LL << 32) + 2}, v}, bad,
                 {"columns[2] is 4294967298"});
  expect_refused(CooView{2, 3, Ints{0, 2, 1}, columns, v}, bad, {"row_indices[1] is 2", "2 rows"});
  EXPECT_NO_THROW(validate(test_device(), CooView{3, 3, Ints{0, 2, 1}, columns, v}));
}

TEST(Matrix, RefusesWrongShapes) {
  const std::vector<double> v{1, 2, 3};
  const auto bad = ErrorCode::invalid_argument;
  const Ints three{0, 1, 2};
  expect_refused(CsrView{3, 3, three, three, v}, bad, {"offsets has 3 elements, but needs 4"});
  expect_refused(CsrView{1, 3, Ints{0, 2}, Ints{0, 1}, v}, bad, {"values has 3 elements"});
  expect_refused(CooView{3, 3, Ints{0}, three, v}, bad, {"row_indices has 1"});
  expect_refused(CooView{3, 3, three, three, v, 2}, bad, {"base is 2"});
  expect_refused(CooView{-1, 3, three, three, v}, bad, {"-1 x 3"});
  expect_refused(CooView{3, 1LL << 31, three, three, v}, bad, {"2147483647"});
  expect_refused(CooView{3, 3, three, host_view<int>(nullptr, 3), v}, bad, {"columns is null"});
  if (!on_gpu()) {
    expect_refused(CooView{3, 3, three, three, device_view(v.data(), 3)}, ErrorCode::wrong_memory,
                   {"values is in GPU memory"});
  }
}

TEST(Matrix, TakesNullArraysWhenEmptyAndMixedIndexWidths) {
  const Device device = test_device();
  const std::vector<double> x{10, 1};
  EXPECT_EQ(product(device, Matrix(device, CsrView<double>{1, 2}), x, 1), std::vector{0.0});
  EXPECT_EQ(product(device, Matrix(device, CooView<double>{1, 2}), x, 1), std::vector{0.0});
  const long long offsets[] = {0, 2};
  const int columns[] = {0, 1};
  const double values[] = {2, 3};
  EXPECT_EQ(product(device, Matrix(device, CsrView{1, 2, offsets, columns, values}), x, 1),
            std::vector{23.0});
}

TEST(Matrix, KeepsColumnsUpToTheLargest) {
  const Device device = test_device();
  const int last = std::numeric_limits<int>::max() - 1;
  const auto A = TestMatrix<float>{2, last + 1, {{1, last, 1}, {0, last, 2}, {1, 0, 3}}}.on(device);
  EXPECT_EQ(to_csr(device, A).columns.to_host(), (Ints{last, 0, last}));
}

TEST(Matrix, ReportsItsStatistics) {
  const Device device = test_device();
  Random random(40);
  Ints lengths(256, 5);
  const Matrix<double> regular = random.matrix<double>(lengths).on(device);
  MatrixStatistics statistics = regular.statistics();
  EXPECT_EQ(statistics.entries, 1280);
  EXPECT_EQ(statistics.layout.slices * statistics.layout.slice_height, 256);
  EXPECT_EQ(statistics.layout.widest_slice, 5);
  EXPECT_EQ(statistics.layout.mean_slice_width, 5);
  EXPECT_EQ(statistics.fill, 1);
  // A value, an 8-bit column, and a little for each slice.
  EXPECT_NEAR(statistics.bytes_per_entry, 9.35, 0.35);
  EXPECT_EQ(statistics.layout.sorting_window, 0);
  EXPECT_EQ(statistics.input_map_bytes, 0);
  EXPECT_EQ(statistics.transposed_bytes, 0);
  EXPECT_EQ(statistics.layout_bytes, device.memory_usage().held_bytes);
  EXPECT_EQ(statistics.kernels.find("pieces"), std::string::npos);

  lengths[3] = 5000;
  std::fill_n(lengths.begin() + 128, 64, 100);
  const Device other = test_device();
  const Matrix<double> skewed = random.disordered(random.matrix<double>(lengths)).on(other);
  prepare(other, transposed(skewed));
  statistics = skewed.statistics();
  EXPECT_EQ(statistics.longest_row, 5000);
  EXPECT_EQ(statistics.layout.long_rows, 1);
  EXPECT_EQ(statistics.layout.widest_slice, 100);
  EXPECT_NE(statistics.kernels.find("pieces"), std::string::npos);
  EXPECT_EQ(statistics.kernels.find("wide") != std::string::npos, on_gpu());
  EXPECT_GT(statistics.input_map_bytes, 0);
  EXPECT_GT(statistics.transposed_bytes, 0);
  EXPECT_EQ(statistics.layout_bytes + statistics.input_map_bytes + statistics.transposed_bytes,
            other.memory_usage().held_bytes - other.memory_usage().scratch_bytes);
}

// Each pattern is one that plain sliced ELLPACK pads several times over.
TEST(Matrix, PadsLittleAndBuildsInLittleMemoryWhateverTheRowLengths) {
  Random random(41);
  const std::vector<std::function<int(int)>> patterns{
      [](int row) { return row % 8 == 0 ? 30 : 1; },
      [](int row) { return row % 64 == 0 ? 33 : 0; },
      [](int row) { return row % 256 == 0 ? 500 : 2; },
      [](int row) { return row % 2048 == 0 ? 512 : 1; },
      [](int row) { return row == 5 ? 8000 : 1; },
      [&](int /*row*/) { return 3000 / random.between(1, 3000); },
      [&](int /*row*/) { return random.between(0, 12); }};
  for (std::size_t which = 0; which < patterns.size(); ++which) {
    Ints lengths(16384);
    for (int row = 0; row < 16384; ++row) lengths[row] = patterns[which](row);
    const auto given = random.matrix<double>(lengths);
    const Device device = test_device();
    const Matrix<double> A(device, CsrView<double>{given.rows, given.cols, given.offsets(),
                                                   given.columns(), given.values()});
    EXPECT_GT(A.statistics().fill, 0.82) << "pattern " << which;
    if (A.entries() > 5 * A.rows()) {
      const double csr_bytes = 12.0 * static_cast<double>(A.entries()) + 4.0 * given.rows;
      const MemoryUsage usage = device.memory_usage();
      EXPECT_LT(usage.held_bytes, 1.2 * csr_bytes) << "pattern " << which;
      EXPECT_LT(usage.peak_bytes - usage.held_bytes, csr_bytes) << "pattern " << which;
    }
  }
}

}  // namespace
}  // namespace windrow::test
