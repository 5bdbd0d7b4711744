// Graphs and waits: the promises that only a GPU has.

#include <thread>

#include "solve/systems.hpp"
#include "support/gpu_api.hpp"

namespace windrow::test {
namespace {

TEST(GpuSolvers, ACapturableCallbackIsReplayedOnAnyStreamAndRecordedForEachSolve) {
  const auto own = make_stream();
  for (const Stream stream : {Stream(), Stream(own.get()), Stream(nullptr)}) {
    const Device device = test_device({.stream = stream});
    Matrix<double> A = banded<double>({}).on(device);
    const std::vector<double> b(A.rows(), 1);
    const SolveOptions options{.rtol = 0, .max_iterations = 40, .start_from_zero = true};
    int calls = 0;
    Solver solver(device, Method::cg, counted(device, A, calls, {.capturable = true}));
    for (const int seed : {2, 3}) {
      A = banded<double>({}, seed).on(device);
      calls = 0;
      expect_same(solve_with(device, solver, b, options),
                  solve_with(device, Solver(device, Method::cg, A), b, options));
      // Ten as they are, ten to record, a probe, and one for the true residual.
      EXPECT_EQ(calls, 22);
    }
  }
}

TEST(GpuSolvers, TheHostLooksOnlyNowAndThen) {
  const auto bytes_fetched = [](const char* tuning) {
    const Device device = test_device({.tuning = tuning, .counters = true});
    const Matrix<double> A = banded<double>({}).on(device);
    const Array<double> b(device, std::vector<double>(A.rows(), 1));
    Array<double> x(device, A.rows());
    device.reset_counters();
    EXPECT_EQ(cg(device, A, b, x, {.rtol = 0, .max_iterations = 40}).iterations, 40);
    return device.counters().bytes_to_host;
  };
  EXPECT_LT(9 * bytes_fetched(""), bytes_fetched("look=1"));
}

TEST(GpuSolvers, ADearPreconditionerIsNotQueuedInVain) {
  const Device device = test_device();
  const Matrix<double> A = diagonal_matrix<double>({1, 2, 2}).on(device);
  const Matrix<double> identity = diagonal_matrix<double>({1, 1, 1}).on(device);
  int calls = 0;
  const Preconditioner<double> M(counted(device, identity, calls, {.capturable = true}));
  EXPECT_EQ(
      solve_with<double>(device, Solver(device, Method::cg, A, M), {1, 1, 1}).report.iterations, 2);
  EXPECT_LE(calls, 5);
}

TEST(GpuSolvers, ACallbackThatCannotBeCapturedAfterAllLeavesTheSolverUsable) {
  const Device device = test_device({.tuning = "replay=2"});
  const Matrix<double> A = banded<double>({}).on(device);
  const std::vector<double> b(A.rows(), 1);
  bool waits = true;
  const auto apply = [&](In<double> x, Out<double> y, void* /*stream*/) {
    multiply(device, A, x, y);
    if (waits) device.synchronize();
    return true;
  };
  Solver<double> solver(device, Method::cg, {A.rows(), apply, {.capturable = true}});
  expect_error([&] { solve_with(device, solver, b); }, ErrorCode::not_prepared,
               {"marked capturable"});
  waits = false;
  EXPECT_TRUE(solve_with(device, solver, b, {.rtol = 1e-3}).report.converged());
}

TEST(GpuSolvers, ASolveGoesOnWhenAnotherThreadSpoilsItsCapture) {
  const Device device = test_device({.tuning = "replay=2"});
  const Matrix<double> A = banded<double>({}).on(device);
  const std::vector<double> b(A.rows(), 1);
  for (const Method method : all_methods) {
    SCOPED_TRACE(method_name(method));
    const Solved<double> expected =
        solve_with(device, Solver<double>(device, method, A, {}, {.restart = 4}), b);
    int disturbances = 0;
    const auto apply = [&, usual = device.stream()](In<double> x, Out<double> y, void* stream) {
      if (stream != usual) {
        std::thread(wait_for_whole_gpu, device.index()).join();
        ++disturbances;
      }
      multiply(device, A, x, y);
      return true;
    };
    Solver<double> solver(device, method, {A.rows(), apply, {.capturable = true}}, {},
                          {.restart = 4});
    for (const int solves : {1, 2}) {
      expect_same(solve_with(device, solver, b), expected);
      EXPECT_EQ(disturbances, solves);
    }
  }
}

TEST(GpuSolvers, ASolveRefusesTheCallersCaptureAndHostMemory) {
  const Device device = test_device();
  const Matrix<double> A = banded<double>({}).on(device);
  const std::vector<double> ones(A.rows(), 1);
  const Array<double> b(device, ones);
  Array<double> x(device, A.rows());
  Solver solver(device, Method::cg, A);
  const auto replay = capture(device.stream(), [&] {
    expect_error([&] { solver.solve(b, x); }, ErrorCode::not_prepared, {"cannot solve"});
    fill(device, 1, x);
  });
  replay();
  expect_error([&] { solver.solve(ones, x); }, ErrorCode::wrong_memory, {"cg: b"});

  const Device cpu = Device::cpu(1);
  const Matrix<double> on_cpu(cpu, A);
  expect_error([&] { cg(device, on_cpu, b, x, {.start_from_zero = true}); },
               ErrorCode::wrong_memory, {"Matrix is on cpu"});
  expect_error([&] { cg(device, A, jacobi(cpu, on_cpu), b, x); }, ErrorCode::wrong_memory,
               {"preconditioner is on cpu"});
  EXPECT_EQ(x.to_host(), ones);
}

}  // namespace
}  // namespace windrow::test
