// Why a solve ends, what it then leaves in x, and what it refuses.

#include "solve/systems.hpp"

namespace windrow::test {
namespace {

class Stopping : public testing::TestWithParam<Method> {
 protected:
  using Host = std::vector<double>;

  SolveReport solve(const SolveOptions& options = {}) { return solver.solve(b, x, options); }

  /// The report is about the x that was returned.
  void expect_truthful(const SolveReport& report) const {
    EXPECT_NEAR(report.relative_residual, relative_residual(host, b.to_host(), x.to_host()), 1e-14);
  }

  const Device device = test_device();
  const TestMatrix<double> host = banded_for<double>(GetParam());
  const Matrix<double> A = host.on(device);
  Solver<double> solver{device, GetParam(), A};
  Array<double> b{device, Random(1).vector<double>(host.rows)};
  Array<double> x{device, host.rows};
};

TEST_P(Stopping, AtTheLargerOfTheTwoTolerances) {
  const double b_norm = norm(device, b);
  const SolveReport relative = solve({.rtol = 1e-3, .atol = 1e-9});
  EXPECT_EQ(relative.reason, StopReason::converged);
  EXPECT_LE(relative.residual, 1e-3 * b_norm);
  EXPECT_GT(relative.history.at(relative.iterations - 1), 1e-3 * b_norm);
  expect_truthful(relative);
  const SolveReport absolute = solve({.rtol = 0, .atol = 1e-3 * b_norm, .start_from_zero = true});
  EXPECT_EQ(absolute.history, relative.history);
}

TEST_P(Stopping, AGuessIsUsedAndOtherwiseXIsNotRead) {
  fill(device, nan<double>, x);
  const SolveReport first = solve({.rtol = 1e-3, .start_from_zero = true});
  EXPECT_TRUE(first.converged());
  const Host guess = x.to_host();
  EXPECT_EQ(solve({.rtol = 1e-3}).iterations, 0);
  EXPECT_TRUE(same_bits(x.to_host(), guess));
  const SolveReport further = solve({.rtol = 1e-5});
  EXPECT_EQ(further.history.front(), first.residual);
  EXPECT_LE(further.relative_residual, 1e-5);
  expect_truthful(further);
}

TEST_P(Stopping, AtTheLimit) {
  for (const int limit : {0, 1, 13}) {
    fill(device, 7, x);
    const SolveReport report = solve({.max_iterations = limit, .start_from_zero = true});
    EXPECT_EQ(report.reason, StopReason::iteration_limit);
    EXPECT_FALSE(report.converged());
    EXPECT_EQ(report.iterations, limit);
    expect_truthful(report);
  }
}

TEST_P(Stopping, WhereTheMonitorCancels) {
  const SolveReport limited = solve({.max_iterations = 12});
  const Host expected = x.to_host();
  std::vector<std::int64_t> seen;
  const auto monitor = [&](const SolveProgress& progress) {
    seen.push_back(progress.iterations);
    EXPECT_NEAR(progress.residual / limited.history.at(progress.iterations), 1, 1e-6);
    EXPECT_EQ(progress.relative_residual, progress.residual / limited.history.front());
    return progress.iterations < 12;
  };
  const SolveReport report =
      solve({.start_from_zero = true, .monitor = monitor, .monitor_interval = 4});
  EXPECT_EQ(report.reason, StopReason::cancelled);
  EXPECT_EQ(seen, (std::vector<std::int64_t>{4, 8, 12}));
  EXPECT_TRUE(same_bits(x.to_host(), expected));
}

TEST_P(Stopping, AToleranceOutOfReachStagnatesThoughTheRecurrenceGetsThere) {
  Solver preconditioned(device, GetParam(), A, jacobi(device, A));
  const SolveReport report = preconditioned.solve(b, x, {.rtol = 1e-18});
  EXPECT_EQ(report.reason, StopReason::stagnated);
  EXPECT_GT(report.relative_residual, 1e-18);
  EXPECT_LT(report.relative_residual, 1e-15);
  expect_truthful(report);
}

TEST_P(Stopping, AResidualThatHasDriftedIsReplaced) {
  // The first products are a little wrong, so the recurrence converges to the wrong x.
  int calls = 0;
  const Operator<double> drifting(host.rows, [&](In<double> in, Out<double> out, void* /*stream*/) {
    multiply(device, ++calls < 3 ? 1.001 : 1, A, in, 0, out);
    return true;
  });
  const SolveReport report = Solver(device, GetParam(), drifting, jacobi(device, A))
                                 .solve(b, x, {.rtol = 1e-6, .start_from_zero = true});
  EXPECT_EQ(report.reason, StopReason::converged);
  EXPECT_LE(report.relative_residual, 1e-6);
  expect_truthful(report);
  const auto jumps = [](double before, double after) { return after > 20 * before; };
  EXPECT_NE(std::adjacent_find(report.history.begin(), report.history.end(), jumps),
            report.history.end());
}

TEST_P(Stopping, AZeroRightHandSideGivesZero) {
  fill(device, 0, b);
  fill(device, nan<double>, x);
  const SolveReport report = solve();
  EXPECT_EQ(report.reason, StopReason::zero_rhs);
  EXPECT_TRUE(report.converged());
  EXPECT_EQ(report.relative_residual, 0);
  EXPECT_EQ(x.to_host(), Host(host.rows, 0));
  EXPECT_EQ(solve_plainly<double>(GetParam(), {}, {}).report.reason, StopReason::zero_rhs);
}

TEST_P(Stopping, OneUnknownTakesOneIteration) {
  const Solved<double> solved =
      solve_plainly<double>(GetParam(), diagonal_matrix<double>({4}), {2});
  EXPECT_EQ(solved.report.reason, StopReason::converged);
  EXPECT_EQ(solved.report.iterations, 1);
  EXPECT_EQ(solved.x, Host{0.5});
}

TEST_P(Stopping, ANanOrAnInfEndsItAndLeavesXAndTheSolverUsable) {
  const Host guess(host.rows, 1);
  for (const double bad : {nan<double>, inf<double>}) {
    Host spoilt = guess;
    spoilt[5] = bad;
    x.copy_from(guess);
    EXPECT_EQ(solver.solve(Array<double>(device, spoilt), x).reason, StopReason::not_finite);
    EXPECT_EQ(x.to_host(), guess);
    x.copy_from(spoilt);
    EXPECT_EQ(solve().reason, StopReason::not_finite);

    TestMatrix<double> bad_host = host;
    bad_host.entries[9].value = bad;
    Matrix<double> changing = bad_host.on(device);
    Solver reused(device, GetParam(), changing);
    EXPECT_EQ(reused.solve(b, x, {.start_from_zero = true}).reason, StopReason::not_finite);
    EXPECT_EQ(x.to_host(), Host(host.rows, 0));
    update_values(device, changing, host.values());
    EXPECT_EQ(reused.solve(b, x, {.rtol = 1e-2}).reason, StopReason::converged);
  }
}

TEST_P(Stopping, AZeroOnTheDiagonalEndsItUntilARefresh) {
  Host diagonal(host.rows, 2);
  diagonal[77] = diagonal[200] = 0;
  Preconditioner<double> M = jacobi(device, diagonal_matrix(diagonal).on(device));
  EXPECT_EQ(M.singular_row(), 77);
  Solver preconditioned(device, GetParam(), A, M);
  const SolveReport report = preconditioned.solve(b, x);
  EXPECT_EQ(report.reason, StopReason::zero_diagonal);
  EXPECT_EQ(report.iterations, 0);
  expect_truthful(report);
  M.refresh(A);
  EXPECT_EQ(M.singular_row(), std::nullopt);
  EXPECT_TRUE(preconditioned.solve(b, x).converged());
}

TEST_P(Stopping, BadArgumentsAreRefusedAndLeaveX) {
  fill(device, 3, x);
  const auto expect_refused = [](const std::function<void()>& call, const char* phrase) {
    expect_error(call, ErrorCode::invalid_argument, {phrase});
  };
  expect_refused([&] { solve({.rtol = -1}); }, "rtol is -1");
  expect_refused([&] { solve({.rtol = nan<double>}); }, "rtol is nan");
  expect_refused([&] { solve({.atol = -1}); }, "atol is -1");
  expect_refused([&] { solve({.max_iterations = -1}); }, "max_iterations is -1");
  expect_refused([&] { solve({.monitor_interval = 0}); }, "monitor_interval is 0");
  expect_refused([&] { solver.solve(Array<double>(device, 5), x); }, "b has 5");
  expect_refused([&] { solver.solve(x, x); }, "overlaps");
  const auto again = [&](const SolveProgress& /*progress*/) { return solve().converged(); };
  expect_refused([&] { solve({.start_from_zero = true, .monitor = again}); }, "already solving");

  const Matrix<double> wide = TestMatrix<double>{2, 3, {}}.on(device);
  expect_refused([&] { Solver(device, GetParam(), wide); }, "A is 2 x 3");
  const auto small = jacobi(device, diagonal_matrix<double>({1, 2}).on(device));
  expect_refused([&] { Solver(device, GetParam(), A, small); }, "the preconditioner has 2");
  expect_refused([&] { gmres(device, A, b, x, {}, {.restart = 0}); }, "restart is 0");
  expect_refused([&] { gmres(device, A, b, x, {}, {.restart = 1001}); }, "from 1 to 1000");
  expect_refused([&] { Solver(device, static_cast<Method>(99), A); }, "the method is 99");
  EXPECT_EQ(x.to_host(), Host(host.rows, 3));
  EXPECT_TRUE(solve({.rtol = 1e-2}).converged());
}

INSTANTIATE_TEST_SUITE_P(Solvers, Stopping, testing::ValuesIn(all_methods),
                         [](const auto& tested) { return method_name(tested.param); });

TEST(Solvers, CgSaysThatAMatrixOrAPreconditionerIsIndefinite) {
  const TestMatrix<double> A = diagonal_matrix<double>({3, 2, -1});
  const std::vector<double> b{1, 1, 1};
  const Solved<double> solved = solve_plainly(Method::cg, A, b);
  EXPECT_EQ(solved.report.reason, StopReason::indefinite);
  EXPECT_EQ(solved.report.iterations, 1);
  EXPECT_EQ(solved.x, std::vector<double>(3, 0)) << "the one iterate is worse than the guess";

  const Device device = test_device();
  const Matrix<double> definite = diagonal_matrix<double>({1, 5, 2}).on(device);
  const Matrix<double> indefinite = A.on(device);
  for (const auto& M : {jacobi(device, indefinite), Preconditioner<double>(indefinite)}) {
    EXPECT_EQ(solve_with(device, Solver(device, Method::cg, definite, M), b).report.reason,
              StopReason::indefinite);
  }
}

TEST(Solvers, RoundingErrorsThatAddUpToBAreNoSolution) {
  // The third row is the sum of the others, so no x comes near.
  const TestMatrix<double> A = dense<double>({{8, 3, 3}, {4, 5, 2}, {12, 8, 5}});
  const Device device = test_device();
  const Matrix<double> matrix = A.on(device);
  for (const Method method : all_methods) {
    const Solved<double> solved =
        solve_with<double>(device, Solver(device, method, matrix, jacobi(device, matrix)),
                           {1, 1, 1}, {.max_iterations = 200});
    EXPECT_FALSE(solved.report.converged()) << method_name(method);
    EXPECT_GT(solved.report.relative_residual, 0.1) << method_name(method);
  }
}

TEST(Solvers, BicgstabTakesAnotherShadowWhereBHoldsOnlyBoundaryValues) {
  constexpr int side = 8;
  const auto is_boundary = [](int i) {
    return (i % side + 1) % side < 2 || (i / side + 1) % side < 2;
  };
  TestMatrix<double> A = laplacian<double>(side, side);
  std::vector<double> b(A.rows);
  for (auto& [row, column, value] : A.entries) {
    value = is_boundary(row) ? static_cast<double>(row == column) : 49 * value;
    b[row] = static_cast<double>(is_boundary(row));
  }
  const Device device = test_device();
  const Matrix<double> matrix = A.on(device);
  const Solved<double> solved =
      solve_with(device, Solver(device, Method::bicgstab, matrix, jacobi(device, matrix)), b);
  EXPECT_EQ(solved.report.reason, StopReason::converged);
  EXPECT_LE(relative_residual(A, b, solved.x), 1.01e-8);
  EXPECT_EQ(solve_plainly<double>(Method::bicgstab, {2, 2, {}}, {1, 1}).report.reason,
            StopReason::breakdown);
}

TEST(Solvers, GmresKeepsWhatItHasGainedOnASingularMatrix) {
  std::vector<double> b(25);
  b[0] = 1;
  for (const int limit : {20, 200}) {
    const SolveReport report =
        solve_plainly(Method::gmres, laplacian<double>(5, 5), b, {.max_iterations = limit}).report;
    EXPECT_FALSE(report.converged());
    // That is the part of b in the kernel.
    EXPECT_NEAR(report.residual, 0.2, 0.01);
  }
}

TEST(Solvers, AnUnderflowDoesNotMakeAMatrixIndefinite) {
  TestMatrix<float> A = banded<float>({});
  for (auto& entry : A.entries) entry.value *= 1e35F;
  const Device device = test_device();
  const Matrix<float> matrix = A.on(device);
  const Solved<float> solved =
      solve_with(device, Solver(device, Method::cg, matrix, jacobi(device, matrix)),
                 std::vector<float>(A.rows, 1e30F));
  EXPECT_EQ(solved.report.reason, StopReason::converged);
}

TEST(Solvers, GmresSaysWhenItCannotGoOn) {
  EXPECT_EQ(solve_plainly<double>(Method::gmres, {2, 2, {}}, {1, 1}).report.reason,
            StopReason::breakdown);
  // No polynomial of a cyclic shift gains anything before its degree reaches the order.
  TestMatrix<double> shift{40, 40, {}};
  for (int row = 0; row < 40; ++row) shift.entries.push_back({row, (row + 1) % 40, 1});
  std::vector<double> b(40);
  b[0] = 1;
  const SolveReport report = solve_plainly(Method::gmres, shift, b).report;
  EXPECT_EQ(report.reason, StopReason::stagnated);
  EXPECT_EQ(report.iterations, 30);
  EXPECT_EQ(report.residual, 1);
}

}  // namespace
}  // namespace windrow::test
