// That each method solves, as its textbook form does, and with the same bits everywhere.

#include "solve/systems.hpp"

namespace windrow::test {
namespace {

template <class T>
Preconditioner<T> blocks_of(int height, const Device& device, const Matrix<T>& A) {
  return height == 0 ? Preconditioner<T>() : block_jacobi(device, A, height);
}

TEST(Solvers, ConvergeWithTheBitsOfThePlainestDevice) {
  for_each_type([]<class T>() {
    const Device plain = Device::cpu(1, {.tuning = "isa=portable,dots=separate,encodings=none"});
    const Device device = test_device({.tuning = "encodings=diagonals+mirrored"});
    const double rtol = sizeof(Real<T>) == 4 ? 1e-5 : 1e-8;
    for (const Method method : all_methods) {
      const TestMatrix<T> A = banded_for<T>(method, 531);
      const std::vector<T> b = Random(2).vector<T>(A.rows);
      for (const int height : {0, 1, 4}) {
        SCOPED_TRACE(testing::Message() << method_name(method) << ", blocks of " << height);
        const auto solve_on = [&](const Device& on) {
          const Matrix<T> matrix = A.on(on);
          return solve_with(
              on, Solver(on, method, matrix, blocks_of(height, on, matrix), GmresOptions{11}), b);
        };
        const Solved<T> solved = solve_on(device);
        EXPECT_EQ(solved.report.reason, StopReason::converged);
        EXPECT_LE(solved.report.relative_residual, rtol);
        EXPECT_NEAR(relative_residual(A, b, solved.x), solved.report.relative_residual, rtol / 20);
        EXPECT_EQ(std::ssize(solved.report.history), solved.report.iterations + 1);
        expect_same(solved, solve_on(plain));
      }
    }
  });
}

TEST(Solvers, NoTuningChangesABit) {
  for (const Method method : all_methods) {
    // More tiles than one block, or one thread of the CPU, takes.
    const TestMatrix<double> A = banded_for<double>(method, 8300);
    const std::vector<double> b = Random(3).vector<double>(A.rows);
    const auto solve_on = [&](const Device& device) {
      const Matrix<double> matrix = A.on(device);
      return solve_with(device, Solver(device, method, matrix, jacobi(device, matrix)), b,
                        {.rtol = 1e-3});
    };
    const Solved<double> expected = solve_on(Device::cpu(1, {.tuning = "isa=portable"}));
    ASSERT_EQ(expected.report.reason, StopReason::converged);
    for (const char* tuning :
         {"encodings=diagonals,look=1,grain=1", "encodings=none,look=16,replay=2",
          "dots=separate,fan_in=2,tiles=16,items=2"}) {
      SCOPED_TRACE(testing::Message() << method_name(method) << ", " << tuning);
      expect_same(solve_on(test_device({.tuning = tuning})), expected);
    }
  }
}

TEST(Solvers, DotsHaveTheSameBitsInEveryEncodingOfSlices) {
  for_each_type([]<class T>() {
    // Rows of several lengths, with few values, all of which fit in single precision.
    TestMatrix<T> A = banded<T>({.rows = 531});
    std::erase_if(A.entries,
                  [](const auto& e) { return e.row != e.column && (e.row + e.column) % 7 == 0; });
    for (auto& [row, column, value] : A.entries)
      value = static_cast<Real<T>>(row == column ? 9 : -1 - (row + column) % 2);
    const std::vector<T> b = Random(2).vector<T>(A.rows);
    const auto solve_on = [&](const Device& device) {
      const Matrix<T> matrix = A.on(device);
      return solve_with(device, Solver(device, Method::cg, matrix), b, {.max_iterations = 3});
    };
    const Solved<T> expected = solve_on(Device::cpu(1, {.tuning = "dots=separate"}));
    for (const char* tuning : {"encodings=none,window=1", "encodings=offsets+dictionary,window=256",
                               "encodings=lists,window=1024,grain=1",
                               "encodings=lists+single,window=256", "encodings=lists,window=1"}) {
      SCOPED_TRACE(tuning);
      expect_same(solve_on(test_device({.tuning = tuning})), expected);
    }
  });
}

TEST(Solvers, CgHasTheBitsOfItsTextbookLoopOverSeparateCalls) {
  const Device device = test_device({.tuning = "encodings=diagonals+uniform"});
  // The second has one value on each diagonal. Each is more than a family of tiles on a real GPU.
  for (const bool is_uniform : {false, true}) {
    TestMatrix<double> host = banded<double>({.rows = 140'000});
    for (auto& [row, column, value] : host.entries) {
      if (is_uniform) value = row == column ? 4.1 : -1;
    }
    const Matrix<double> A = host.on(device);
    const std::vector<double> b = Random(4).vector<double>(host.rows);
    constexpr int iterations = 2;

    Array<double> x(device, host.rows);
    Array<double> q(device, host.rows);
    Array<double> r(device, b);
    Array<double> p(device, b);
    double rho = dot(device, r, r);
    for (int i = 0; i < iterations; ++i) {
      multiply(device, A, p, q);
      const double alpha = rho / dot(device, p, q);
      linear_sum(device, alpha, p, 1, x, x);
      linear_sum(device, -alpha, q, 1, r, r);
      const double before = std::exchange(rho, dot(device, r, r));
      linear_sum(device, rho / before, p, 1, r, p);
    }
    const Solved<double> solved =
        solve_with(device, Solver(device, Method::cg, A), b,
                   {.max_iterations = iterations, .start_from_zero = true});
    EXPECT_TRUE(same_bits(solved.x, x.to_host()));
  }
}

TEST(Solvers, TakeAsManyIterationsAsTheMatrixHasEigenvalues) {
  for (const Method method : all_methods) {
    SCOPED_TRACE(method_name(method));
    std::vector<ComplexDouble> diagonal(300);
    for (int i = 0; i < 300; ++i)
      diagonal[i] = {1.0 + i % 4, needs_symmetry(method) ? 0.0 : 2.0 - i % 4};
    const SolveReport report = solve_plainly(method, diagonal_matrix(diagonal),
                                             Random(5).vector<ComplexDouble>(300), {.rtol = 1e-12})
                                   .report;
    EXPECT_EQ(report.reason, StopReason::converged);
    EXPECT_EQ(report.iterations, 4);
  }
}

TEST(Solvers, TheHistoryIsTheResidualOfEachIterate) {
  for (const Method method : all_methods) {
    SCOPED_TRACE(method_name(method));
    const TestMatrix<ComplexDouble> A = banded_for<ComplexDouble>(method);
    const std::vector<ComplexDouble> b = Random(6).vector<ComplexDouble>(A.rows);
    const std::vector<double> history =
        solve_plainly(method, A, b, {.max_iterations = 12}).report.history;
    for (const int limit : {1, 3, 10}) {
      const Solved<ComplexDouble> early = solve_plainly(method, A, b, {.max_iterations = limit});
      EXPECT_NEAR(relative_residual(A, b, early.x) * history.front() / history.at(limit), 1, 1e-9);
    }
  }
}

TEST(Solvers, ASecondGramSchmidtKeepsALongBasisOrthogonal) {
  constexpr int rows = 40;
  std::vector<double> diagonal(rows);
  for (int i = 0; i < rows; ++i) diagonal[i] = std::pow(1.5, i);
  const Device device = test_device();
  const Matrix<double> A = diagonal_matrix(diagonal).on(device);
  Array<double> x(device, rows);
  const SolveReport report = gmres(device, A, Array<double>(device, std::vector<double>(rows, 1)),
                                   x, {.rtol = 1e-7}, {.restart = 1000});
  EXPECT_EQ(report.reason, StopReason::converged);
  EXPECT_LE(report.iterations, rows);
}

TEST(Solvers, TheScaleOfBChangesOnlyTheExponents) {
  for (const Method method : all_methods) {
    const TestMatrix<float> A = banded_for<float>(method);
    const std::vector<float> b = Random(7).vector<float>(A.rows);
    const Solved<float> usual = solve_plainly(method, A, b, {.rtol = 1e-3});
    for (const int exponent : {-80, 100}) {
      SCOPED_TRACE(testing::Message() << method_name(method) << ", 2^" << exponent);
      const auto scaled = [&](std::vector<float> numbers) {
        for (float& number : numbers) number = std::ldexp(number, exponent);
        return numbers;
      };
      const Solved<float> solved = solve_plainly(method, A, scaled(b), {.rtol = 1e-3});
      EXPECT_EQ(solved.report.reason, StopReason::converged);
      EXPECT_EQ(solved.report.iterations, usual.report.iterations);
      EXPECT_LE(relative_residual(A, scaled(b), solved.x), 1.01e-3);
    }
  }
}

TEST(Solvers, CgTakesANegativeDefiniteMatrix) {
  TestMatrix<double> A = banded<double>({});
  for (auto& entry : A.entries) entry.value = -entry.value;
  const std::vector<double> b(A.rows, 1);
  const Device device = test_device();
  const Matrix<double> matrix = A.on(device);
  Array<double> x(device, A.rows);
  EXPECT_TRUE(cg(device, matrix, jacobi(device, matrix), Array<double>(device, b), x).converged());
  EXPECT_LE(relative_residual(A, b, x.to_host()), 1.01e-8);
}

}  // namespace
}  // namespace windrow::test
