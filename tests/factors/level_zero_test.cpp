#include "factors/applied.hpp"

namespace windrow::test {
namespace {

/// L U, by the textbook's ILU(0) on a dense copy whose pattern is filled to whole blocks.
template <class T>
TestMatrix<ComplexDouble> product_of_factors(const TestMatrix<T>& A, int block_size) {
  const int n = A.rows;
  std::vector a(n, std::vector<ComplexDouble>(n));
  std::vector has_block(n, std::vector<bool>(n));
  for (const auto& [row, column, value] : A.entries) {
    a[row][column] = value;
    has_block[row / block_size][column / block_size] = true;
  }
  for (int i = 0; i < n; ++i) {
    for (int k = 0; k < i; ++k) {
      a[i][k] /= a[k][k];
      for (int j = k + 1; j < n && a[i][k] != 0.0; ++j) {
        if (has_block[i / block_size][j / block_size]) a[i][j] -= a[i][k] * a[k][j];
      }
    }
  }
  std::vector product(n, std::vector<ComplexDouble>(n));
  for (int i = 0; i < n; ++i) {
    for (int k = 0; k <= i; ++k) {
      for (int j = k; j < n && a[i][k] != 0.0; ++j)
        product[i][j] += (k == i ? 1 : a[i][k]) * a[k][j];
    }
  }
  return dense(product);
}

TEST(LevelZero, HasTheTextbooksFactorsOfRandomMatrices) {
  for (int seed = 0; seed < seed_count(); ++seed) {
    with_type_of_seed(seed, [&]<class T>() {
      Random random(seed);
      const int block_size = std::array{1, 3, 1, 2, 1, 5}.at(seed % 6);
      TestMatrix<T> A =
          random_dominant<T>(random, block_size * random.between(1, 120 / block_size));
      const bool is_hermitian = seed % 5 < 2;
      if (is_hermitian)
        std::ranges::copy(A.transposed(true).entries, std::back_inserter(A.entries));
      const std::vector<T> r = random.vector<T>(A.rows);
      const Factored<T> found = factored(A.merged(), r, {.block_size = block_size});
      EXPECT_LT(relative_residual(product_of_factors(A.merged(), block_size), r, found.z),
                rounding<T>);
      EXPECT_TRUE(found.factors.is_cholesky || !is_hermitian);
      EXPECT_EQ(found.factors.mended_pivots, 0);
    });
  }
}

TEST(LevelZero, IsExactForAChainWithEveryMethod) {
  const Device device = test_device();
  const Matrix<double> A = laplacian<double>(50, 1, 0.5).on(device);
  for (const Method method : all_methods) {
    const SolveReport report =
        solve_with(device, Solver(device, method, A, ilu(device, A)), Random(1).vector<double>(50))
            .report;
    EXPECT_TRUE(report.converged()) << method_name(method);
    EXPECT_EQ(report.iterations, 1) << method_name(method);
  }
}

TEST(LevelZero, MendsAndReportsPivotsThatAreZeroOrCancel) {
  for (const TestMatrix<double>& host : {dense<double>({{2, 4, 0}, {1, 2, 1}, {0, 3, 1}}),
                                         dense<double>({{0, 1, 0}, {0, 0, 2}, {3, 0, 0}})}) {
    EXPECT_GT(factored<double>(host, {1, 2, 3}).factors.mended_pivots, 0);
    const Device device = test_device();
    const Matrix<double> A = host.on(device);
    const Preconditioner<double> M = ilu(device, A);
    EXPECT_NE(M.summary().find("had to be replaced"), std::string::npos);
    EXPECT_TRUE(solve_with<double>(device, Solver(device, Method::gmres, A, M), {1, 2, 3})
                    .report.converged());
  }
  EXPECT_EQ(factored<double>({2, 2, {}}, {1, 2}).z, (std::vector<double>{1, 2}));
}

TEST(LevelZero, PivotsWithinBlocksAndMendsSingularOnes) {
  const Factored<double> swapped =
      factored<double>(dense<double>({{0, 2}, {4, 0}}), {2, 8}, {.block_size = 2});
  EXPECT_EQ(swapped.z, (std::vector<double>{2, 1}));
  EXPECT_EQ(swapped.factors.mended_pivots, 0);
  EXPECT_EQ(factored<double>(dense<double>({{1, 2}, {3, 6}}), {1, 1}, {.block_size = 2})
                .factors.mended_pivots,
            1);
}

TEST(LevelZero, ShiftsADefiniteMatrixWhosePivotWouldBeNegative) {
  // Kershaw's example (1978).
  const TestMatrix<double> kershaw =
      dense<double>({{3, -2, 0, 2}, {-2, 3, -2, 0}, {0, -2, 3, -2}, {2, 0, -2, 3}});
  for (const double sign : {1, -1}) {
    const TestMatrix<double> host = changed(kershaw, [&](int, int, double a) { return sign * a; });
    const FactorStatistics factors = factored<double>(host, {1, 2, 3, 4}).factors;
    EXPECT_TRUE(factors.is_cholesky);
    EXPECT_GT(factors.shift, 0);
    const Device device = test_device();
    const Matrix<double> A = host.on(device);
    EXPECT_TRUE(
        solve_with<double>(device, Solver(device, Method::cg, A, ilu(device, A)), {1, 2, 3, 4})
            .report.converged());
  }
  EXPECT_FALSE(
      factored<double>(kershaw, {1, 2, 3, 4}, {.allow_cholesky = false}).factors.is_cholesky);
}

TEST(LevelZero, StaysSymmetricIfAStoredZeroHasNoMirror) {
  TestMatrix<double> A = diffusion(3);
  const std::vector<double> r = Random(1).vector<double>(9);
  const std::vector<double> expected = factored(A, r).z;
  A.entries.push_back({1, 3, 0});
  EXPECT_EQ(factored(A, r).z, expected);
}

TEST(LevelZero, ShiftsFactorsWhoseErrorsWouldOverflow) {
  TestMatrix<float> A = diagonal_matrix(std::vector<float>(200, 1));
  for (int row = 1; row < A.rows; ++row) A.entries.push_back({row, row - 1, -3});
  EXPECT_GT(factored(A, std::vector<float>(200, 1)).factors.shift, 0);
}

TEST(CpuLevelZero, TakesLinearTimeWithADenseRowAndColumn) {
  constexpr int n = 200'000;
  for (const int hub : {0, n - 1}) {
    TestMatrix<double> A = diagonal_matrix(std::vector<double>(n, 2));
    for (int i = 0; i < n; ++i)
      A.entries.insert(A.entries.end(), {{hub, i, 1e-3}, {i, hub, -1e-3}});
    EXPECT_EQ(factored(A, std::vector<double>(n, 1)).factors.entries, 3 * n - 2);
  }
}

TEST(Factors, RefreshToWhatASetUpGivesAndASolverSeesThat) {
  for (const PreconditionerOptions& options :
       {PreconditionerOptions{}, {.block_size = 2}, {.drop_tolerance = 0.01}}) {
    const Device device = test_device({.tuning = "replay=1"});
    Matrix<double> A = diffusion(8).on(device);
    const std::vector<double> b = Random(1).vector<double>(64);
    Solver solver(device, Method::bicgstab, A, ilu(device, A, options));
    EXPECT_TRUE(solve_with(device, solver, b).report.converged());
    update_values(device, A, convection(8, 3).values());
    solver.refresh();
    EXPECT_FALSE(solver.preconditioner().factors().value().is_cholesky);
    expect_same(
        solve_with(device, solver, b),
        solve_with(device, Solver(device, Method::bicgstab, A, ilu(device, A, options)), b));
  }
}

TEST(Factors, LeaveANaNToTheSolveAndTakeAnEmptyMatrix) {
  for (const PreconditionerOptions& options : {PreconditionerOptions{}, {.drop_tolerance = 0}}) {
    const Device device = test_device();
    const Matrix<double> A = dense<double>({{2, 1, 0}, {1, nan<double>, 1}, {0, 1, 2}}).on(device);
    EXPECT_EQ(solve_with<double>(device, Solver(device, Method::gmres, A, ilu(device, A, options)),
                                 {1, 1, 1})
                  .report.reason,
              StopReason::not_finite);
    EXPECT_TRUE(factored<double>({}, {}, options).z.empty());
  }
}

TEST(Factors, SurviveALackOfMemoryAnywhere) {
  for (const PreconditionerOptions& options : {PreconditionerOptions{}, {.drop_tolerance = 0}}) {
    const auto allocator = std::make_shared<CountingAllocator>();
    const Device device = test_device({.allocator = allocator});
    const Matrix<double> A = diffusion(4).on(device);
    const std::vector<double> r = Random(1).vector<double>(16);
    Preconditioner<double> M = ilu(device, A, options);
    const std::vector<double> z = applied(device, M, r);
    const std::int64_t bytes = allocator->bytes_in_use();
    int failures = 0;
    for (bool has_failed = true; has_failed; failures += has_failed ? 1 : 0) {
      allocator->failing_allocation = allocator->allocations + failures * (on_gpu() ? 5 : 1);
      try {
        M.refresh(A);
        has_failed = false;
      } catch (const Error& error) {
        EXPECT_EQ(error.code(), ErrorCode::out_of_memory);
      }
      allocator->failing_allocation = -1;
      M.refresh(A);
      EXPECT_TRUE(same_bits(applied(device, M, r), z));
      EXPECT_EQ(allocator->bytes_in_use(), bytes);
    }
    EXPECT_GT(failures, 0);
  }
}

TEST(Factors, RefuseBadArguments) {
  const Device device = test_device();
  const Matrix<double> A = diffusion(3).on(device);
  expect_error([&] { ilu(device, A, {.block_size = 2}); }, invalid, {"does not divide the 9 rows"});
  expect_error([&] { ilu(device, A, {.drop_tolerance = -1}); }, invalid, {"drop_tolerance is -1"});
  expect_error([&] { ilu(device, A, {.drop_tolerance = nan<double>}); }, invalid,
               {"drop_tolerance"});
  expect_error([&] { ilu(device, A, {.max_fill = 0.5}); }, invalid, {"max_fill is 0.5"});
  const Matrix<double> other = laplacian<double>(9, 1).on(device);
  expect_error([&] { ilu(device, A).refresh(other); }, invalid, {"another pattern"});
}

}  // namespace
}  // namespace windrow::test
