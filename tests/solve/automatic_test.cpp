#include "factors/applied.hpp"
#include "solve/saddle_point.hpp"

namespace windrow::test {
namespace {

using Names = std::vector<std::string>;

Names attempts_of(const SolveReport& report) {
  Names names;
  for (const Attempt& attempt : report.attempts)
    names.push_back(method_name(attempt.method) + (" " + attempt.preconditioner));
  return names;
}

/// Checks that the report adds up, and that one thread makes the same choices.
template <class T>
Solved<T> solved_automatically(const TestMatrix<T>& host, const std::vector<T>& b,
                               const SolveOptions& options = {}, const AutoOptions& choices = {}) {
  const auto solve_on = [&](const Device& device) {
    const Matrix<T> A = host.on(device);
    return solve_with(device, Solver(device, A, choices), b, options);
  };
  Solved<T> solved = solve_on(test_device());
  const SolveReport& report = solved.report;
  expect_same(solved, solve_on(Device::cpu(1)));
  std::int64_t iterations = 0;
  for (const Attempt& attempt : report.attempts) {
    iterations += attempt.iterations;
    EXPECT_NE(attempt.why, "");
  }
  EXPECT_EQ(report.iterations, iterations);
  EXPECT_EQ(std::ssize(report.history), iterations + 1);
  EXPECT_TRUE(all_finite(solved.x));
  const double exact = relative_residual(host, b, solved.x);
  EXPECT_LE(exact, report.converged() ? options.rtol.value_or(default_rtol<T>)
                                      : 1.001 * report.relative_residual);
  return solved;
}

SolveReport report_for(const TestMatrix<double>& A, const SolveOptions& options = {},
                       const AutoOptions& choices = {}) {
  return solved_automatically(A, image_of_random(A), options, choices).report;
}

TestMatrix<double> shifted(const TestMatrix<double>& A, double shift) {
  return changed(A, [&](int i, int j, double a) { return i == j ? a + shift : a; });
}

TEST(Automatic, SolvesSmallSystemsOfEveryKind) {
  for (const auto& [A, first] : {std::pair{diffusion(6), "cg ilu"},
                                 {shifted(diffusion(6), 50), "cg jacobi"},
                                 {shifted(diffusion(6), -1.1), "bicgstab ilu"},
                                 {convection(6, 5), "bicgstab ilu"},
                                 {stokes(4), "bicgstab ilu"},
                                 {dense<double>({{0, 1}, {-1, 0}}), "bicgstab ilu"},
                                 {laplacian<double>(5, 4), "cg ilu"}}) {
    const SolveReport report = report_for(A);
    EXPECT_TRUE(report.converged());
    EXPECT_EQ(attempts_of(report), Names{first});
  }
}

TEST(Automatic, SolvesRandomSystemsInEveryType) {
  for (int seed = 0; seed < seed_count(); ++seed) {
    with_type_of_seed(seed, [&]<class T>() {
      Random random(seed);
      const int rows = random.between(1, 80);
      TestMatrix<T> A =
          random.matrix<T>(std::vector(rows, std::min(rows, random.between(1, 4))), rows);
      for (int row = 0; row < rows; ++row) A.entries.push_back({row, (row + seed) % rows, 1});
      EXPECT_TRUE(solved_automatically(A.merged(), image_of_random(A)).report.converged());
    });
  }
}

TEST(Automatic, GivesCgToAMatrixThatIsSymmetricUpToRounding) {
  const Device device = test_device();
  for (const double error : {1e-15, 1e-6}) {
    const Matrix<double> A = changed(diffusion(6), [&](int i, int j, double a) {
                               return i < j ? a * (1 + error) : a;
                             }).on(device);
    const SolvePlan plan = plan_solve(device, A);
    EXPECT_EQ(plan.is_hermitian, error < 1e-10);
    EXPECT_TRUE(plan.has_symmetric_pattern);
    EXPECT_EQ(plan.first.method, error < 1e-10 ? Method::cg : Method::bicgstab);
  }
  const Matrix<double> saddle = stokes(3).on(device);
  EXPECT_EQ(plan_solve(device, saddle).zero_diagonals, 9);
}

TEST(Automatic, NamesASingularSystemThatHasNoSolution) {
  for (const TestMatrix<double>& A :
       {laplacian<double>(6, 5), dense<double>({{1, 2}, {3, 6}}), dense<double>({{1, 2}, {0, 0}}),
        TestMatrix<double>{3, 3, {}}}) {
    const SolveReport report = solved_automatically(A, std::vector<double>(A.rows, 1)).report;
    EXPECT_EQ(report.reason, StopReason::singular);
    EXPECT_NE(report.hint, "");
    EXPECT_LE(report.relative_residual, 1);
    EXPECT_LT(report.iterations, 200);
  }
}

TEST(Automatic, DoesNotBlameTheMatrixForAToleranceThatIsTooStrict) {
  const SolveReport report =
      solved_automatically(diffusion(6), Random(1).vector<double>(36), {.rtol = 1e-25}).report;
  EXPECT_EQ(report.reason, StopReason::stagnated);
  EXPECT_NE(report.hint.find("too strict"), std::string::npos);
  EXPECT_LT(report.relative_residual, 1e-14);
}

TEST(Automatic, KeepsWhatWorkedUntilItFails) {
  const Device device = test_device();
  Matrix<double> A = diffusion(6).on(device);
  const std::vector<double> b = Random(1).vector<double>(36);
  Solver solver(device, A);
  const Solved<double> first = solve_with(device, solver, b);
  const Solved<double> second = solve_with(device, solver, b);
  expect_same(second, first);
  EXPECT_EQ(second.report.attempts.front().why, "it solved the last system");

  update_values(device, A, shifted(diffusion(6), 1).values());
  EXPECT_GT(solve_with(device, solver, b).report.iterations, 1);
  solver.refresh();
  EXPECT_EQ(solve_with(device, solver, b).report.iterations, 1);

  const TestMatrix<double> other = convection(6, 50);
  update_values(device, A, other.values());
  const Solved<double> changed = solve_with(device, solver, b);
  EXPECT_EQ(attempts_of(changed.report), (Names{"cg ilu", "bicgstab ilu"}));
  EXPECT_LT(relative_residual(other, b, changed.x), 1e-8);
}

TEST(Automatic, FollowsWhatTheCallerFixes) {
  EXPECT_EQ(attempts_of(report_for(diffusion(5), {}, {.method = Method::gmres})),
            Names{"gmres ilu"});
  EXPECT_EQ(attempts_of(report_for(diffusion(5), {}, {.preconditioner = "AMG"})), Names{"cg amg"});
  EXPECT_EQ(attempts_of(report_for(stokes(2), {}, {.method = Method::minres})),
            Names{"minres none"});
  EXPECT_EQ(attempts_of(report_for(shifted(diffusion(4), -1.1), {}, {.preconditioner = "jacobi"})),
            (Names{"cg jacobi", "minres jacobi"}));
  const Device device = test_device();
  const Matrix<double> A = diffusion(3).on(device);
  expect_error([&] { Solver(device, A, {.preconditioner = "lu"}); }, invalid, {"must be one of"});
}

TEST(Automatic, TakesACallbackAZeroAndANaN) {
  const Device device = test_device();
  const Matrix<double> A = dense<double>({{0, 1}, {-1, 0}}).on(device);
  int calls = 0;
  const Solved<double> called =
      solve_with<double>(device, Solver(device, counted(device, A, calls)), {1, 2});
  EXPECT_EQ(attempts_of(called.report), (Names{"bicgstab none", "gmres none"}));
  EXPECT_TRUE(called.report.converged());
  EXPECT_EQ(solve_with<double>(device, Solver(device, A), {0, 0}).report.reason,
            StopReason::zero_rhs);
  EXPECT_EQ(solve_with<double>(device, Solver(device, A), {nan<double>, 0}).report.reason,
            StopReason::not_finite);
  const Matrix<double> spoilt = dense<double>({{1, inf<double>}, {0, 1}}).on(device);
  EXPECT_EQ(solve_with<double>(device, Solver(device, spoilt), {1, 1}, {.start_from_zero = true})
                .report.reason,
            StopReason::not_finite);
}

// Large systems, which would take minutes on the emulator.

TEST(LargeAutomatic, StartsWithWhatSuitsAMesh) {
  for (const auto& [A, only] : {std::pair{diffusion(101), "cg none"},
                                {diffusion(129), "cg amg"},
                                {diffusion(101, [](int i, int) { return 1 + i % 3; }), "cg amg"},
                                {shifted(diffusion(101), 4), "cg jacobi"},
                                {convection(129, 1), "bicgstab amg"},
                                {stokes(60), "minres amg"},
                                {laplacian<double>(11'000, 1, 1e-6), "cg ilu"}}) {
    const SolveReport report = report_for(A);
    EXPECT_TRUE(report.converged());
    EXPECT_EQ(attempts_of(report), Names{only});
  }
}

TEST(LargeAutomatic, MovesOnEarlyAndShowsTheMonitorOneSolve) {
  std::vector<std::int64_t> seen;
  const auto monitor = [&](const SolveProgress& now) {
    seen.push_back(now.iterations);
    return true;
  };
  const TestMatrix<double> waves = shifted(diffusion(101), -0.3);
  const SolveReport report = report_for(waves, {.monitor = monitor, .monitor_interval = 7});
  EXPECT_TRUE(report.converged());
  EXPECT_GT(report.attempts.size(), 2U);
  EXPECT_LT(report.iterations, 200);
  ASSERT_EQ(std::ssize(seen), 2 * (report.iterations / 7));
  for (std::int64_t i = 0; i < report.iterations / 7; ++i) EXPECT_EQ(seen[i], 7 * (i + 1));
  EXPECT_EQ(report_for(waves, {.max_iterations = 1}).reason, StopReason::iteration_limit);
  EXPECT_EQ(report_for(waves, {.monitor = [](const SolveProgress&) { return false; }}).reason,
            StopReason::cancelled);
}

TEST(LargeAutomatic, IsNotMisledByTheRowsOfAPenalty) {
  for (const TestMatrix<double>& plain : {shifted(diffusion(101), -0.5), stokes(60)}) {
    const TestMatrix<double> A =
        changed(plain, [](int i, int j, double a) { return i == j && i < 50 ? 1e20 : a; });
    EXPECT_TRUE(report_for(A).converged());
  }
}

TEST(LargeAutomatic, DoesNotCallASlowSystemSingular) {
  // The square of a Laplacian, on which multigrid is weak.
  const TestMatrix<double> L = laplacian<double>(120, 120).merged();
  std::vector<std::vector<std::pair<int, double>>> rows(L.rows);
  for (const auto& [row, column, value] : L.entries) rows[row].emplace_back(column, value);
  TestMatrix<double> A{L.rows, L.cols, {}};
  for (const auto& [row, middle, value] : L.entries) {
    for (const auto& [column, other] : rows[middle])
      A.entries.push_back({row, column, value * other});
  }
  EXPECT_TRUE(report_for(A.merged(), {.rtol = 1e-10}).converged());
}

TEST(LargeAutomatic, EndsSoonIfThereIsNoSolution) {
  const TestMatrix<double> floating = laplacian<double>(110, 100);
  const std::vector<double> b = Random(1).vector<double>(floating.rows);
  const SolveReport report = solved_automatically(floating, b).report;
  EXPECT_EQ(report.reason, StopReason::singular);
  EXPECT_EQ(attempts_of(report), Names{"cg amg"});
  const Device device = test_device();
  const Matrix<double> A = floating.on(device);
  const std::vector<double> constant(floating.rows, 1);
  EXPECT_TRUE(
      solve_with(device, Solver(device, A), b, {.null_space = constant}).report.converged());
}

}  // namespace
}  // namespace windrow::test
