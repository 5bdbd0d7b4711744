// That "converged" is true: whatever rounding does, and whatever the scale of A or of its rows.

#include "encodings/samples.hpp"
#include "solve/systems.hpp"

namespace windrow::test {
namespace {

template <class T>
Operator<T> matrix_or_callback(const Matrix<T>& A, bool is_callback) {
  static int calls = 0;
  return is_callback ? counted(A.device(), A, calls) : Operator<T>(A);
}

template <class T>
void expect_truthful(const TestMatrix<T>& host, const std::vector<T>& b) {
  const Device device = test_device();
  const Matrix<T> A = host.on(device);
  for (const Method method : all_methods) {
    for (const bool is_callback : {false, true}) {
      SCOPED_TRACE(testing::Message() << method_name(method) << (is_callback ? ", callback" : ""));
      const auto [report, x] =
          solve_with(device, Solver(device, method, matrix_or_callback(A, is_callback)), b,
                     {.max_iterations = 40});
      const double exact = relative_residual(host, b, x);
      EXPECT_LE(exact, report.converged() ? default_rtol<T> : 10);
      EXPECT_TRUE(report.converged() || report.residual > 0);
      for (const T element : x) EXPECT_TRUE(std::isfinite(std::abs(element)));
    }
  }
}

TEST(Success, IsNotClaimedForANanThatNoRowReads) {
  const TestMatrix<double> host = dense<double>({{-2, 0, 0}, {-3, 0, 0}, {-3, 2, 0}});
  const std::vector<double> b{2, 3.00000006, 3};
  for (const Method method : all_methods) {
    const auto [report, x] = solve_plainly(method, host, b, {.max_iterations = 400});
    for (const double element : x) EXPECT_TRUE(std::isfinite(element)) << method_name(method);
    EXPECT_NEAR(report.relative_residual, relative_residual(host, b, x), 1e-12);
  }
}

TEST(Success, IsNotClaimedForAResidualThatRoundingHasCancelled) {
  expect_truthful(dense<double>({{.06, .18}, {.06, .1800000001}}), {0, 3});
  expect_truthful(dense<float>({{.54F, .45F}, {.3F, .25001F}}), {-3, -3});
  for (int seed = 0; seed < seed_count(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    for_each_type([&]<class T>() {
      const std::vector<T> row = random.vector<T>(2);
      const T factor = random.number<T>();
      const auto apart = static_cast<Real<T>>(1 + default_rtol<T> / random.between(1, 300));
      expect_truthful(dense<T>({{row[0], row[1]}, {factor * row[0], factor * row[1] * apart}}),
                      random.vector<T>(2));
    });
  }
}

/// With b = A x rounded, the residual is all rounding errors, which only more precision can find.
template <class T, class V>
void expect_accurate(const Device& device, const Operator<T>& A, const TestMatrix<V>& host) {
  const std::vector<T> x = Random(1).vector<T>(host.rows);
  std::vector<T> b(host.rows);
  for (const auto& [row, column, value] : host.entries) b[row] += T(value) * x[column];
  Array<T> guess(device, x);
  const SolveReport report = gmres(device, A, Array<T>(device, b), guess,
                                   {.rtol = 0, .max_iterations = 0}, {.restart = 1});
  EXPECT_NEAR(report.relative_residual / relative_residual(host, b, x), 1, 0.01);
}

TEST(Success, IsJudgedInTwiceThePrecisionForEveryKindOfMatrix) {
  Random random(2);
  std::vector<int> lengths(300, 40);
  lengths[0] = 0;
  lengths[77] = 290;
  const TestMatrix<ComplexDouble> uneven = random.matrix<ComplexDouble>(lengths, 300);
  for (const char* tuning : {"encodings=none,long_row=32", "encodings=ranked+offsets+single"}) {
    const Device device = test_device({.tuning = tuning});
    for_each_type([&]<class T>() {
      const TestMatrix<T> host = as_type<T>(uneven);
      const Matrix<T> A = host.on(device);
      expect_accurate<T>(device, A, host);
      expect_accurate<T>(device, conjugate_transposed(A), host.transposed(true));
      expect_accurate<ComplexDouble>(device, A, host);
    });
  }

  const Device device = test_device({.tuning = "encodings=diagonals+mirrored"});
  const TestMatrix<ComplexDouble> band = banded<ComplexDouble>({});
  const Matrix<ComplexDouble> A = band.on(device);
  expect_accurate<ComplexDouble>(device, A, band);
  expect_accurate<ComplexDouble>(device, transposed(A), band.transposed(false));
  const auto csr = to_csr(device, A);
  expect_accurate<ComplexDouble>(device, csr.view(), band);
  const auto sell = to_sell(device, csr.view(), {16});
  expect_accurate<ComplexDouble>(device, sell.view(), band);
  const auto blocks = to_bsr(device, csr.view(), {4, 7});
  expect_accurate<ComplexDouble>(device, blocks.view(), band);
  const Array<double> triangle(device, std::vector{.1, .7, .3});
  expect_accurate<double>(device, PackedView<double>{2, Triangle::upper, triangle},
                          dense<double>({{.1, .7}, {.7, .3}}));
}

/// A path whose ends a penalty holds at `value`, which is then the solution everywhere.
template <class T>
void expect_boundary_values(int nodes, Real<T> penalty, Real<T> value) {
  TestMatrix<T> host = laplacian<T>(nodes, 1);
  std::vector<T> b(nodes);
  for (const int end : {0, nodes - 1}) {
    host.entries.push_back({end, end, penalty});
    b[end] = penalty * value;
  }
  const Device device = test_device();
  const Matrix<T> A = host.on(device);
  for (const Method method : all_methods) {
    for (const int form : {0, 1, 2}) {
      SCOPED_TRACE(testing::Message()
                   << method_name(method) << ", " << penalty << ", form " << form);
      const auto M = form == 1 ? jacobi(device, A) : Preconditioner<T>();
      const auto [report, x] =
          solve_with(device, Solver(device, method, matrix_or_callback(A, form == 2), M), b);
      EXPECT_EQ(report.reason, StopReason::converged);
      EXPECT_LE(report.iterations, 4 * nodes);
      for (const T element : x) ASSERT_LE(std::abs(element - value), 100 * default_rtol<T>);
    }
  }
}

TEST(Success, NeedsTheRowsThatAPenaltyWouldHide) {
  expect_boundary_values<double>(5, 1e12, 1);
  expect_boundary_values<double>(12, 1e6, 0.3);
  expect_boundary_values<ComplexDouble>(12, 1e60, 0.3);
  expect_boundary_values<float>(12, 1e30F, 0.3F);
}

TEST(Success, NeedsTheRowsThatAreInSmallerUnits) {
  TestMatrix<double> host = banded<double>({.rows = 60, .is_hermitian = false});
  const std::vector<double> expected = Random(3).vector<double>(host.rows);
  std::vector<double> b(host.rows);
  for (auto& [row, column, value] : host.entries) {
    if (row >= 40) value *= 1e-14;
    b[row] += value * expected[column];
  }
  for (const Method method : {Method::bicgstab, Method::gmres}) {
    const auto [report, x] = solve_plainly(method, host, b);
    EXPECT_EQ(report.reason, StopReason::converged) << method_name(method);
    for (int i = 0; i < host.rows; ++i) ASSERT_NEAR(x[i], expected[i], 1e-5) << method_name(method);
  }
}

TEST(Success, TakesNoIterationMoreWhereRowsAreAlike) {
  const TestMatrix<double> host = laplacian<double>(9, 9, 0.1);
  std::vector<double> point_source(host.rows);
  point_source[3] = 1;
  for (const Method method : all_methods) {
    const SolveReport report = solve_plainly(method, host, point_source).report;
    EXPECT_EQ(report.reason, StopReason::converged);
    EXPECT_GT(report.history.at(report.iterations - 1), 1e-8);
  }
}

template <class T>
void expect_same_at_any_scale(Method method, int form, std::initializer_list<int> exponents) {
  const Device device = test_device();
  const auto solve_times = [&](int exponent, int exponent_of_b) {
    TestMatrix<T> host = laplacian<T>(6, 5, 1);
    for (auto& entry : host.entries) entry.value *= std::ldexp(Real<T>{1}, exponent);
    std::vector<T> b(host.rows);
    for (int i = 0; i < host.rows; ++i) b[i] = std::ldexp(Real<T>(1 + i % 7) / 8, exponent_of_b);
    const Matrix<T> A = host.on(device);
    const auto M = form % 3 == 0 ? Preconditioner<T>() : block_jacobi(device, A, form);
    Solved<T> solved = solve_with(
        device, Solver(device, method, matrix_or_callback(A, form == 3), M, {.restart = 6}), b);
    for (T& element : solved.x) element *= std::ldexp(Real<T>{1}, exponent - exponent_of_b);
    return solved;
  };
  const Solved<T> usual = solve_times(0, 0);
  ASSERT_EQ(usual.report.reason, StopReason::converged);
  for (const int exponent : exponents) {
    SCOPED_TRACE(testing::Message()
                 << method_name(method) << ", form " << form << ", 2^" << exponent);
    const Solved<T> scaled = solve_times(exponent, exponent / 2);
    EXPECT_EQ(scaled.report.reason, StopReason::converged);
    EXPECT_EQ(scaled.report.iterations, usual.report.iterations);
    EXPECT_TRUE(same_bits(scaled.x, usual.x));
  }
}

TEST(Success, TakesTheSameIterationsAtAnyScaleOfA) {
  for (const Method method : all_methods) {
    for (const int form : {0, 1, 2, 3}) {
      expect_same_at_any_scale<float>(method, form, {-122, 70, 120});
      expect_same_at_any_scale<double>(method, form, {-1018, 1016});
    }
    expect_same_at_any_scale<ComplexDouble>(method, 0, {-600, 600});
  }
}

}  // namespace
}  // namespace windrow::test
