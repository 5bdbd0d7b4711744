// Each column of a product with several vectors has the bits that it has alone.

#include <cfenv>

#include "encodings/oracle.hpp"

namespace windrow::test {
namespace {

/// Random vectors, with NaN in the gaps between their rows or columns.
template <class T>
struct TestDense {
  DenseView<T> shape;
  std::vector<T> values;

  TestDense(Random& random, int rows, int cols)
      : shape{rows, cols, random.one_in(3) ? StorageOrder::by_columns : StorageOrder::by_rows} {
    shape.leading =
        (shape.order == StorageOrder::by_rows ? cols : rows) + random.among({0, 0, 1, 4});
    values.resize(rows * cols == 0 ? 0 : place(rows - 1, cols - 1) + 1, nan<T>);
    for (int j = 0; j < cols; ++j) set_column(j, random.vector<T>(rows));
  }

  std::int64_t place(int i, int j) const {
    return shape.order == StorageOrder::by_rows ? i * shape.leading + j : j * shape.leading + i;
  }
  std::vector<T> column(int j) const {
    std::vector<T> found(shape.rows);
    for (int i = 0; i < shape.rows; ++i) found[i] = values[place(i, j)];
    return found;
  }
  void set_column(int j, const std::vector<T>& given) {
    for (int i = 0; i < shape.rows; ++i) values[place(i, j)] = given[i];
  }
  DenseView<T> over(Placed<T>& placed) const {
    return {shape.rows, shape.cols, shape.order, placed, shape.leading};
  }
};

template <class T, class Kind>
void expect_as_alone(const Device& device, Random& random, const Kind& A, int rows, int cols) {
  const int count = random.among({0, 1, 2, 3, 4, 8, 8, 11, 16, 17});
  SCOPED_TRACE(testing::Message() << count << " vectors");
  TestDense<T> X(random, cols, count);
  TestDense<T> Y(random, rows, count);
  const T alpha = random.one_in(8) ? T(0) : random.number<T>();
  const T beta = random.one_in(2) ? T(0) : random.number<T>();
  // Padding must not read these, nor a β of zero those.
  if (!X.values.empty()) X.values.front() = X.values.back() = inf<T>;
  if (beta == T(0)) std::fill(Y.values.begin(), Y.values.end(), nan<T>);

  Placed<T> x(device, X.values, random.one_in(4));
  Placed<T> y(device, Y.values, random.one_in(4));
  const Array<T> coefficient(device, {alpha});
  multiply(device, random.one_in(2) ? scalar_at(coefficient) : Scalar<T>(alpha), A, X.over(x), beta,
           Y.over(y));
  for (int j = 0; j < count; ++j) {
    Array<T> alone(device, Y.column(j));
    multiply(device, alpha, A, Array<T>(device, X.column(j)), beta, alone);
    Y.set_column(j, alone.to_host());
  }
  EXPECT_TRUE(same_finite_bits(y.to_host(), Y.values));
}

TEST(SeveralVectors, HaveTheirOwnBitsInEveryEncoding) {
  const std::vector<std::tuple<Sample, Values, std::string>> samples{
      {with_odd_rows(stencil(7, 7, 9)), Values::hermitian, "diagonals+mirrored"},
      {banded(700, 620, {-300, -2, 0, 1, 256}, 9), Values::partly_constant, "diagonals+uniform"},
      {scattered(300, 400), Values::varied, "offsets+single+dictionary,window=1"},
      {finite_elements(3), Values::random, "lists+offsets,long_row=256"},
      {power_law(), Values::few, "ranked+dictionary,long_row=32,stretches=2"},
      {long_rows(), Values::floats, "offsets+lists+single"}};
  for (int seed = 0; seed < seed_count(); ++seed) {
    Random random(seed);
    const auto& drawn = samples[seed % samples.size()];
    SCOPED_TRACE(std::to_string(seed) + ", " + std::get<2>(drawn));
    const Device device = test_device({.tuning = "encodings=" + std::get<2>(drawn)});
    const Sample sample = with_values(std::get<0>(drawn), std::get<1>(drawn));
    for_each_type([&]<class T>() {
      const Matrix<T> A = from_csr(device, as_type<T>(sample));
      expect_as_alone<T>(device, random, A, sample.rows, sample.cols);
      if (is_complex<T>)
        expect_as_alone<T>(device, random, Transposed<T>{A, !random.one_in(3)}, sample.cols,
                           sample.rows);
    });
  }
}

template <class T>
void check_rows_of_any_length(int seed) {
  const Device device = test_device({.tuning = seed % 3 == 2 ? "long_row=32,layer=1,depth=1" : ""});
  Random random(seed);
  const auto A = seed == 0 ? random.matrix<T>({3, 17'000, 0, 2049, 40, 700, 1, 1, 1, 300})
                           : random.matrix_of_shape<T>(seed);
  const auto csr = to_csr(device, A.on(device));
  expect_as_alone<T>(device, random, A.on(device), A.rows, A.cols);
  expect_as_alone<T>(device, random, csr.view(), A.rows, A.cols);
  const BlockShape shape{random.among({1, 2, 3, 9}), random.among({1, 1, 3, 12})};
  const auto blocks = to_bsr(device, csr.view(), shape);
  expect_as_alone<T>(device, random, blocks.view(), A.rows, A.cols);
  if (seed != 1) return;
  const auto slices = to_sell(device, csr.view(), {.slice_height = 8});
  expect_as_alone<T>(device, random, slices.view(), A.rows, A.cols);
}

TEST(SeveralVectors, HaveTheirOwnBitsForRowsOfAnyLengthAndInViews) {
  for (int seed = 0; seed < seed_count(); ++seed) {
    SCOPED_TRACE(seed);
    check_rows_of_any_length<double>(seed);
    seed % 2 == 0 ? check_rows_of_any_length<float>(seed)
                  : check_rows_of_any_length<std::complex<double>>(seed);
  }
}

TEST(SeveralVectors, HaveTheirOwnBitsWhereBlockRowsShareATeam) {
  const Device device = test_device({.tuning = "depth=4,rounds=4"});
  Random random(1);
  const Sample sample = with_values(finite_elements(3), Values::random);
  for_each_type([&]<class T>() {
    const auto csr = to_csr(device, from_csr(device, as_type<T>(sample)));
    const auto blocks = to_bsr(device, csr.view(), {3, 3});
    expect_as_alone<T>(device, random, blocks.view(), sample.rows, sample.cols);
  });
}

TEST(CpuSeveralVectors, DoNoArithmeticOnWhatAnEarlierProductLeft) {
  const Device cpu = Device::cpu(1);
  const std::vector<int> offsets{0, 2, 4};
  const std::vector<int> columns{0, 1, 0, 1};
  const std::vector<double> values{1, -1, 2, -3};
  const auto is_invalid = [&](const auto& A, int count, double element) {
    const std::vector<double> X(2 * count, element);
    std::vector<double> Y(2 * count);
    std::feclearexcept(FE_INVALID);
    multiply(cpu, A, DenseView{2, count, StorageOrder::by_columns, X},
             DenseView{2, count, StorageOrder::by_rows, Y});
    return std::fetestexcept(FE_INVALID) != 0;
  };
  const auto expect_no_trap = [&](const auto& A) {
    for (const int count : {3, 5}) {
      EXPECT_TRUE(is_invalid(A, count + 1, inf<double>));
      EXPECT_FALSE(is_invalid(A, count, 1)) << count << " vectors";
    }
  };
  const CsrView view{2, 2, offsets, columns, values};
  expect_no_trap(view);
  expect_no_trap(Matrix<double>(cpu, view));
}

TEST(SeveralVectors, MayBeBlocksOfOneMatrixButMayNotOverlap) {
  const Device device = test_device();
  const Matrix<double> A = TestMatrix<double>{2, 2, {{0, 1, 10}, {1, 0, 100}}}.on(device);
  Array<double> all(device, {1, 2, 0, 0, 3, 4, 0, 0});
  const auto from = [&](int column) {
    return DenseView{2, 2, StorageOrder::by_rows, all.subview(column, 6), 4};
  };
  multiply(device, A, from(0), from(2));
  EXPECT_EQ(all.to_host(), (std::vector<double>{1, 2, 30, 40, 3, 4, 100, 200}));
  multiply(device, 0, A, DenseIn<double>{}, 2, from(0));
  EXPECT_EQ(all.to_host(), (std::vector<double>{2, 4, 30, 40, 6, 8, 100, 200}));

  const auto refused = [&](const DenseView<double>& X, const char* cause) {
    expect_error([&] { multiply(device, A, X, from(2)); }, invalid, {cause});
  };
  refused(from(1), "Y overlaps X");
  refused({2, 1, StorageOrder::by_rows, all}, "X is 2 x 1, but must be 2 x 2");
  refused({2, 2, StorageOrder::by_rows, all, 1}, "leading dimension of 1");
  refused({2, 2, StorageOrder::by_columns, all, INT64_MAX}, "too few");

  all.copy_from(std::vector<double>{1, 2, nan<double>, 0, 3, inf<double>, 0, 0});
  expect_error([&] { multiply(test_device({.check_numerics = true}), A, from(0), from(2)); },
               ErrorCode::not_finite, {"X(1, 1) is Inf"});
}

}  // namespace
}  // namespace windrow::test
