// Singular systems whose null space the caller gives.

#include <numeric>

#include "multigrid/gallery.hpp"

namespace windrow::test {
namespace {

template <class T>
T part_along(const std::vector<T>& unit, const std::vector<T>& v) {
  return std::inner_product(unit.begin(), unit.end(), v.begin(), T{}, std::plus(),
                            [](T a, T b) { return conjugate(a) * b; });
}

TEST(NullSpace, IsTakenOutOfBAndXForAHermitianMatrix) {
  const Device device = test_device();
  for_each_type([&]<class T>() {
    const TestMatrix<T> host = in_type<T>(laplacian<double>(8, 8));
    const Matrix<T> A = host.on(device);
    // The phases that `in_type` gives each unknown, relative to the first.
    TestMatrix<double> first_column{64, 1, {}};
    for (int row = 0; row < 64; ++row) first_column.entries.push_back({row, 0, 0.125});
    const std::vector<T> unit = in_type<T>(first_column).values();
    const std::vector<T> b = Random(1).vector<T>(64);
    std::vector<T> solvable = b;
    for (int row = 0; row < 64; ++row) solvable[row] -= part_along(unit, b) * unit[row];

    for (const auto& [method, name] : {std::pair{Method::cg, "amg"},
                                       {Method::bicgstab, "jacobi"},
                                       {Method::gmres, "block-jacobi"}}) {
      SCOPED_TRACE(name);
      Solver solver(device, method, A,
                    Preconditioner<T>::named(device, name, A, {.block_size = 2}));
      Array<T> x(device, unit);
      EXPECT_TRUE(solver.solve(Array<T>(device, b), x, {.null_space = unit}).converged());
      EXPECT_LE(relative_residual(host, solvable, x.to_host()), 1.1 * default_rtol<T>);
      EXPECT_LE(std::abs(part_along(unit, x.to_host())), 10 * default_rtol<T>);
      EXPECT_EQ(solve_with(device, solver, unit, {.null_space = unit}).report.reason,
                StopReason::zero_rhs);
      EXPECT_FALSE(solve_with(device, solver, b, {.max_iterations = 12}).report.converged());
    }
  });
}

TEST(NullSpace, LeavesBAloneIfItIsNotThatOfTheAdjoint) {
  const Device device = test_device();
  const TestMatrix<double> host =
      changed(laplacian<double>(5, 5), [](int i, int, double a) { return (1 + i % 3) * a; });
  const std::vector<double> b = image_of_random(host);
  const std::vector<double> ones(25, 1);
  const Solved<double> solved = solve_plainly(Method::gmres, host, b, {.null_space = ones});
  EXPECT_TRUE(solved.report.converged());
  EXPECT_LE(relative_residual(host, b, solved.x), 1e-8);
  EXPECT_NEAR(part_along(ones, solved.x), 0, 1e-12);

  // A solve must not pass by taking out what is no null space at all.
  EXPECT_FALSE(solve_plainly(Method::cg, diffusion(5), b, {.null_space = ones}).report.converged());
  Array<double> x(device, 25);
  const Matrix<double> definite = diffusion(5).on(device);
  const SolveReport misled =
      solve(device, definite, Array<double>(device, b), x, {.null_space = ones});
  EXPECT_EQ(misled.reason, StopReason::stagnated);
  EXPECT_TRUE(misled.hint.starts_with("A does not map null_space to zero"));
  expect_error([&] { solve_plainly(Method::cg, host, b, {.null_space = std::vector(50, 1.0)}); },
               invalid, {"vector 1 of null_space"});
  expect_error([&] { solve_plainly(Method::cg, host, b, {.null_space = std::vector(24, 1.0)}); },
               invalid, {"has 24 elements"});
}

}  // namespace
}  // namespace windrow::test
