// Many small systems with one pattern.

#include "solve/systems.hpp"
#include "support/counting_allocator.hpp"

namespace windrow::test {
namespace {

constexpr std::array batch_methods{BatchMethod::automatic, BatchMethod::lu, BatchMethod::cg,
                                   BatchMethod::bicgstab, BatchMethod::gmres};

template <class T>
struct TestBatch {
  std::vector<TestMatrix<T>> matrices;
  std::vector<T> b;

  int rows() const { return matrices.front().rows; }
  std::vector<T> values() const {
    std::vector<T> all;
    for (const TestMatrix<T>& A : matrices) {
      for (const Triplet<T>& entry : A.entries) all.push_back(entry.value);
    }
    return all;
  }
  BatchMatrix<T> on(const Device& device) const {
    const TestMatrix<T>& A = matrices.front();
    return {device, std::ssize(matrices),
            CooView<T>{A.rows, A.cols, A.row_indices(1), A.columns(1), values(), 1}};
  }
  std::vector<T> part(const std::vector<T>& all, std::size_t system) const {
    return {all.begin() + system * rows(), all.begin() + (system + 1) * rows()};
  }
  TestBatch only(std::size_t system) const { return {{matrices[system]}, part(b, system)}; }
};

/// With a diagonal that is more or less dominant, and with shuffled and repeated entries.
template <class T>
TestBatch<T> random_batch(Random& random, int rows, int count, bool is_hermitian) {
  TestMatrix<T> links{rows, rows, {}};
  for (int i = 0; rows > 1 && i < 2 * rows; ++i) {
    const int row = random.between(0, rows - 1);
    links.entries.push_back({row, (row + random.between(1, rows - 1)) % rows, 0});
  }
  TestBatch<T> batch{{}, random.vector<T>(rows * count)};
  for (int system = 0; system < count; ++system) {
    TestMatrix<T>& A = batch.matrices.emplace_back(TestMatrix<T>{rows, rows, {}});
    const auto dominance = static_cast<Real<T>>(random.among({2, 3, 50}));
    for (const Triplet<T>& link : links.entries) {
      const T upper = random.number<T>();
      const T lower = is_hermitian ? conjugate(upper) : random.number<T>();
      A.entries.insert(A.entries.end(), {{link.row, link.column, upper},
                                         {link.column, link.row, lower},
                                         {link.row, link.row, dominance * std::abs(upper)},
                                         {link.column, link.column, dominance * std::abs(lower)}});
    }
    for (int i = 0; i < rows; ++i) A.entries.push_back({i, i, 1});
  }
  return batch;
}

template <class T>
struct SolvedBatch {
  std::vector<SystemReport> reports;
  std::vector<T> x;
};

template <class T>
SolvedBatch<T> solve_batch(const Device& device, const TestBatch<T>& batch,
                           BatchOptions options = {}) {
  Placed<T> x(device, std::vector<T>(batch.b.size(), nan<T>), true);
  options.start_from_zero = true;
  const auto reports =
      solve(device, batch.on(device), Placed<T>(device, batch.b, true), x, options);
  return {reports, x.to_host()};
}

template <class T>
void expect_as_alone_on_a_cpu(const TestBatch<T>& batch, const SolvedBatch<T>& solved,
                              const BatchOptions& options) {
  for (std::size_t i = 0; i < batch.matrices.size(); ++i) {
    const SolvedBatch<T> alone = solve_batch(
        Device::named("cpu", {.threads = 1, .tuning = "isa=portable"}), batch.only(i), options);
    EXPECT_TRUE(same_bits(batch.part(solved.x, i), alone.x)) << "system " << i;
    EXPECT_EQ(solved.reports[i].reason, alone.reports[0].reason);
    EXPECT_EQ(solved.reports[i].iterations, alone.reports[0].iterations);
  }
}

TEST(Batch, EachMethodSolvesEachSystemWithTheBitsThatItHasAlone) {
  for (int seed = 0; seed < seed_count(); ++seed) {
    Random random(seed);
    for_each_type([&]<class T>() {
      const BatchOptions options{.method = batch_methods[seed % batch_methods.size()],
                                 .restart = random.among({3, 30})};
      SCOPED_TRACE(seed);
      const auto batch =
          random_batch<T>(random, random.among({1, 3, 4, 9, 21}), random.among({1, 7, 8, 19}),
                          options.method == BatchMethod::cg);
      const Device device =
          test_device({.tuning = random.one_in(2) ? ""
                                                  : "block=64,systems=" +
                                                        std::to_string(random.among({1, 2, 8}))});
      const SolvedBatch<T> solved = solve_batch(device, batch, options);
      for (std::size_t i = 0; i < batch.matrices.size(); ++i) {
        const SystemReport& report = solved.reports[i];
        EXPECT_EQ(report.reason, StopReason::converged);
        EXPECT_EQ(report.method,
                  options.method == BatchMethod::automatic ? BatchMethod::lu : options.method);
        const double found =
            relative_residual(batch.matrices[i], batch.part(batch.b, i), batch.part(solved.x, i));
        EXPECT_LT(found, 1.1 * default_rtol<T>);
        EXPECT_NEAR(report.relative_residual, found, 20 * std::numeric_limits<Real<T>>::epsilon());
      }
      expect_as_alone_on_a_cpu(batch, solved, options);
    });
  }
}

TEST(Batch, AProductSumsEachRowFromLeftToRight) {
  const Device device = test_device();
  for_each_type([&]<class T>() {
    Random random(3);
    const auto batch = random_batch<T>(random, 13, 11, false);
    const BatchMatrix<T> A = batch.on(device);
    EXPECT_EQ(A.entries(), std::ssize(batch.matrices[0].merged().entries));
    const std::vector<T> old = random.vector<T>(batch.b.size());
    const T alpha = random.number<T>();
    Placed<T> y(device, old, true);
    multiply(device, alpha, A, Placed<T>(device, batch.b, true), 2, y);
    for (std::size_t i = 0; i < batch.matrices.size(); ++i) {
      Array<T> alone(device, batch.part(old, i));
      multiply(device, alpha, batch.matrices[i].on(device),
               Array<T>(device, batch.part(batch.b, i)), 2, alone);
      EXPECT_TRUE(same_bits(batch.part(y.to_host(), i), alone.to_host()));
    }
  });
}

TestBatch<double> two_by_two(const std::vector<std::array<double, 6>>& systems) {
  TestBatch<double> batch;
  for (const auto& [a, b, c, d, first, second] : systems) {
    batch.matrices.push_back({2, 2, {{0, 0, a}, {0, 1, b}, {1, 0, c}, {1, 1, d}}});
    batch.b.insert(batch.b.end(), {first, second});
  }
  return batch;
}

TEST(Batch, ABadSystemIsSolvedAnotherWayOrReportedAndLeavesTheOthersAlone) {
  const TestBatch<double> batch = two_by_two({{2, 1, 1, 3, 3, 4},
                                              {0, 1, 1, 0, 1, 1},
                                              {1e-300, 1, 1, 1e-300, 1, 1},
                                              {2e-200, 1e-200, 1e-200, 3e-200, 3e-200, 4e-200},
                                              {2e250, 1e250, 1e250, 3e250, 3e250, 4e250},
                                              {1e30, 0, 1, 2, 1e30, 3},
                                              {1, 1, 1, 1, 1, 2},
                                              {3, 1, 1, 1.0 / 3 + 1e-16, 0.5, 2},
                                              {2, nan<double>, 1, 3, 1, 1},
                                              {2, 1, 1, 3, inf<double>, 1},
                                              {2, 1, 1, 3, 0, 0}});
  const Device device = test_device();
  for (const BatchMethod method : batch_methods) {
    SCOPED_TRACE(static_cast<int>(method));
    const SolvedBatch<double> solved = solve_batch(device, batch, {.method = method});
    expect_as_alone_on_a_cpu(batch, solved, {.method = method});
    for (int i = 0; i < 6; ++i) {
      EXPECT_TRUE(solved.reports[i].converged() || (method != BatchMethod::automatic && i > 0))
          << i;
      for (const double element : batch.part(solved.x, i))
        EXPECT_TRUE(std::abs(element - 1) < 1e-6 || !solved.reports[i].converged()) << i;
    }
    EXPECT_FALSE(solved.reports[6].converged());
    EXPECT_FALSE(solved.reports[7].converged());
    EXPECT_FALSE(solved.reports[8].converged());
    EXPECT_EQ(solved.reports[9].reason, StopReason::not_finite);
    EXPECT_EQ(solved.reports[10].reason, StopReason::zero_rhs);
    EXPECT_TRUE(
        std::all_of(solved.x.begin(), solved.x.end(), [](double x) { return std::isfinite(x); }));
  }
  const auto reports = solve_batch(device, batch).reports;
  EXPECT_EQ(reports[1].method, BatchMethod::gmres);
  EXPECT_EQ(reports[8].reason, StopReason::not_finite);
  EXPECT_EQ(solve_batch(device, batch, {.method = BatchMethod::lu}).reports[1].reason,
            StopReason::breakdown);
  EXPECT_EQ(solve_batch(device, two_by_two({{1, 2, 2, 1, 1, -1}}), {.method = BatchMethod::cg})
                .reports[0]
                .reason,
            StopReason::indefinite);
}

TEST(Batch, RoundingErrorsDoNotCancelTheResidual) {
  Random random(8);
  TestBatch<float> batch;
  for (int system = 0; system < 400; ++system) {
    TestMatrix<float>& A = batch.matrices.emplace_back(TestMatrix<float>{3, 3, {}});
    for (int e = 0; e < 9; ++e)
      A.entries.push_back({e / 3, e % 3, std::ldexp(random.number<float>(), e / 3 * 5)});
  }
  batch.b = random.vector<float>(3 * batch.matrices.size());
  const SolvedBatch<float> solved = solve_batch(test_device(), batch, {.rtol = 1e-5});
  int converged = 0;
  for (std::size_t i = 0; i < batch.matrices.size(); ++i) {
    const double found =
        relative_residual(batch.matrices[i], batch.part(batch.b, i), batch.part(solved.x, i));
    EXPECT_NEAR(solved.reports[i].relative_residual, found, found / 100) << i;
    converged += solved.reports[i].converged() ? 1 : 0;
  }
  EXPECT_GT(converged, 20);
  EXPECT_LT(converged, 380);
}

TEST(Batch, TakesRowsAndGuessesOfAnyScale) {
  const Device device = test_device();
  const TestBatch<double> batch = two_by_two({{2e200, 1e200, 1e-200, 4e-200, 3e200, 5e-200},
                                              {1e200, 0, 0, 1e-200, 1e200, 1e-200},
                                              {2, 0, 0, 4, 2e-160, 4e-160},
                                              {2e18, 1e18, 1, 3, 0, 1},
                                              {1, 0, 1, 0, 1, 1}});
  Array<double> x(device, std::vector<double>{0, 0, 1, 7, 1, 1, 0, 0, 1, nan<double>});
  const auto reports = solve(device, batch.on(device), Array<double>(device, batch.b), x);
  const std::vector<double> found = x.to_host();
  const std::array exact{1.0, 1.0, 1.0, 1.0, 1e-160, 1e-160, -0.2, 0.4};
  for (std::size_t i = 0; i < exact.size(); ++i) EXPECT_NEAR(found[i] / exact[i], 1, 1e-6) << i;
  for (int i = 0; i < 3; ++i) EXPECT_TRUE(reports[i].converged()) << i;
  EXPECT_EQ(reports[4].reason, StopReason::not_finite);
}

TEST(Batch, APatternWithNoDiagonalGetsOtherPivots) {
  const TestBatch<double> batch{{{3, 3, {{0, 1, 2}, {1, 2, 4}, {2, 0, 8}, {2, 1, 1}}}}, {2, 8, 25}};
  EXPECT_EQ(solve_batch(test_device(), batch, {.method = BatchMethod::lu}).x,
            (std::vector<double>{3, 1, 2}));
}

TEST(Batch, ASolverKeepsItsFactorsUntilTheValuesChangeAndThenAllocatesNothing) {
  const auto allocator = std::make_shared<CountingAllocator>();
  const Device device = test_device({.allocator = allocator});
  Random random(5);
  TestBatch<double> batch = random_batch<double>(random, 6, 10, false);
  BatchMatrix<double> A = batch.on(device);
  BatchSolver solver(device, A);
  Array<double> x(device, std::ssize(batch.b));
  for (int step = 0; step < 4; ++step) {
    batch.b = random.vector<double>(batch.b.size());
    const Array<double> b(device, batch.b);
    if (step == 2) std::reverse(batch.matrices.begin(), batch.matrices.end());
    const Array<double> values(device, batch.values());
    const int before = allocator->allocations;
    if (step == 2) update_values(device, A, values);
    EXPECT_EQ(solver.solve(b, x, {.start_from_zero = true}), 0);
    EXPECT_TRUE(step == 0 || allocator->allocations == before);
    EXPECT_TRUE(same_bits(x.to_host(), solve_batch(test_device(), batch).x)) << step;
    EXPECT_EQ(solver.solve(b, x), 0);
    EXPECT_EQ(solver.reports().back().iterations, 0);  // The guess is good enough.
  }
}

TEST(Batch, TolerancesAndLimitsHoldForEachSystem) {
  Random random(6);
  const auto batch = random_batch<double>(random, 20, 3, true);
  const auto report_with = [&](BatchOptions options) {
    options.method = BatchMethod::cg;
    return solve_batch(test_device(), batch, options).reports[1];
  };
  const SystemReport limited = report_with({.max_iterations = 2});
  EXPECT_EQ(limited.reason, StopReason::iteration_limit);
  EXPECT_EQ(limited.iterations, 2);
  const SystemReport absolute = report_with({.rtol = 0, .atol = 1e-3});
  EXPECT_EQ(absolute.reason, StopReason::converged);
  EXPECT_LE(absolute.residual, 1e-3);
  EXPECT_LT(absolute.iterations, report_with({}).iterations);
  EXPECT_EQ(report_with({.rtol = 0}).reason, StopReason::stagnated);
}

TEST(LargeAutomatic, ABatchThatWouldFillTooMuchIsSolvedByIterating) {
  Random random(7);
  const auto batch = random_batch<double>(random, 3000, 2, false);
  const SolvedBatch<double> solved = solve_batch(test_device(), batch);
  EXPECT_EQ(solved.reports[1].method, BatchMethod::bicgstab);
  EXPECT_LT(relative_residual(batch.matrices[1], batch.part(batch.b, 1), batch.part(solved.x, 1)),
            1.1e-8);
  expect_error([&] { solve_batch(test_device(), batch, {.method = BatchMethod::lu}); }, invalid,
               {"choose another method"});
}

TEST(Batch, RefusesBadArgumentsAndTakesEmptyOnes) {
  const Device device = test_device();
  const std::vector offsets{0, 1, 2};
  const std::vector<double> values{1, 2, 3, 4};
  const auto build = [&](std::int64_t count, std::int64_t cols, const std::vector<int>& columns) {
    return BatchMatrix(device, count, CsrView{2, cols, offsets, columns, values});
  };
  expect_error([&] { build(3, 2, {0, 1}); }, invalid, {"values has 4 elements, but needs 6"});
  expect_error([&] { build(-1, 2, {0, 1}); }, invalid, {"count is -1"});
  expect_error([&] { build(2, 3, {0, 1}); }, invalid, {"must be square"});
  expect_error([&] { build(2, 2, {0, 2}); }, ErrorCode::invalid_matrix, {"columns[1]"});
  expect_error(
      [&] {
        BatchMatrix(device, 1, CooView<double>{1 << 30, 1 << 30});
      },
      invalid, {"may have 65536"});
  BatchMatrix A = build(2, 2, {0, 1});
  Array<double> x(device, 4);
  expect_error([&] { update_values(device, A, x.subview(0, 2)); }, invalid, {"needs 4"});
  expect_error([&] { solve(device, A, x, x); }, invalid, {"x overlaps b"});
  expect_error([&] { solve(device, A, Array<double>(device, 4), x, {.restart = 0}); }, invalid,
               {"restart is 0"});

  Array<double> none;
  EXPECT_TRUE(solve(device,
                    BatchMatrix(device, 0, CsrView<double>{2, 2, offsets, std::vector{0, 1}}), none,
                    none)
                  .empty());
  EXPECT_TRUE(
      solve(device, BatchMatrix(device, 3, CooView<double>{}), none, none).at(2).converged());
  EXPECT_FALSE(
      solve(device, BatchMatrix(device, 2, CooView<double>{2, 2}), Array<double>(device, values), x)
          .at(1)
          .converged());
}

}  // namespace
}  // namespace windrow::test
