// Solves with real matrices. WINDROW_DATA names the folder that holds matrices/ and systems/.

#include <cstdlib>
#include <filesystem>

#include "solve/systems.hpp"
#include "windrow/io.hpp"

namespace windrow::test {
namespace {

class RealSystems : public testing::Test {
 protected:
  void SetUp() override {
    const char* data = std::getenv("WINDROW_DATA");
    if (data == nullptr) GTEST_SKIP() << "WINDROW_DATA is not set";
    folder = std::filesystem::path(data) / "matrices";
  }

  /// Checks that the report is true, and that a CPU with one thread gives the same bits.
  template <class T>
  static SolveReport solve(const io::HostCoo<T>& coo, Method method, const SolveOptions& options) {
    const std::vector<T> b(coo.rows, 1);
    const auto solve_on = [&](const Device& device) {
      const Matrix<T> A(device, coo.view());
      Preconditioner<T> M = jacobi(device, A);
      if (M.singular_row()) M = {};
      return solve_with(device, Solver(device, method, A, M), b, options);
    };
    const Solved<T> solved = solve_on(test_device());
    expect_same(solved, solve_on(Device::cpu(1)));
    TestMatrix<T> host;
    for (std::size_t e = 0; e < coo.values.size(); ++e)
      host.entries.push_back({coo.row_indices[e], coo.columns[e], coo.values[e]});
    const double exact = relative_residual(host, b, solved.x);
    EXPECT_NEAR(solved.report.relative_residual, exact, 0.01 * exact);
    EXPECT_EQ(solved.report.converged(), exact <= *options.rtol);
    return solved.report;
  }

  static SolveReport solve(const std::filesystem::path& file, const io::AnyCoo& A, Method method,
                           const SolveOptions& options) {
    SCOPED_TRACE(testing::Message() << file.filename() << ", " << method_name(method));
    SolveReport report =
        std::visit([&](const auto& coo) { return solve(coo, method, options); }, A);
    std::cout << file.filename().string() << ", " << method_name(method) << ": "
              << report.iterations << " iterations, " << report.relative_residual << ", "
              << describe(report.reason) << '\n';
    return report;
  }

  SolveReport solve(const std::string& name, Method method, double rtol) const {
    const std::filesystem::path file = folder / (name + ".mtx.xz");
    return solve(file, io::read_matrix(file), method, {.rtol = rtol});
  }

  std::filesystem::path folder;
};

TEST_F(RealSystems, ConvergeInAboutAsManyIterationsAsSciPyTakes) {
  struct Known {
    Method method;
    const char* name;
    double iterations;
  };
  using enum Method;
  for (const auto& [method, name, iterations] : std::vector<Known>{{cg, "bcsstk16", 213},
                                                                   {cg, "mhd1280b", 72},
                                                                   {cg, "bcsstk28", 4833},
                                                                   {bicgstab, "add32", 51},
                                                                   {bicgstab, "bcsstk16", 130},
                                                                   {bicgstab, "cage9", 9},
                                                                   {bicgstab, "mhd1280b", 46},
                                                                   {bicgstab, "raefsky1", 246},
                                                                   {bicgstab, "memplus", 8841},
                                                                   {gmres, "add32", 70},
                                                                   {gmres, "bcsstk16", 327},
                                                                   {gmres, "cage9", 17},
                                                                   {gmres, "mhd1280b", 109},
                                                                   {gmres, "memplus", 593},
                                                                   {gmres, "raefsky1", 3777}}) {
    const SolveReport report = solve(name, method, 1e-8);
    EXPECT_EQ(report.reason, StopReason::converged) << name;
    EXPECT_LE(report.iterations, (method == bicgstab ? 2 : 1.25) * iterations) << name;
  }
}

TEST_F(RealSystems, AToleranceBelowTheRoundingErrorsStagnates) {
  EXPECT_EQ(solve("bcsstk28", Method::cg, 1e-10).reason, StopReason::stagnated);
}

TEST_F(RealSystems, BicgstabGivesUpOnceItHasDiverged) {
  const SolveReport report = solve("sherman2", Method::bicgstab, 1e-8);
  EXPECT_EQ(report.reason, StopReason::breakdown);
  EXPECT_LT(report.history.back(), 1e20 * report.history.front());
}

TEST_F(RealSystems, AnAutomaticSolveSolvesEverySquareMatrixThatHasValues) {
  int solved = 0;
  for (const auto& file : std::filesystem::recursive_directory_iterator(folder.parent_path())) {
    const std::string name = file.path().filename().string();
    const std::string parent = file.path().parent_path().filename().string();
    const auto is_named = [&](const char* start) { return name.starts_with(start); };
    if (!name.ends_with(".mtx.xz") || (parent != "matrices" && parent != "systems") ||
        std::ranges::any_of(std::array{"lp", "bcsstk33", "luxembourg", "wiki"}, is_named))
      continue;
    SCOPED_TRACE(name);
    const auto check = [&]<class T>(const io::HostCoo<T>& coo) {
      TestMatrix<T> host;
      std::vector<T> b(coo.rows);
      for (std::size_t e = 0; e < coo.values.size(); ++e) {
        host.entries.push_back({coo.row_indices[e], coo.columns[e], coo.values[e]});
        b[coo.row_indices[e]] += coo.values[e] * (1.0 + coo.columns[e] % 7);
      }
      const auto solve_on = [&](const Device& device) {
        const Matrix<T> A(device, coo.view());
        return solve_with(device, Solver(device, A), b);
      };
      const Solved<T> found = solve_on(test_device());
      EXPECT_TRUE(found.report.converged());
      EXPECT_LE(relative_residual(host, b, found.x), 1e-8);
      expect_same(found, solve_on(Device::cpu(1, {.tuning = "isa=portable"})));
    };
    std::visit(check, io::read_matrix(file.path()));
    ++solved;
  }
  EXPECT_GT(solved, 0);
}

TEST_F(RealSystems, EverySquareMatrixGetsATrueReport) {
  int solved = 0;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    if (file.path().extension() != ".xz") continue;
    const io::AnyCoo A = io::read_matrix(file.path());
    if (std::visit([](const auto& coo) { return coo.rows != coo.cols; }, A)) continue;
    for (const Method method : all_methods)
      solve(file.path(), A, method, {.rtol = 1e-8, .max_iterations = 35});
    ++solved;
  }
  EXPECT_GT(solved, 0);
}

}  // namespace
}  // namespace windrow::test
