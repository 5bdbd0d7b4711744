// MINRES on indefinite matrices, and the block-diagonal preconditioners that it is made for.

#include "factors/applied.hpp"
#include "solve/saddle_point.hpp"

namespace windrow::test {
namespace {

template <class T>
TestMatrix<T> indefinite(int rows) {
  return changed<T>(banded<T>({.rows = rows}),
                    [](int i, int j, T a) { return i == j && i % 3 == 0 ? -a : a; });
}

TEST(Minres, SolvesAnIndefiniteSystemWithTheBitsOfOneThread) {
  for_each_type([]<class T>() {
    const TestMatrix<T> host = indefinite<T>(90);
    const std::vector<T> b = Random(3).vector<T>(host.rows);
    for (const char* name : {"none", "jacobi", "ilu"}) {
      SCOPED_TRACE(name);
      if (on_gpu() && is_complex<T> != (name == std::string("jacobi"))) continue;
      const auto solve_on = [&](const Device& device) {
        const Matrix<T> A = host.on(device);
        const Matrix<T> definite = banded<T>({.rows = host.rows}).on(device);
        return solve_with(
            device,
            Solver(device, Method::minres, A, Preconditioner<T>::named(device, name, definite)), b);
      };
      const Solved<T> solved = solve_on(test_device());
      EXPECT_TRUE(solved.report.converged());
      EXPECT_LE(relative_residual(host, b, solved.x), default_rtol<T>);
      expect_same(solved, solve_on(Device::cpu(1)));
    }
  });
}

TEST(Minres, HasTheResidualsOfGmresAndShowsTheTrueOnesWithAPreconditioner) {
  const Device device = test_device();
  const Matrix<double> A = indefinite<double>(60).on(device);
  const Matrix<double> definite = banded<double>({.rows = 60}).on(device);
  const std::vector<double> b = Random(3).vector<double>(60);
  const auto history = [&](Method method, const Preconditioner<double>& M, int iterations) {
    return solve_with(device, Solver(device, method, A, M), b, {.max_iterations = iterations})
        .report.history;
  };
  const double of_gmres = history(Method::gmres, {}, 8).back();
  EXPECT_NEAR(history(Method::minres, {}, 9)[8], of_gmres, 1e-10 * of_gmres);
  const Preconditioner<double> M = jacobi(device, definite);
  const double exact = history(Method::minres, M, 8).back();
  EXPECT_NEAR(history(Method::minres, M, 9)[8], exact, 1e-8 * exact);
}

TEST(Minres, NamesAnIndefinitePreconditionerAndAMatrixThatIsNotSymmetric) {
  const Device device = test_device();
  const Matrix<double> A = indefinite<double>(60).on(device);
  const std::vector<double> b = Random(3).vector<double>(60);
  EXPECT_EQ(
      solve_with(device, Solver(device, Method::minres, A, jacobi(device, A)), b).report.reason,
      StopReason::indefinite);
  EXPECT_EQ(solve_plainly<double>(Method::minres, convection(5, 30), std::vector<double>(25, 1),
                                  {.max_iterations = 100})
                .report.reason,
            StopReason::not_symmetric);
}

TEST(Minres, DoesNotPassAResidualThatOnlyLooksSmall) {
  // |A| |x| is 10¹² times |b|.
  const TestMatrix<double> A = laplacian<double>(30, 1, 1e-12);
  const std::vector<double> b = Random(1).vector<double>(30);
  const Solved<double> solved = solve_plainly(Method::minres, A, b);
  EXPECT_EQ(solved.report.reason, StopReason::stagnated);
  EXPECT_NEAR(solved.report.relative_residual, relative_residual(A, b, solved.x),
              0.5 * solved.report.relative_residual);
}

TEST(BlockDiagonal, AppliesEachPartToItsRowsAndSeesTheirRefresh) {
  const Device device = test_device();
  Matrix<double> first = diagonal_matrix<double>({2}).on(device);
  const Matrix<double> second = dense<double>({{1, 0}, {1, 1}}).on(device);
  Preconditioner<double> part = jacobi(device, first);
  Preconditioner<double> M =
      block_diagonal(part, ilu(device, second), Preconditioner<double>(second), part);
  EXPECT_EQ(applied<double>(device, M, {2, 1, 5, 1, 5, 8}),
            (std::vector<double>{1, 1, 4, 1, 6, 4}));
  update_values(device, first, std::vector<double>{0});
  part.refresh(first);
  EXPECT_EQ(block_diagonal(jacobi(device, second), part).singular_row(), 2);
  const Matrix<double> whole = diagonal_matrix(std::vector<double>(6, 1)).on(device);
  expect_error([&] { M.refresh(whole); }, invalid, {"refresh each part"});
  expect_error([&] { block_diagonal(part, Preconditioner<double>()); }, invalid,
               {"part 1 is none"});
  expect_error([] { Preconditioner<double>::block_diagonal({}); }, invalid, {"no parts"});
}

Solved<double> solve_stokes(const Device& device, int side) {
  const Matrix<double> A = stokes(side).on(device);
  const Preconditioner<double> velocity = amg(device, diffusion(side).on(device));
  const Matrix<double> mass = diagonal_matrix(std::vector<double>(side * side, 1)).on(device);
  return solve_with(
      device,
      Solver(device, Method::minres, A, block_diagonal(velocity, velocity, jacobi(device, mass))),
      Random(1).vector<double>(A.rows()));
}

TEST(BlockDiagonal, SolvesStokesFlowWithTheBitsOfOneThread) {
  const Solved<double> solved = solve_stokes(test_device(), 7);
  EXPECT_TRUE(solved.report.converged());
  expect_same(solved, solve_stokes(Device::cpu(1), 7));
}

TEST(CpuBlockDiagonal, KeepsTheIterationsOfStokesFlowLevel) {
  const SolveReport fine = solve_stokes(test_device(), 64).report;
  EXPECT_TRUE(fine.converged());
  EXPECT_LT(2 * fine.iterations, 3 * solve_stokes(test_device(), 16).report.iterations);
}

}  // namespace
}  // namespace windrow::test
