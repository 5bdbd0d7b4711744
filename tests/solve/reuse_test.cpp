// A Solver in a Newton loop: its memory, its graphs, and what the Device counts.

#include "solve/systems.hpp"
#include "support/counting_allocator.hpp"

namespace windrow::test {
namespace {

TEST(SolverReuse, FollowsUpdatesAndRefreshesAsANewSolverWould) {
  // With graphs of two iterations. Symmetric values and others are encoded differently.
  const Device device = test_device({.tuning = "replay=2,encodings=diagonals+mirrored"});
  const SolveOptions options{.rtol = 1e-4};
  for (const auto& [method, height] : {std::pair{Method::bicgstab, 1}, {Method::gmres, 3}}) {
    Matrix<double> A = banded<double>({}).on(device);
    const std::vector<double> b = Random(1).vector<double>(A.rows());
    Preconditioner<double> M = block_jacobi(device, A, height);
    Solver<double> solver(device, method, A, M, {.restart = 3});
    for (int step = 0; step < 4; ++step) {
      SCOPED_TRACE(testing::Message() << method_name(method) << ", step " << step);
      const TestMatrix<double> host = banded<double>({.is_hermitian = step % 2 == 0}, step);
      if (step < 3) {
        update_values(device, A, host.values());
      } else {
        A = host.on(device);
        device.release_scratch();
      }
      M.refresh(A);
      const Solved<double> solved = solve_with(device, solver, b, options);
      EXPECT_EQ(solved.report.reason, StopReason::converged);
      const Device plain = Device::cpu(1);
      const Matrix<double> fresh = host.on(plain);
      expect_same(solved,
                  solve_with(plain,
                             Solver<double>(plain, method, fresh,
                                            block_jacobi(plain, fresh, height), {.restart = 3}),
                             b, options));
    }
    A = diagonal_matrix<double>({1}).on(device);
    expect_error([&] { solve_with(device, solver, b); }, ErrorCode::invalid_argument,
                 {"A now has 1 rows"});
  }
}

TEST(SolverReuse, APreconditionerKeepsItsValuesUntilItIsRefreshed) {
  const Device device = test_device();
  Matrix<double> A = diagonal_matrix<double>({1, 2, 3}).on(device);
  Preconditioner<double> M = jacobi(device, A);
  Solver solver(device, Method::cg, A, M);
  update_values(device, A, std::vector<double>{5, 1, 9});
  EXPECT_EQ(solve_with<double>(device, solver, {1, 1, 1}).report.iterations, 3);
  M.refresh(A);
  EXPECT_EQ(solve_with<double>(device, solver, {1, 1, 1}).report.iterations, 1);
}

TEST(SolverReuse, AWarmSolveAllocatesNothingAndKeepsNoScratch) {
  for (const Method method : all_methods) {
    SCOPED_TRACE(method_name(method));
    const auto allocator = std::make_shared<CountingAllocator>();
    const Device device = test_device({.allocator = allocator, .tuning = "replay=2"});
    const Matrix<double> A = banded_for<double>(method, 2100).on(device);
    const Array<double> b(device, std::vector<double>(A.rows(), 1));
    Array<double> x(device, A.rows());
    Solver solver(device, method, A);
    const SolveOptions options{.max_iterations = 6, .start_from_zero = true};
    const SolveReport first = solver.solve(b, x, options);
    const int allocations = allocator->allocations;
    solver.solve(b, x, options);
    EXPECT_EQ(allocator->allocations, allocations);
    device.release_scratch();
    EXPECT_EQ(device.memory_usage().scratch_bytes, 0);
    EXPECT_EQ(solver.solve(b, x, options).history, first.history);
  }
}

TEST(SolverReuse, EachAllocationMayFail) {
  const auto allocator = std::make_shared<CountingAllocator>();
  const Device device = test_device({.allocator = allocator});
  const Matrix<double> A = banded<double>({.rows = 20}).on(device);
  const Array<double> b(device, std::vector<double>(A.rows(), 1));
  Array<double> x(device, A.rows());
  device.release_scratch();
  const std::int64_t held = allocator->bytes_in_use();
  int failures = 0;
  for (bool has_failed = true; has_failed; failures += has_failed ? 1 : 0) {
    allocator->failing_allocation = allocator->allocations + failures;
    try {
      EXPECT_TRUE(gmres(device, A, jacobi(device, A), b, x, {.rtol = 0.1}).converged());
      has_failed = false;
    } catch (const Error& error) {
      ASSERT_EQ(error.code(), ErrorCode::out_of_memory) << error.what();
    }
    device.release_scratch();
    EXPECT_EQ(allocator->bytes_in_use(), held);
  }
  EXPECT_GT(failures, 5);
}

TEST(SolverReuse, ASolveCountsAsOneCallWithTheWorkOfItsProducts) {
  const Device device = test_device({.counters = true});
  const Matrix<double> A = banded<double>({}).on(device);
  const Array<double> b(device, std::vector<double>(A.rows(), 1));
  Array<double> x(device, A.rows());
  Solver solver(device, Method::bicgstab, A);
  device.reset_counters();
  solver.solve(b, x, {.max_iterations = 5});
  EXPECT_EQ(device.counters().calls, 1);
  EXPECT_EQ(device.counters().flops, (2 + 2 * 5 + 1) * (2 * A.entries()));
}

TEST(SolverReuse, TheCheckOfNumericsNamesTheElement) {
  const Device device = test_device({.check_numerics = true});
  const Matrix<double> A = banded<double>({.rows = 40}).on(device);
  std::vector<double> b(A.rows(), 1);
  for (const Method method : all_methods) {
    EXPECT_TRUE(
        solve_with(device, Solver(device, method, A), b, {.rtol = 1e-3}).report.converged());
  }
  b[7] = inf<double>;
  expect_error([&] { solve_with(device, Solver(device, Method::cg, A), b); }, ErrorCode::not_finite,
               {"cg: b[7] is Inf"});
}

}  // namespace
}  // namespace windrow::test
