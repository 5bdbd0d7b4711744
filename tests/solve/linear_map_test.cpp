// Matrices, callbacks and preconditioners as linear maps, and making things from their names.

#include "solve/systems.hpp"

namespace windrow::test {
namespace {

using Host = std::vector<double>;

template <class Map>
Host mapped(const Device& device, const Map& map, const Host& x, int rows) {
  Array<double> y(device, Host(rows, nan<double>));
  map.apply(device, Array<double>(device, x), y);
  return y.to_host();
}

TEST(LinearMap, MayBeRectangular) {
  const Device device = test_device();
  const Matrix<double> wide =
      TestMatrix<double>{2, 3, {{0, 0, 1}, {0, 2, 2}, {1, 1, 3}}}.on(device);
  const Operator<double> A = wide;
  const Operator<double> called_back(2, 3, [&](In<double> x, Out<double> y, void* /*stream*/) {
    A.apply(device, x, y);
    return true;
  });
  for (const Operator<double>& map : {A, called_back}) {
    EXPECT_EQ(std::pair(map.rows(), map.cols()), std::pair(std::int64_t{2}, std::int64_t{3}));
    EXPECT_EQ(mapped(device, map, {1, 10, 100}, 2), (Host{201, 30}));
    expect_error([&] { mapped(device, map, {1, 10}, 2); }, invalid, {"x has 2"});
    expect_error([&] { Solver(device, Method::gmres, map); }, invalid, {"A is 2 x 3"});
  }
  EXPECT_EQ(mapped(device, Operator<double>(transposed(wide)), {1, 10}, 3), (Host{1, 30, 2}));

  const Operator<double> failing(1, [](In<double>, Out<double>, void*) { return false; });
  expect_error([&] { mapped(device, failing, {1}, 1); }, ErrorCode::callback_failed, {"failed"});
}

TEST(LinearMap, APreconditionerIsOneAndFollowsItsRefreshes) {
  const Device device = test_device();
  Matrix<double> A = dense<double>({{2, 2, 1}, {0, 4, 1}, {1, 1, 8}}).on(device);
  const Host r{4, 4, 4};
  EXPECT_EQ(mapped(device, Preconditioner<double>(), r, 3), r);
  EXPECT_EQ(mapped(device, jacobi(device, A), r, 3), (Host{2, 1, 0.5}));
  EXPECT_EQ(mapped(device, Preconditioner<double>(A), r, 3), (Host{20, 20, 40}));

  Preconditioner<double> M = block_jacobi(device, A, 2);
  const Operator<double> inverse = *M.as_operator();
  EXPECT_EQ(mapped(device, inverse, r, 3), (Host{1, 1, 0.5}));
  A = diagonal_matrix<double>({1, 2, 4}).on(device);
  M.refresh(A);
  EXPECT_EQ(mapped(device, inverse, r, 3), (Host{4, 2, 1}));
  const Solved<double> solved = solve_with(device, Solver(device, Method::cg, inverse), r);
  EXPECT_TRUE(solved.report.converged());
  EXPECT_NEAR(solved.x[2], 16, 1e-12);

  A = diagonal_matrix<double>({1, 2, 0}).on(device);
  M.refresh(A);
  expect_error([&] { mapped(device, M, r, 3); }, ErrorCode::invalid_matrix, {"singular at row 2"});
}

TEST(Names, EveryMethodSolvesWithEveryPreconditioner) {
  const Device device = test_device();
  const TestMatrix<double> host = banded<double>({.rows = 42});
  const Matrix<double> A = host.on(device);
  const Host b = Random(1).vector<double>(host.rows);
  for (const std::string& method : method_names()) {
    EXPECT_EQ(method_name(method_named(method)), method);
    for (const std::string& name : preconditioner_names()) {
      SCOPED_TRACE(testing::Message() << method << ", " << name);
      const auto M = Preconditioner<double>::named(device, name, A, {.block_size = 3});
      const Solved<double> solved =
          solve_with(device, Solver(device, method_named(method), A, M), b);
      EXPECT_EQ(solved.report.reason, StopReason::converged);
      EXPECT_LE(relative_residual(host, b, solved.x), 1e-8);
    }
  }
}

TEST(Names, MatchTheEnumeratorsAndAreSpeltFreely) {
  EXPECT_EQ(method_named("CG"), Method::cg);
  EXPECT_EQ(method_named("BiCGStab"), Method::bicgstab);
  EXPECT_EQ(method_named("gmres"), Method::gmres);
  EXPECT_STREQ(reason_name(StopReason::not_symmetric), "not_symmetric");
  expect_error([] { method_named("c"); }, invalid, {"'c'", "one of cg, bicgstab, gmres"});

  const Device device = test_device();
  const Matrix<double> A = diagonal_matrix<double>({1, 0}).on(device);
  EXPECT_EQ(Preconditioner<double>::named(device, "Block_Jacobi", A, {2}).singular_row(), 0);
  expect_error([&] { Preconditioner<double>::named(device, "", A); }, invalid,
               {"one of none, jacobi"});
}

}  // namespace
}  // namespace windrow::test
