// The counters and the check of numerics.

#include <chrono>

#include "conformance/subject.hpp"
#include "support/expect.hpp"
#include "support/reference.hpp"

namespace windrow::test {
namespace {

using Vector = std::vector<double>;

/// Where a view keeps the second entry of a full first row.
std::int64_t place_of_second_entry(const Format& format) {
  if (!format.block) return std::max(format.slice_height, 1);
  const bool is_next = format.block->order == StorageOrder::by_rows && format.block->cols > 1;
  return is_next ? 1 : format.block->rows;
}

TEST_P(Conformance, TheCheckOfNumericsNamesTheOperandAndTheIndex) {
  const Device strict = test_device({.tuning = GetParam().tuning, .check_numerics = true});
  for_each_type([&]<class T>() {
    // Ones but for one row's middle; the second row is shorter, so there is padding.
    const auto matrix = [&](T middle) {
      return subject<T>({2, 3, {{0, 0, 1}, {0, 1, middle}, {0, 2, 1}, {1, 2, 1}}});
    };
    const auto refused = [&](T alpha, T middle, const std::vector<T>& x, T beta,
                             const std::vector<T>& y, std::initializer_list<const char*> phrases) {
      Placed<T> out(strict, y);
      expect_error([&] { matrix(middle).multiply(strict, alpha, Placed<T>(strict, x), beta, out); },
                   ErrorCode::not_finite, phrases);
      return out.to_host();
    };
    T bad = nan<T>;
    if constexpr (is_complex<T>) bad = T(1, nan<Real<T>>);

    EXPECT_EQ(refused(1, 1, {1, 1, bad}, 0, {5, 5}, {"multiply: x[2] is NaN"}),
              std::vector<T>(2, 5));
    refused(1, 1, {1, 1, 1}, 1, {1, inf<T>}, {"y[1] is Inf"});
    refused(bad, 1, {1, 1, 1}, 1, {1, 1}, {"alpha is NaN"});
    refused(1, 1, {1, 1, 1}, inf<T>, {1, 1}, {"beta is Inf"});
    const bool stored_transposed = GetParam().name.ends_with("transposed");
    const std::string place =
        !GetParam().is_matrix()
            ? "A.values[" + std::to_string(place_of_second_entry(GetParam())) + "]"
        : stored_transposed ? "A(1, 0)"
                            : "A(0, 1)";
    refused(1, bad, {1, 1, 1}, 0, {1, 1}, {place.c_str(), "is NaN"});
    const T huge = std::numeric_limits<Real<T>>::max();
    refused(1, huge, {1, 2, 1}, 0, {1, 1}, {"the result y[0] is Inf"});

    // What is not read is not checked: padding, y with beta = 0, and A and x with alpha = 0.
    Placed<T> y(strict, {bad, bad});
    matrix(1).multiply(strict, 1, Placed<T>(strict, {1, 1, 1}), 0, y);
    const Placed<T> zero(strict, {0});
    matrix(bad).multiply(strict, {zero.data(), zero.memory()}, Placed<T>(strict, {bad, 1, 1}), 2,
                         y);
    EXPECT_EQ(y.to_host(), (std::vector<T>{6, 2}));
  });
}

TEST(Numerics, ValuesAreCheckedBeforeTheyAreStored) {
  const Device strict = test_device({.check_numerics = true});
  expect_error(
      [&] {
        TestMatrix<double>{1, 2, {{0, 1, 1}, {0, 0, nan<double>}}}.on(strict);
      },
      ErrorCode::not_finite, {"Matrix: values[1] is NaN"});
  Matrix<double> A = TestMatrix<double>{1, 2, {{0, 1, 1}, {0, 0, 2}}}.on(strict);
  expect_error(
      [&] {
        update_values(strict, A, Vector{5, -inf<double>});
      },
      ErrorCode::not_finite, {"update_values: values[1] is Inf"});
  EXPECT_EQ(product(strict, A, Vector{10, 1}, 1), Vector{21});
}

TEST_P(Conformance, CountersCountCallsFlopsBytesAndTime) {
  const Device counting = test_device({.tuning = GetParam().tuning, .counters = true});
  Random random(90);
  constexpr int rows = 16'800;  // Nearly every slice is full, whatever its height.
  const auto A = random.matrix<double>(std::vector<int>(rows, 3), 3);
  const Subject<double> matrix = make_subject(counting, GetParam(), A);
  const Array<double> x(counting, A.cols);
  Array<double> y(counting, rows);
  matrix.multiply(counting, 1, x, 0, y);
  counting.reset_counters();

  const auto start = std::chrono::steady_clock::now();
  matrix.multiply(counting, 1, x, 0, y);
  const Counters first = counting.counters();
  matrix.multiply_add(counting, x, y, y);
  EXPECT_THROW(matrix.multiply(counting, 1, y, 0, y), Error);
  const Counters second = counting.counters();
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;

  EXPECT_EQ(first.calls, 1);
  EXPECT_NEAR(static_cast<double>(first.flops), 6.0 * rows, 0.02 * rows);
  // Blocks share their indices, and a Matrix may need none.
  const Format::Kind kind = GetParam().kind;
  const int entry_bytes =
      kind == Format::Kind::csr_view || kind == Format::Kind::sell_view ? 12 : 8;
  EXPECT_GE(first.bytes_moved, (3 * entry_bytes + 8) * rows);
  EXPECT_LE(first.bytes_moved, (3 * 16 + 8 + 16) * rows);
  EXPECT_GT(first.seconds, 0);
  EXPECT_EQ(second.calls, 2);
  EXPECT_EQ(second.flops, 2 * first.flops);
  EXPECT_EQ(second.bytes_moved, 2 * first.bytes_moved + 8 * rows);
  EXPECT_GT(second.seconds, first.seconds);
  EXPECT_LE(second.seconds, elapsed.count());
  EXPECT_EQ(second.bytes_to_device + second.bytes_to_host, 0);
}

TEST(Counters, CountCopiesEachWayAndAreOffByDefault) {
  const Device counting = test_device({.counters = true});
  const Array<double> first(counting, Vector(100));
  const Array<double> second(counting, first);
  Array<float>(counting, 10).to_host();
  EXPECT_EQ(counting.counters().bytes_to_device, on_gpu() ? 800 : 0);
  EXPECT_EQ(counting.counters().bytes_to_host, on_gpu() ? 40 : 0);
  expect_error([] { test_device().counters(); }, ErrorCode::invalid_argument,
               {"DeviceOptions::counters"});
}

}  // namespace
}  // namespace windrow::test
