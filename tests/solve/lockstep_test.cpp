// Several right-hand sides: each has the report and the bits that it has alone.

#include "solve/systems.hpp"

namespace windrow::test {
namespace {

template <class T>
std::vector<Solved<T>> solve_columns(const Device& device, Solver<T>& solver,
                                     const std::vector<std::vector<T>>& columns, StorageOrder order,
                                     const SolveOptions& options) {
  const std::int64_t rows = std::ssize(columns[0]);
  const std::int64_t count = std::ssize(columns);
  const auto place = [&](std::int64_t i, std::int64_t j) {
    return order == StorageOrder::by_rows ? i * count + j : j * rows + i;
  };
  std::vector<T> host(rows * count);
  for (int i = 0; i < rows * count; ++i)
    host[place(i / count, i % count)] = columns[i % count][i / count];
  const Array<T> B(device, host);
  Array<T> X(device, B.size());
  const auto reports =
      solver.solve(DenseView{rows, count, order, B}, DenseView{rows, count, order, X}, options);
  host = X.to_host();
  std::vector<Solved<T>> solved;
  for (int j = 0; j < count; ++j) {
    solved.push_back({reports[j], {}});
    for (int i = 0; i < rows; ++i) solved[j].x.push_back(host[place(i, j)]);
  }
  return solved;
}

template <class T>
void check_lockstep(int seed, Method method, const char* name) {
  SCOPED_TRACE(testing::Message() << method_name(method) << " with " << name);
  const Device device = test_device({.tuning = "systems=8,encodings=offsets"});
  TestMatrix<T> host = laplacian<T>(24, 23, 0.5);
  // So many entries make it worth sharing the products with A too.
  for (const int far : {5, 7, 9}) {
    for (int i = 0; i + far < host.rows; ++i)
      host.entries.insert(host.entries.end(), {{i, i + far, -0.0625}, {i + far, i, -0.0625}});
  }
  Random random(seed);
  std::vector<std::vector<T>> columns;
  for (int j = random.among({4, 5, 9}); j > 0; --j) columns.push_back(random.vector<T>(host.rows));
  columns[1].assign(host.rows, 0);
  columns[2].assign(host.rows, 1);  // It ends early.
  columns.push_back(columns[0]);
  columns[0][7] = nan<T>;

  const Matrix<T> A = host.on(device);
  Solver<T> solver(device, method, A, Preconditioner<T>::named(device, name, A), {.restart = 5});
  const SolveOptions options{.rtol = 1e-3};
  const auto solved =
      solve_columns(device, solver, columns,
                    random.one_in(2) ? StorageOrder::by_rows : StorageOrder::by_columns, options);
  EXPECT_EQ(solved[0].report.reason, StopReason::not_finite);
  const Device cpu = Device::cpu(1);
  const Matrix<T> on_cpu = host.on(cpu);
  Solver<T> alone(cpu, method, on_cpu, Preconditioner<T>::named(cpu, name, on_cpu), {.restart = 5});
  for (std::size_t j = 1; j < columns.size(); ++j) {
    EXPECT_TRUE(solved[j].report.converged());
    expect_same(solved[j], solve_with(cpu, alone, columns[j], options));
  }
}

TEST(Lockstep, EachColumnEndsAsItWouldAlone) {
  check_lockstep<double>(1, Method::cg, "amg");
  check_lockstep<float>(2, Method::gmres, "jacobi");
  check_lockstep<std::complex<float>>(3, Method::bicgstab, "amg");
  check_lockstep<ComplexDouble>(4, Method::minres, "ilu");
  check_lockstep<float>(6, Method::bicgstab, "ilu");
  check_lockstep<double>(5, Method::bicgstab, "none");
}

TEST(Lockstep, AnAutomaticSolverStartsTheOthersWithWhatSolvedTheFirst) {
  const TestMatrix<double> host = laplacian<double>(24, 23, 0.5);
  Random random(1);
  std::vector<std::vector<double>> columns{std::vector<double>(host.rows)};
  while (columns.size() < 10) columns.push_back(random.vector<double>(host.rows));
  const Device device = test_device({.tuning = "systems=8"});
  const Matrix<double> A = host.on(device);
  Solver together(device, A);
  const auto solved = solve_columns(device, together, columns, StorageOrder::by_rows, {});
  Solver in_turn(device, A);
  for (std::size_t j = 0; j < columns.size(); ++j) {
    EXPECT_TRUE(solved[j].report.converged());
    expect_same(solved[j], solve_with(device, in_turn, columns[j]));
  }
  EXPECT_EQ(solved[9].report.attempts.at(0).why, "it solved the last system");
}

TEST(Lockstep, AnAutomaticSolverChoosesAgainForAColumnThatFails) {
  // CG solves for the first column, and only finds with the others that A is indefinite.
  const TestMatrix<double> host{
      4, 4, {{0, 0, 1}, {1, 1, 1}, {2, 2, 1}, {3, 3, 1}, {2, 3, 3}, {3, 2, 3}}};
  const Device device = test_device({.tuning = "systems=8"});
  const Matrix<double> A = host.on(device);
  Solver solver(device, A, {.preconditioner = "none"});
  const auto solved = solve_columns<double>(
      device, solver, {{1, 2, 0, 0}, {0, 0, 1, 0}, {3, 1, 0, 0}, {1, 0, 0, 1}},
      StorageOrder::by_rows, {});
  for (const Solved<double>& column : solved) EXPECT_TRUE(column.report.converged());
  EXPECT_EQ(solved[1].report.attempts.front().reason, StopReason::indefinite);
  EXPECT_EQ(solved[2].report.attempts.size(), 1);
  EXPECT_EQ(solved[3].report.attempts.size(), 2);
  EXPECT_NEAR(solved[3].x[2], 0.375, 1e-8);
}

TEST(Lockstep, ColumnsAdvanceTogetherAndEachCountsItsOwnWork) {
  const auto run = [](const char* tuning, int count) {
    const Device device = test_device({.tuning = tuning, .counters = true});
    Random random(1);
    const Matrix<double> A = random.matrix<double>(std::vector<int>(100, 100)).on(device);
    Solver solver(device, Method::gmres, A);
    std::string seen;
    const auto note = [&](const SolveProgress& now) {
      seen += std::to_string(now.column);
      return true;
    };
    device.reset_counters();
    solve_columns(device, solver, std::vector(count, random.vector<double>(100)),
                  StorageOrder::by_columns, {.max_iterations = 25, .monitor = note});
    return std::pair(seen, device.counters().flops);
  };
  const std::int64_t of_one = run("", 1).second;
  EXPECT_EQ(run("systems=4", 3), std::pair(std::string("012012"), 3 * of_one));
  EXPECT_EQ(run("systems=1", 3), std::pair(std::string("001122"), 3 * of_one));
}

TEST(Lockstep, AMonitorCancelsOneColumnAndScaledColumnsKeepUp) {
  const Device device = test_device({.tuning = "systems=4"});
  TestMatrix<double> host = banded<double>({.rows = 60});
  for (Triplet<double>& entry : host.entries) entry.value *= 1e200;
  const Matrix<double> A = host.on(device);
  const std::vector<std::vector<double>> columns(3, Random(1).vector<double>(60));
  Solver solver(device, Method::cg, A);
  const auto solved = solve_columns(
      device, solver, columns, StorageOrder::by_rows,
      {.monitor = [](const SolveProgress& now) { return now.column != 1; }, .monitor_interval = 3});
  EXPECT_EQ(solved[1].report.reason, StopReason::cancelled);
  EXPECT_EQ(solved[1].report.iterations, 3);
  expect_same(solved[2], solve_with(device, solver, columns[2]));

  Array<double> X(device, 120);
  const DenseView both{60, 2, StorageOrder::by_rows, X};
  expect_error([&] { solver.solve(both, both); }, invalid, {"X overlaps B"});
}

}  // namespace
}  // namespace windrow::test
