// A banded numbering, as users get it and as a solver goes over to it.

#include <numeric>

#include "solve/systems.hpp"
#include "support/counting_allocator.hpp"

namespace windrow::test {
namespace {

template <class T>
TestMatrix<T> shuffled(TestMatrix<T> A) {
  std::vector<int> numbers(A.rows);
  std::iota(numbers.begin(), numbers.end(), 0);
  Random random(31);
  for (int i = A.rows - 1; i > 0; --i) std::swap(numbers[i], numbers[random.between(0, i)]);
  for (Triplet<T>& entry : A.entries)
    entry = {numbers[entry.row], numbers[entry.column], entry.value};
  return A;
}

std::vector<int> order_of(const Device& device, const TestMatrix<double>& A) {
  return renumbering(device, A.on(device)).order.to_host();
}

TEST(Renumbering, IsAPermutationAndTheSameOnEveryDevice) {
  const Device device = test_device();
  for (int seed = 0; seed < seed_count(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    TestMatrix<double> A = random.matrix_of_shape<double>(seed);
    A.rows = A.cols = std::max(A.rows, A.cols);
    std::vector<int> order = order_of(device, A);
    EXPECT_EQ(order, order_of(Device::cpu(1), A));
    std::vector<int> all(A.rows);
    std::iota(all.begin(), all.end(), 0);
    std::sort(order.begin(), order.end());
    EXPECT_EQ(order, all);
  }
  EXPECT_TRUE(order_of(device, {}).empty());
  expect_error([&] { order_of(device, {2, 3, {}}); }, invalid, {"2 x 3", "must be square"});
}

TEST(Renumbering, OnRequestASolveHasTheSameBitsOnEveryDeviceAndTheCallersNumbering) {
  const Device device = test_device({.tuning = "replay=2"});
  for_each_type([&]<class T>() {
    for (const Method method : all_methods) {
      SCOPED_TRACE(method_name(method));
      const TestMatrix<T> host = shuffled(banded_for<T>(method, 700));
      const std::vector<T> b = Random(2).vector<T>(host.rows);
      const auto solved_on = [&](const Device& on, bool has_jacobi) {
        const Matrix<T> A = host.on(on);
        const auto M = has_jacobi ? jacobi(on, A) : Preconditioner<T>();
        return solve_with(on, Solver<T>(on, method, A, M, {.restart = 6}), b,
                          {.rtol = 1e-4, .renumbers = true});
      };
      const bool has_jacobi = is_complex<T> == (sizeof(Real<T>) == 4);
      const Solved<T> solved = solved_on(device, has_jacobi);
      EXPECT_EQ(solved.report.reason, StopReason::converged);
      EXPECT_EQ(solved.report.renumbered_iterations, solved.report.iterations);
      EXPECT_LT(relative_residual(host, b, solved.x), 1.1e-4);
      expect_same(solved, solved_on(Device::cpu(1), has_jacobi));
    }
  });
}

TEST(Renumbering, AKeptSolverFollowsNewValuesPatternsAndWishes) {
  const Device device = test_device({.tuning = "replay=2"});
  Matrix<double> A = shuffled(banded<double>({.rows = 600})).on(device);
  const std::vector<double> b = Random(3).vector<double>(A.rows());
  Preconditioner<double> M = jacobi(device, A);
  Solver<double> solver(device, Method::cg, A, M);
  const auto expect_as_new = [&](bool renumbers) {
    M.refresh(A);
    const SolveOptions options{.rtol = 1e-5, .renumbers = renumbers};
    expect_same(solve_with(device, solver, b, options),
                solve_with(device, Solver<double>(device, Method::cg, A, M), b, options));
  };
  expect_as_new(true);
  update_values(device, A, banded<double>({.rows = 600}, 2).values());
  expect_as_new(true);
  expect_as_new(false);
  A = shuffled(laplacian<double>(30, 20, 1)).on(device);
  expect_as_new(true);
}

TEST(Renumbering, AnotherPreconditionerKeepsTheCallersNumbering) {
  const Device device = test_device();
  const Matrix<double> A = banded<double>({}).on(device);
  const std::vector<double> b(A.rows(), 1);
  Solver<double> solver(device, Method::cg, A, block_jacobi(device, A, 2));
  const Solved<double> solved = solve_with(device, solver, b, {.renumbers = true});
  EXPECT_EQ(solved.report.renumbered_iterations, 0);
  expect_same(solved, solve_with(device, solver, b));
}

TEST(Renumbering, WithNoMemoryForTheCopyASolveKeepsItsBits) {
  const auto allocator = std::make_shared<CountingAllocator>();
  const Device device = test_device({.allocator = allocator});
  const Matrix<double> A = shuffled(banded<double>({.rows = 40})).on(device);
  const Array<double> b(device, std::vector<double>(A.rows(), 1));
  Array<double> x(device, A.rows());
  const auto solved = [&] {
    const SolveOptions options{.max_iterations = 3, .start_from_zero = true, .renumbers = true};
    const SolveReport report = cg(device, A, b, x, options);
    return Solved<double>{report, x.to_host()};
  };
  const Solved<double> expected = solved();
  int survived = 0;
  for (int failing = 0;; failing += 3) {
    allocator->failing_allocation = allocator->allocations + failing;
    try {
      expect_same(solved(), expected);
      if (allocator->allocations <= allocator->failing_allocation) break;
      ++survived;
    } catch (const Error& error) {
      ASSERT_EQ(error.code(), ErrorCode::out_of_memory) << error.what();
    }
  }
  EXPECT_GT(survived, 0);
}

TEST(LargeAutomatic, OnlyALongSolveInAPoorNumberingIsRenumbered) {
  const Device device = test_device();
  constexpr int side = 520;
  TestMatrix<float> grid{side * side, side * side, {}};
  for (int i = 0; i < grid.rows; ++i) {
    for (const int j : {i - side, i - 1, i, i + 1, i + side}) {
      if (j >= 0 && j < grid.rows) grid.entries.push_back({i, j, i == j ? 4.001F : -1});
    }
  }
  const TestMatrix<float> host = shuffled(grid);
  const Matrix<float> A = host.on(device);
  EXPECT_GT(renumbering(device, A).expected_gain, 2);
  EXPECT_LE(renumbering(device, grid.on(device)).expected_gain, 1);

  const std::vector<float> b = Random(4).vector<float>(A.rows());
  Solver<float> solver(device, Method::cg, A, jacobi(device, A));
  const Solved<float> solved = solve_with(device, solver, b, {.rtol = 1e-4});
  EXPECT_EQ(solved.report.reason, StopReason::converged);
  EXPECT_LT(relative_residual(host, b, solved.x), 1.1e-4);
  EXPECT_GT(solved.report.renumbered_iterations, solved.report.iterations / 2);
  EXPECT_LT(solved.report.renumbered_iterations, solved.report.iterations);
  // The method loses nothing by the move, and the copy that is kept changes no decision.
  const SolveReport stayed =
      solve_with(device, solver, b, {.rtol = 1e-4, .renumbers = false}).report;
  EXPECT_EQ(stayed.renumbered_iterations, 0);
  EXPECT_NEAR(solved.report.iterations, stayed.iterations, 2);
  expect_same(solve_with(device, solver, b, {.rtol = 1e-4}), solved);
  const SolveReport brief = solve_with(device, solver, b, {.rtol = 0.01}).report;
  EXPECT_GT(brief.iterations, 50);
  EXPECT_EQ(brief.renumbered_iterations, 0);
}

}  // namespace
}  // namespace windrow::test
