// What multigrid promises on every device, apart from how well it converges.

#include <sstream>

#include "factors/applied.hpp"

namespace windrow::test {
namespace {

/// It reuses no memory, so that each array ends where a sanitizer can see it.
Device exact_device() { return test_device({.allocator = std::make_shared<CountingAllocator>()}); }

template <class T>
void expect_bits_of_one_thread(const TestMatrix<T>& host,
                               const PreconditionerOptions& options = {}) {
  const std::vector<T> r = Random(5).vector<T>(host.rows);
  const auto cycle_on = [&](const Device& device) {
    return applied(device, amg(device, host.on(device), options), r);
  };
  const std::vector<T> expected = cycle_on(Device::cpu(1, {.tuning = "isa=portable"}));
  EXPECT_TRUE(std::ranges::all_of(expected, [](T z) { return std::isfinite(std::abs(z)); }));
  EXPECT_TRUE(same_bits(cycle_on(exact_device()), expected));
}

TEST(Multigrid, HasTheBitsOfOneThreadOnEveryExhibit) {
  for (const Exhibit& exhibit : scalar_exhibits(12)) {
    SCOPED_TRACE(exhibit.name);
    expect_bits_of_one_thread(exhibit.A);
  }
}

TEST(Multigrid, HasTheBitsOfOneThreadInEveryTypeAndShapeOfBlock) {
  for_each_type([]<class T>() {
    expect_bits_of_one_thread(in_type<T>(convection(10, 1)), {.full_precision = true});
    const Truss truss(is_complex<T> ? 10 : 30, 3, sizeof(Real<T>) == 4 ? 2 : 3);
    const int dimensions = sizeof(Real<T>) == 4 ? 2 : 3;
    const std::vector<double> modes =
        rigid_body_modes(test_device(), truss.coordinates, dimensions).to_host();
    expect_bits_of_one_thread(
        changed<T>(truss.A, [](int, int, double a) { return static_cast<Real<T>>(a); }),
        {0, modes});
  });
}

TEST(Multigrid, HasTheBitsOfOneThreadOnRandomMatrices) {
  for (int seed = 0; seed < seed_count(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const int block_size = random.among({1, 1, 2, 5});
    const int rows = block_size * random.between(1, 150 / block_size);
    std::vector<int> lengths(rows);
    for (int& length : lengths)
      length = random.between(0, std::min(random.one_in(30) ? 150 : 5, rows));
    TestMatrix<double> A = random.matrix<double>(lengths, rows);
    if (random.one_in(2))
      std::ranges::copy(A.transposed(false).entries, std::back_inserter(A.entries));
    for (int row = 0; row < A.rows; ++row) A.entries.push_back({row, row, 20.0 + lengths[row]});
    const std::vector<double> modes = random.vector<double>(A.rows * random.between(0, 3));
    expect_bits_of_one_thread(A.merged(), {block_size, modes});
  }
}

TEST(Multigrid, SolvesWithTheBitsOfOneThread) {
  const TestMatrix<double> A = diffusion(24);
  const auto expected = solve_with_multigrid(Device::cpu(1), A);
  EXPECT_TRUE(expected.report.converged());
  EXPECT_GE(expected.levels.size(), 3U);
  expect_same<double>(solve_with_multigrid(test_device(), A), expected);
}

TEST(Multigrid, ReadsEveryKindOfMatrixAlike) {
  const Device device = test_device();
  const TestMatrix<float> narrow =
      changed<float>(convection(8, 1), [](int, int, double a) { return a; });
  const TestMatrix<double> host = changed(narrow, [](int, int, float a) { return a; });
  const std::vector<double> r = Random(1).vector<double>(host.rows);
  const auto cycle_with = [&](const Operator<double>& A) {
    return applied(device, Preconditioner<double>::amg(device, A, {1}), r);
  };
  const Matrix<double> A = host.on(device);
  const std::vector<double> expected = cycle_with(A);

  const Matrix<float> in_float = narrow.on(device);
  EXPECT_TRUE(same_bits(cycle_with(in_float), expected));
  const Matrix<double> mirrored = host.transposed(false).on(device);
  EXPECT_TRUE(same_bits(cycle_with(transposed(mirrored)), expected));
  const auto csr = to_csr(device, A);
  EXPECT_TRUE(same_bits(cycle_with(csr.view()), expected));
  const auto sell = to_sell(device, csr.view(), {8});
  EXPECT_TRUE(same_bits(cycle_with(sell.view()), expected));

  TestMatrix<double> halves = changed(host, [](int, int, double a) { return a / 2; });
  const auto once = halves.entries;
  halves.entries.insert(halves.entries.begin(), once.rbegin(), once.rend());
  halves = halves.by_rows();
  const Array<int> offsets(device, halves.offsets());
  const Array<int> columns(device, halves.columns());
  const Array<double> values(device, halves.values());
  EXPECT_TRUE(same_bits(cycle_with(CsrView<double>{host.rows, host.rows, offsets, columns, values}),
                        expected));
  const auto blocks = to_bsr(device, csr.view(), {4, 4});
  EXPECT_EQ(amg(device, blocks.view()).levels().at(0).block_size, 4);
}

TEST(Multigrid, FollowsAnyPowerOfTwoExactly) {
  const Device device = test_device();
  const TestMatrix<double> A = diffusion(10);
  const std::vector<double> r = Random(1).vector<double>(A.rows);
  const auto times = [](std::vector<double> v, int exponent) {
    for (double& element : v) element = std::ldexp(element, exponent);
    return v;
  };
  const std::vector<double> z = applied(device, amg(device, A.on(device)), r);
  for (const auto [of_A, of_r] : {std::array{1, 0}, {0, -900}, {-701, 0}, {901, 900}}) {
    const auto scaled =
        changed(A, [exponent = of_A](int, int, double a) { return std::ldexp(a, exponent); });
    EXPECT_TRUE(same_bits(applied(device, amg(device, scaled.on(device)), times(r, of_r)),
                          times(z, of_r - of_A)));
  }
  for (const int exponent : {-700, 700})
    EXPECT_TRUE(same_bits(
        applied(device, amg(device, A.on(device), {1, times(std::vector(100, 1.0), exponent)}), r),
        z));
}

TEST(Multigrid, ARefreshKeepsTheCoarseningAndReachesItsSolvers) {
  const Device device = test_device();
  const TestMatrix<double> first = diffusion(12);
  const std::vector<double> b = Random(1).vector<double>(first.rows);
  Matrix<double> A = first.on(device);
  Preconditioner<double> M = amg(device, A);
  Solver solver(device, Method::gmres, A, M);
  const std::vector<double> z = applied(device, M, b);
  const std::int64_t coarse_rows = M.levels().at(1).rows;
  const auto solve_after = [&](const TestMatrix<double>& next) {
    update_values(device, A, next.values());
    M.refresh(A);
    return solve_with(device, solver, b, {.max_iterations = 20}).report.reason;
  };

  EXPECT_EQ(solve_after(diffusion(
                12, [](int i, int j) { return 1e9 * (j == i + 1 ? 6 : 1); }, 1e9)),
            StopReason::converged);
  EXPECT_EQ(M.levels().at(1).rows, coarse_rows);
  EXPECT_EQ(
      solve_after(changed(first, [](int i, int j, double a) { return i == 7 && j == 7 ? 0 : a; })),
      StopReason::zero_diagonal);
  EXPECT_EQ(M.singular_row(), 7);
  EXPECT_EQ(solve_after(convection(12, 10)), StopReason::converged);
  EXPECT_EQ(solve_after(first), StopReason::converged);
  EXPECT_TRUE(same_bits(applied(device, M, b), z));

  TestMatrix<double> other = first;
  other.entries[1].column = 2;
  A = other.on(device);
  expect_error([&] { M.refresh(A); }, invalid, {"another pattern"});
  EXPECT_TRUE(same_bits(applied(device, M, b), z));
}

TEST(Multigrid, PrintsItsLevels) {
  const Device device = exact_device();
  const Matrix<double> A = diffusion(10).on(device);
  const std::int64_t before =
      device.memory_usage().held_bytes - device.memory_usage().scratch_bytes;
  const Preconditioner<double> M = amg(device, A);
  std::int64_t bytes = 0;
  for (const LevelStatistics& level : M.levels()) bytes += level.bytes;
  EXPECT_EQ(bytes, device.memory_usage().held_bytes - device.memory_usage().scratch_bytes - before);
  std::ostringstream text;
  text << M;
  for (const std::string& phrase : {std::string("2 levels"), std::string("  100           460 "),
                                    std::to_string(bytes), std::string("complexity 1.")})
    EXPECT_NE(text.str().find(phrase), std::string::npos) << text.str();
  EXPECT_TRUE(jacobi(device, A).levels().empty());
}

TEST(Multigrid, GivesBackTheMemoryThatItHasReused) {
  const Device device = test_device();
  const Matrix<double> A = diffusion(16).on(device);
  device.release_scratch();
  const std::int64_t before = device.memory_usage().held_bytes;
  amg(device, A).refresh(A);
  device.release_scratch();
  EXPECT_EQ(device.memory_usage().held_bytes, before);
}

TEST(Multigrid, SurvivesALackOfMemoryAnywhereInASetUpOrARefresh) {
  const auto allocator = std::make_shared<CountingAllocator>();
  const Device device = test_device({.allocator = allocator});
  const Matrix<double> A = diffusion(7).on(device);
  const std::vector<double> r = Random(1).vector<double>(49);
  Preconditioner<double> M = amg(device, A);
  const std::vector<double> z = applied(device, M, r);
  const std::int64_t bytes = allocator->bytes_in_use();
  const auto runs_out = [&](int after, const std::function<void()>& call) {
    allocator->failing_allocation = allocator->allocations + after;
    try {
      call();
    } catch (const Error& error) {
      return error.code() == ErrorCode::out_of_memory;
    }
    allocator->failing_allocation = -1;
    return false;
  };
  const int step = on_gpu() ? 11 : 1;
  for (int after = 0; runs_out(after, [&] { amg(device, A); }); after += step)
    EXPECT_EQ(allocator->bytes_in_use(), bytes);
  int refusals = 0;
  for (int after = 0; runs_out(after, [&] { M.refresh(A); }); after += step) {
    try {
      EXPECT_TRUE(same_bits(applied(device, M, r), z));
    } catch (const Error& error) {
      refusals += error.code() == ErrorCode::not_prepared ? 1 : 0;
    }
    M.refresh(A);
    EXPECT_TRUE(same_bits(applied(device, M, r), z));
  }
  EXPECT_GT(refusals, 0);
}

TEST(Multigrid, GathersRowsThatOutgrowEveryTable) {
  // The hub's row of A P has a column for each pair of nodes.
  constexpr int pairs = 2100;
  TestMatrix<double> A = diagonal_matrix(std::vector(2 * pairs + 1, 1.01));
  A.entries[0].value = 50;
  for (int i = 1; i < A.rows; ++i)
    A.entries.insert(A.entries.end(),
                     {{i, i % 2 == 0 ? i - 1 : i + 1, -1}, {i, 0, -0.01}, {0, i, -0.01}});
  expect_bits_of_one_thread(A, {.block_size = 1});
}

TEST(Multigrid, RefusesBadArguments) {
  const Device device = test_device();
  const Matrix<double> A = diffusion(3).on(device);
  const auto expect_refused = [&](const PreconditionerOptions& options, const char* phrase,
                                  ErrorCode code = invalid) {
    expect_error([&] { amg(device, A, options); }, code, {phrase});
  };
  expect_refused({.block_size = 2}, "does not divide the 9 rows");
  expect_refused({.block_size = -1}, "from 1 to 32");
  expect_refused({0, std::vector<double>(10, 1)}, "has 10 elements");
  expect_refused({0, std::vector<double>(33 * 9, 1)}, "up to 32 vectors");
  expect_refused({0, std::vector<double>(9, 0)}, "near_null_space is zero");
  expect_refused({0, std::vector<ComplexDouble>(9, 1)}, "is complex");
  expect_refused({0, std::vector<float>(9, nan<float>)}, "near_null_space[0] is NaN",
                 ErrorCode::not_finite);
  int calls = 0;
  expect_error([&] { Preconditioner<double>::amg(device, counted(device, A, calls)); }, invalid,
               {"callback"});
  expect_error([&] { rigid_body_modes(device, std::vector<double>(4), 3); }, invalid,
               {"4 coordinates"});
  expect_error([&] { rigid_body_modes(device, std::vector<double>(4), 4); }, invalid, {"2 or 3"});
  EXPECT_TRUE(applied(device, amg(device, TestMatrix<double>{}.on(device)), {}).empty());
  EXPECT_EQ(
      applied(device, amg(device, TestMatrix<double>{40, 40, {}}.on(device)), std::vector(40, 0.0)),
      std::vector(40, 0.0));
}

TEST(Multigrid, RigidBodyModesStrainNothing) {
  const Device device = test_device();
  for (const int dimensions : {2, 3}) {
    const Truss truss(3, 2, dimensions, 0);
    const std::vector<double> modes =
        rigid_body_modes(device, truss.coordinates, dimensions).to_host();
    ASSERT_EQ(std::ssize(modes), 3 * (dimensions - 1) * truss.A.rows);
    std::vector<double> forces(modes.size());
    for (std::size_t first = 0; first < modes.size(); first += truss.A.rows) {
      for (const auto& [row, column, value] : truss.A.entries)
        forces[first + row] += value * modes[first + column];
    }
    for (const double force : forces) EXPECT_NEAR(force, 0, 1e-12);
    // A null space must be independent.
    const Matrix<double> A = truss.A.on(device);
    EXPECT_TRUE(solve_with(device, Solver(device, Method::cg, A),
                           Random(1).vector<double>(truss.A.rows), {.null_space = modes})
                    .report.converged());
  }
}

}  // namespace
}  // namespace windrow::test
