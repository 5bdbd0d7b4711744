// How well multigrid converges. Every device has the CPU's bits, so the CPU alone is asked.

#include "multigrid/gallery.hpp"

namespace windrow::test {
namespace {

template <class T>
void expect_solved(const TestMatrix<T>& A, const Cycled<T>& solved, double most_iterations) {
  EXPECT_EQ(solved.report.reason, StopReason::converged);
  EXPECT_LE(relative_residual(A, image_of_random(A), solved.x), default_rtol<T>);
  EXPECT_LE(solved.report.iterations, most_iterations);
  EXPECT_LE(solved.complexity(), 3);
}

TEST(CpuMultigrid, SolvesEveryExhibitAboutAsFastAsPlainPoisson) {
  constexpr int usual = 11;
  for (const Exhibit& exhibit : scalar_exhibits(64)) {
    SCOPED_TRACE(exhibit.name);
    const auto solved = solve_with_multigrid(test_device(), exhibit.A, exhibit.method);
    expect_solved(exhibit.A, solved, exhibit.most_iterations * usual);
  }
}

TEST(CpuMultigrid, SolvesInEveryTypeAndEitherPrecision) {
  for_each_type([]<class T>() {
    for (const bool full_precision : {false, true}) {
      const PreconditionerOptions options{.full_precision = full_precision};
      for (const TestMatrix<T>& A :
           {in_type<T>(diffusion(40)), in_type<T>(laplacian<double>(40, 40))})
        expect_solved(A, solve_with_multigrid(test_device(), A, Method::cg, options), 15);
      const TestMatrix<T> flow = in_type<T>(convection(40, 1));
      expect_solved(flow, solve_with_multigrid(test_device(), flow, Method::bicgstab, options), 12);
    }
  });
}

TEST(CpuMultigrid, TakesHardlyMoreIterationsForTenTimesTheUnknowns) {
  const auto iterations = [](int side) {
    return solve_with_multigrid(test_device(), diffusion(side)).report.iterations;
  };
  EXPECT_LE(10 * iterations(127), 13 * iterations(40));
}

TEST(CpuMultigrid, FindsTheBlocksOfElasticityAndGainsFromItsModes) {
  const Device device = test_device();
  for (const int dimensions : {2, 3}) {
    SCOPED_TRACE(dimensions);
    const Truss truss(dimensions == 2 ? 120 : 40, dimensions == 2 ? 12 : 4, dimensions);
    const Array<double> modes = rigid_body_modes(device, truss.coordinates, dimensions);
    const auto with_modes =
        solve_with_multigrid(device, truss.A, Method::cg, {.near_null_space = modes});
    expect_solved(truss.A, with_modes, 20);
    EXPECT_EQ(with_modes.levels.at(0).block_size, dimensions);
    EXPECT_EQ(with_modes.levels.at(1).block_size, 3 * (dimensions - 1));

    const auto without = solve_with_multigrid(device, truss.A);
    expect_solved(truss.A, without, 120);
    EXPECT_GE(without.report.iterations, 2 * with_modes.report.iterations);
    expect_solved(truss.A, solve_with_multigrid(device, truss.A, Method::cg, {1, modes}), 40);

    const Truss floating(20, 5, dimensions, 0);
    const Array<double> motions = rigid_body_modes(device, floating.coordinates, dimensions);
    expect_solved(floating.A, solve_with_multigrid(device, floating.A, Method::cg, {0, motions}),
                  20);
  }
  EXPECT_EQ(solve_with_multigrid(device, diffusion(24)).levels.at(0).block_size, 1);
}

TEST(CpuMultigrid, FindsTheFewRowsThatSetTheLargestEigenvalue) {
  TestMatrix<double> A = diffusion(6);
  for (A.cols = A.rows = 36; A.rows < 150'000; A.cols = ++A.rows)
    A.entries.push_back({A.rows, A.rows, 1});
  expect_solved(A, solve_with_multigrid(test_device(), A), 8);
}

TEST(CpuMultigrid, TellsTheNullSpaceOfALongFreeBeamFromItsBending) {
  const Device device = test_device();
  for (const int length : {100, 160, 240}) {
    const Truss beam(length, 8, 2, 0);
    const Matrix<double> A = beam.A.on(device);
    const Array<double> modes = rigid_body_modes(device, beam.coordinates, 2);
    const auto solved = solve_with(
        device, Solver(device, Method::cg, A, amg(device, A, {0, modes})),
        Random(1).vector<double>(beam.A.rows), {.max_iterations = 40, .null_space = modes});
    EXPECT_EQ(solved.report.reason, StopReason::converged) << length;
  }
}

TEST(CpuMultigrid, GmresAllowsForItsRoundingErrors) {
  // A stiff body whose boundary is moved by rows of the identity.
  const auto A =
      changed(diffusion(40), [](int i, int j, double a) { return i < 40 ? i == j : 1e7 * a; });
  std::vector<double> b(A.rows);
  std::fill_n(b.begin(), 40, 1);
  const Device device = test_device();
  const Matrix<double> matrix = A.on(device);
  const auto solved = solve_with(device, Solver(device, Method::gmres, matrix, amg(device, matrix)),
                                 b, {.rtol = 1e-6, .max_iterations = 30});
  EXPECT_EQ(solved.report.reason, StopReason::converged);
}

TEST(CpuMultigrid, ARefreshCoarsensWhatTheSmootherCanNoLongerSolve) {
  const Device device = test_device();
  const TestMatrix<double> later = diffusion(40);
  for (const int damped_rows : {800, 1600}) {
    Matrix<double> A = changed(later, [&](int i, int j, double a) {
                         return i == j && i < damped_rows ? 100 : a;
                       }).on(device);
    Preconditioner<double> M = amg(device, A);
    update_values(device, A, later.values());
    M.refresh(A);
    expect_same<double>(
        solve_with(device, Solver(device, Method::cg, A, M), image_of_random(later)),
        solve_with_multigrid(device, later));
  }
}

TEST(CpuMultigrid, TakesNoPairsOfRowsForBlocksUnlessTheirLinksAgree) {
  TestMatrix<double> A = diagonal_matrix(std::vector(400, 3.0));
  for (int i = 0; i < A.rows; ++i)
    A.entries.insert(A.entries.end(), {{i, i ^ 1, -1}, {i, (i + 200) % 400, -1}});
  EXPECT_EQ(solve_with_multigrid(test_device(), A).levels.at(0).block_size, 1);
}

TEST(CpuMultigrid, SaysWhyItCannotHelp) {
  const auto expect_failure = [](const TestMatrix<double>& A, Method method, StopReason reason,
                                 const char* cause) {
    const auto solved = solve_with_multigrid(test_device(), A, method, {}, 20);
    EXPECT_EQ(solved.report.reason, reason);
    EXPECT_NE(solved.report.hint.find(cause), std::string::npos) << solved.report.hint;
    EXPECT_TRUE(std::ranges::all_of(solved.x, [](double x) { return std::isfinite(x); }));
  };
  const TestMatrix<double> waves =
      changed(diffusion(40), [](int i, int j, double a) { return i == j ? 3.5 : a; });
  expect_failure(waves, Method::cg, StopReason::indefinite, "indefinite");
  expect_failure(waves, Method::gmres, StopReason::iteration_limit, "indefinite");

  TestMatrix<double> saddle = diffusion(20);
  for (int i = 0; i < 100; ++i)
    saddle.entries.insert(saddle.entries.end(), {{400 + i, 4 * i, 1}, {4 * i, 400 + i, 1}});
  saddle.rows = saddle.cols = 500;
  expect_failure(saddle, Method::gmres, StopReason::zero_diagonal, "row 400 has a zero");

  const Device device = test_device();
  const Matrix<double> floating = laplacian<double>(20, 20).on(device);
  const auto unsolvable =
      solve_with(device, Solver(device, Method::cg, floating, amg(device, floating)),
                 std::vector(400, 1.0), {.max_iterations = 20});
  EXPECT_NE(unsolvable.report.hint.find("null space"), std::string::npos);

  for (const double bad : {nan<double>, inf<double>}) {
    for (const int place : {0, 1}) {
      TestMatrix<double> A = diffusion(20);
      A.entries[place].value = bad;
      expect_failure(A, Method::cg, StopReason::not_finite, "");
    }
  }
}

}  // namespace
}  // namespace windrow::test
