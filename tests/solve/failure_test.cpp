// That a solve which fails returns the best x that it has seen, and says what went wrong.

#include "solve/systems.hpp"

namespace windrow::test {
namespace {

double least_of(const std::vector<double>& history) {
  double least = history.front();
  for (const double residual : history) least = residual < least ? residual : least;
  return least;
}

TEST(Failure, CgReturnsTheIterateBeforeASingularMatrixSpoilsIt) {
  const TestMatrix<double> path = laplacian<double>(4, 1);
  const std::vector<double> b{1, 0, 0, -0.999999};
  const auto [report, x] = solve_plainly(Method::cg, path, b);
  EXPECT_FALSE(report.converged());
  EXPECT_LE(report.iterations, 10);
  EXPECT_LT(report.residual, 1e-6);
  EXPECT_NEAR(relative_residual(path, b, x), report.relative_residual, 1e-12);
  EXPECT_NEAR(x[0] - x[3], 3, 1e-5);
}

TEST(Failure, ASlightlyInconsistentNeumannProblemKeepsWhatWasGained) {
  for_each_type([]<class T>() {
    const TestMatrix<T> host = laplacian<T>(7, 6);
    const auto excess = static_cast<Real<T>>(300 * default_rtol<T>);
    std::vector<T> b(host.rows);
    b[1] = 1 + excess;
    b[30] = -1;
    const Device device = test_device();
    const Matrix<T> A = host.on(device);
    for (const Method method : all_methods) {
      for (const auto& M : {Preconditioner<T>(), jacobi(device, A)}) {
        SCOPED_TRACE(method_name(method));
        const auto [report, x] =
            solve_with(device, Solver(device, method, A, M), b, {.max_iterations = 100});
        EXPECT_FALSE(report.converged());
        EXPECT_LT(relative_residual(host, b, x), excess);
        EXPECT_TRUE(method != Method::cg || report.iterations < 60) << report.iterations;
      }
    }
  });
}

TEST(Failure, AtTheLimitXIsNeverMuchWorseThanTheBest) {
  for (int seed = 0; seed < seed_count(); ++seed) {
    Random random(seed);
    const int rows = random.between(3, 12);
    const auto host = random.matrix<double>(std::vector(rows, 3), rows);
    const std::vector<double> b = random.vector<double>(rows);
    for (const Method method : all_methods) {
      SCOPED_TRACE(testing::Message() << method_name(method) << ", seed " << seed);
      const auto [report, x] =
          solve_plainly(method, host, b, {.max_iterations = random.between(1, 25)});
      const double least = least_of(report.history) / report.history.front();
      EXPECT_LE(relative_residual(host, b, x), std::max(10 * least, 1e-8));
    }
  }
}

TEST(Failure, CgReturnsItsLastIterateThoughTheResidualHasRisenALittle) {
  const TestMatrix<double> host = laplacian<double>(8, 1, 0.01);
  std::vector<double> b(host.rows, 1);
  b[0] = 2;
  const SolveReport report = solve_plainly(Method::cg, host, b, {.max_iterations = 1}).report;
  EXPECT_EQ(report.reason, StopReason::iteration_limit);
  EXPECT_GT(report.relative_residual, 1);
}

TEST(Failure, CgSaysThatAMatrixOrAPreconditionerIsNotSymmetric) {
  const TestMatrix<double> host = dense<double>({{1, 0, 0}, {-1, 2, -1}, {0, 0, 1}});
  const SolveReport report =
      solve_plainly(Method::cg, host, {1, 0, 1}, {.max_iterations = 300}).report;
  EXPECT_EQ(report.reason, StopReason::not_symmetric);
  EXPECT_LE(report.residual, 10 * least_of(report.history));
  // Where the rows of the identity hold from the start, the rest is symmetric.
  EXPECT_EQ(solve_plainly(Method::cg, host, {0, 1, 0}).report.reason, StopReason::converged);

  const Device device = test_device();
  const Matrix<double> symmetric = diagonal_matrix<double>({1, 2, 3}).on(device);
  const Matrix<double> skewed = dense<double>({{1, 0, 0}, {-9, 2, -9}, {0, 0, 1}}).on(device);
  Solver solver(device, Method::cg, symmetric, Preconditioner<double>(skewed));
  EXPECT_EQ(solve_with<double>(device, solver, {1, 0, 1}, {.max_iterations = 100}).report.reason,
            StopReason::not_symmetric);
}

TEST(Failure, BlockJacobiFindsABlockThatIsSingularUpToRounding) {
  const Device device = test_device();
  const auto is_singular = [&]<class T>(const TestMatrix<T>& A) {
    return block_jacobi(device, A.on(device), A.rows).singular_row().has_value();
  };
  EXPECT_TRUE(is_singular(dense<double>({{.1, .3}, {.3, .9}})));
  EXPECT_TRUE(is_singular(dense<float>({{.1F, .3F}, {.3F, .9F}})));
  EXPECT_TRUE(is_singular(dense<double>({{1, .7, .3}, {.1, 0, 0}, {.3, 0, 0}})));
  EXPECT_TRUE(is_singular(dense<double>({{1e-310}})));
  EXPECT_FALSE(is_singular(dense<double>({{.1, .3}, {.3, .900000000001}})));
  EXPECT_FALSE(is_singular(dense<double>({{1e30, -1}, {-1, 2e-20}})));

  for (int seed = 0; seed < seed_count(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    for_each_type([&]<class T>() {
      const int order = random.between(2, 8);
      std::vector<std::vector<T>> rows(order);
      for (auto& row : rows) row = random.vector<T>(order);
      EXPECT_FALSE(is_singular(dense(rows)));
      const T factor = random.number<T>();
      for (int j = 0; j < order; ++j) rows.back()[j] = factor * rows[0][j];
      EXPECT_TRUE(is_singular(dense(rows)));
    });
  }
}

}  // namespace
}  // namespace windrow::test
