#include "factors/applied.hpp"

namespace windrow::test {
namespace {

/// With its rows in a random order, and rows and columns scaled by up to 2 to this power.
template <class T>
TestMatrix<T> disguised(const TestMatrix<T>& A, Random& random, int bits) {
  std::vector<int> places(A.rows);
  std::vector<int> exponents(A.rows);
  for (int i = 0; i < A.rows; ++i) {
    places[i] = i;
    std::swap(places[i], places[random.between(0, i)]);
    exponents[i] = random.between(-bits, bits);
  }
  TestMatrix<T> result{A.rows, A.cols, {}};
  for (const auto& [row, column, value] : A.entries)
    result.entries.push_back(
        {places[row], column,
         value * std::ldexp(Real<T>{1}, exponents[places[row]] + exponents[column])});
  return result;
}

TEST(Threshold, CompleteFactorsSolveRandomMatricesWithNoUsefulDiagonal) {
  for (int seed = 0; seed < seed_count(); ++seed) {
    with_type_of_seed(seed, [&]<class T>() {
      Random random(seed);
      const TestMatrix<T> A =
          disguised(random_dominant<T>(random, random.between(1, 150)), random, sizeof(Real<T>));
      const std::vector<T> b = image_of_random(A);
      EXPECT_LT(relative_residual(A, b, factored(A, b, {.drop_tolerance = 0}).z), 10 * rounding<T>);
    });
  }
}

TEST(Threshold, SwapsColumnsWhereAPivotCancels) {
  const TestMatrix<double> A = dense<double>({{1, 1, 1}, {1, 1, -1}, {1, -1, -1}});
  for (int seed = 0; seed < 6; ++seed) {
    Random random(seed);
    const TestMatrix<double> shuffled = disguised(A, random, 0);
    const Factored<double> found = factored<double>(shuffled, {1, 2, 3}, {.drop_tolerance = 0});
    EXPECT_LT(relative_residual<double>(shuffled, {1, 2, 3}, found.z), 1e-15);
    EXPECT_EQ(found.factors.mended_pivots, 0);
  }
  // The same within panels of long rows, for a matrix of signs.
  Random random(1);
  std::vector signs(60, std::vector<double>(60));
  for (auto& row : signs) std::ranges::generate(row, [&] { return random.among({-1, 1}); });
  const std::vector<double> b = random.vector<double>(60);
  EXPECT_LT(relative_residual(dense(signs), b, factored(dense(signs), b, {.drop_tolerance = 0}).z),
            1e-9);
}

TEST(Threshold, UsesCholeskyOnlyForADefiniteMatrix) {
  for_each_type([]<class T>() {
    for (const auto& [factor, shift] : {std::pair{1.0, 0.0}, {-1, 0}, {1, -1.1}}) {
      const auto change = [times = factor, plus = shift](int i, int j, double a) {
        return times * a + (i == j ? plus : 0);
      };
      const TestMatrix<T> A = in_type<T>(changed(diffusion(on_gpu() ? 8 : 14), change));
      const std::vector<T> b = image_of_random(A);
      const Factored<T> found = factored(A, b, {.drop_tolerance = 0});
      EXPECT_EQ(found.factors.is_cholesky, shift == 0);
      EXPECT_LT(relative_residual(A, b, found.z), 100 * rounding<T>);
    }
  });
}

TEST(Threshold, SolvesASingularSystemThatHasASolution) {
  for (const TestMatrix<double>& A :
       {laplacian<double>(4, 3), dense<double>({{1, 2, 0}, {0, 0, 0}, {2, 4, 0}}),
        dense<double>({{0, 1, 2}, {-1, 0, 3}, {-2, -3, 0}})}) {
    const std::vector<double> b = image_of_random(A);
    const Factored<double> found = factored(A, b, {.drop_tolerance = 0});
    EXPECT_GT(found.factors.mended_pivots, 0);
    EXPECT_LT(relative_residual(A, b, found.z), 1e-13);
  }
}

TEST(CpuThreshold, TradesEntriesForIterationsWithinTheLimitOfFill) {
  const Device device = test_device();
  for (const auto& [host, method] :
       {std::pair{diffusion(40), Method::cg}, {convection(40, 1), Method::gmres}}) {
    const Matrix<double> A = host.on(device);
    std::int64_t entries = 0;
    std::int64_t iterations = 1000;
    for (const double tolerance : {0.1, 0.01, 1e-4, 0.0}) {
      const Preconditioner<double> M = ilu(device, A, {.drop_tolerance = tolerance});
      const SolveReport report =
          solve_with(device, Solver(device, method, A, M), image_of_random(host)).report;
      EXPECT_TRUE(report.converged());
      EXPECT_LT(report.iterations, iterations);
      iterations = report.iterations;
      EXPECT_GT(M.factors().value().entries, entries);
      entries = M.factors().value().entries;
    }
    // A's own order would fill the band, with 128,000.
    EXPECT_LT(entries, 45'000);
    const FactorStatistics limited = ilu(device, A, {.max_fill = 3}).factors().value();
    EXPECT_LE(limited.entries, 3 * A.entries());
    EXPECT_GT(limited.entries, A.entries());
    EXPECT_GT(limited.drop_tolerance, 0);
  }
}

TEST(Threshold, CompleteFactorsKeepTheGrowthOfTheInverse) {
  TestMatrix<double> A = diagonal_matrix(std::vector<double>(100, 1));
  for (int i = 1; i < A.rows; ++i) A.entries.push_back({i - 1, i, -2});
  std::vector<double> b(A.rows, -1);
  b.back() = 1;
  EXPECT_EQ(factored(A, b, {.drop_tolerance = 0}).z, std::vector<double>(A.rows, 1));
}

TEST(Threshold, KeepsAPivotThatOnlyDoublePrecisionResolves) {
  const TestMatrix<float> A = dense<float>({{1, 2}, {1, 2 + 0x1p-21F}});
  EXPECT_EQ(factored<float>(A, {1, 1}, {.drop_tolerance = 0}).factors.mended_pivots, 0);
}

TEST(CpuThreshold, FindsAnotherOrderIfSwapsSpoilTheFirst) {
  const TestMatrix<double> plain = diffusion(70);
  const TestMatrix<double> waves =
      changed(plain, [](int i, int j, double a) { return i == j ? 1e-3 : a; });
  const std::vector<double> b = image_of_random(waves);
  const Factored<double> found = factored(waves, b, {.drop_tolerance = 0});
  EXPECT_LT(relative_residual(waves, b, found.z), 1e-9);
  EXPECT_LT(found.factors.entries, 4 * factored(plain, b, {.drop_tolerance = 0}).factors.entries);
}

TEST(CpuThreshold, PutsADenseRowLast) {
  constexpr int n = 100'000;
  TestMatrix<double> A = diagonal_matrix(std::vector<double>(n, 2));
  for (int i = 1; i < n; ++i) A.entries.insert(A.entries.end(), {{0, i, 1}, {i, 0, -1}});
  EXPECT_EQ(factored(A, std::vector<double>(n, 1), {.drop_tolerance = 0}).factors.entries,
            3 * n - 2);
}

}  // namespace
}  // namespace windrow::test
