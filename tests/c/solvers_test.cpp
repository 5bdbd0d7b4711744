#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "c/calls.hpp"

namespace windrow::test {
namespace {

/// A definite tridiagonal system, as a Matrix of each interface.
template <class T>
struct Tridiagonal {
  static constexpr int n = 40;

  Tridiagonal() {
    for (int row = 0; row < n; ++row) {
      for (int column = std::max(row - 1, 0); column <= std::min(row + 1, n - 1); ++column) {
        columns.push_back(column);
        values.push_back(static_cast<Real<T>>(column == row ? 3 + row : -1));
      }
      offsets.push_back(static_cast<int>(columns.size()));
    }
    auto changing = sized<windrow_matrix_options>();
    changing.values_change_often = 1;
    EXPECT_OK(windrow_csr_view(n, n, host(offsets), host(columns), host(values), 0, view.fresh()));
    EXPECT_OK(windrow_matrix_create(device, view, &changing, A.fresh()));
    options.start_from_zero = 1;
  }

  void make_solver(windrow_method method, const windrow_gmres_options* gmres = nullptr) {
    EXPECT_OK(windrow_solver_create(device, method, c_type<T>(), A, M, gmres, solver.fresh()));
  }
  windrow_status solve() { return windrow_solve(solver, host(b), host(x), &options, &report); }

  Matrix<T> in_cxx() const { return {cpu, CsrView{n, n, offsets, columns, values}}; }

  void expect_same_as(Solver<T> reference, SolveOptions same_options = {}) {
    std::vector<T> expected(n);
    same_options.start_from_zero = true;
    const SolveReport full = reference.solve(b, expected, same_options);
    EXPECT_OK(solve());
    EXPECT_EQ(x, expected);
    EXPECT_EQ(report.reason, static_cast<int>(full.reason));
    EXPECT_EQ(report.converged != 0, full.converged());
    EXPECT_EQ(report.iterations, full.iterations);
    EXPECT_EQ(report.residual, full.residual);
    EXPECT_EQ(report.relative_residual, full.relative_residual);
    EXPECT_STREQ(report.description, describe(full.reason));
    EXPECT_EQ(std::vector(report.history, report.history + report.history_size), full.history);
  }

  Device cpu = Device::cpu();
  std::vector<int> offsets{0};
  std::vector<int> columns;
  std::vector<T> values;
  std::vector<T> b = std::vector<T>(n, 1);
  std::vector<T> x = std::vector<T>(n, nan<T>);
  CCpu device;
  CMatrix view;
  CMatrix A;
  CPreconditioner M;
  CSolver solver;
  windrow_solve_options options = sized<windrow_solve_options>();
  windrow_solve_report report = sized<windrow_solve_report>();
};

struct CSolvers : testing::Test, Tridiagonal<double> {
  void make_callback(CMatrix& matrix, windrow_callback apply) {
    EXPECT_OK(windrow_callback_matrix(n, WINDROW_DOUBLE, apply, this, 0, matrix.fresh()));
  }

  Matrix<double> reference = in_cxx();
};

TEST_F(CSolvers, TakeSeveralRightHandSides) {
  make_solver(WINDROW_CG);
  std::vector<double> exact(2 * n);
  for (int i = 0; i < n; ++i) exact[2 * i] = i;
  std::vector<double> B(2 * n);
  std::vector<double> X(2 * n);
  const auto by_rows = [](std::vector<double>& all) {
    return windrow_dense{host(all), n, 2, 0, WINDROW_BY_ROWS};
  };
  EXPECT_OK(windrow_multiply_dense(device, number(1), A, by_rows(exact), number(0), by_rows(B)));
  std::int64_t failures = -1;
  EXPECT_OK(windrow_solve_dense(solver, by_rows(B), by_rows(X), &options, &failures));
  EXPECT_EQ(failures, 0);
  for (int i = 0; i < 2 * n; ++i) EXPECT_NEAR(X[i], exact[i], 1e-4);
  EXPECT_OK(windrow_solver_get_report(solver, 1, &report));
  EXPECT_EQ(report.reason, WINDROW_STOP_ZERO_RHS);
  EXPECT_TRUE(failed(windrow_solver_get_report(solver, 2, &report), "the last solve had 2"));
  std::int64_t column = -1;
  options.start_from_zero = 1;
  options.monitor_column = &column;
  options.monitor_interval = 1;
  options.monitor = [](void* /*context*/, std::int64_t, double, double) { return 0; };
  EXPECT_OK(windrow_solve_dense(solver, by_rows(B), by_rows(X), &options, &failures));
  EXPECT_EQ(column, 0);

  EXPECT_OK(windrow_jacobi(device, WINDROW_DOUBLE, A, M.fresh()));
  EXPECT_OK(windrow_preconditioner_apply_dense(device, M, by_rows(exact), by_rows(X)));
  x.assign(n, 0);
  for (int i = 0; i < n; ++i) b[i] = i;
  EXPECT_OK(windrow_preconditioner_apply(device, M, host(b), host(x)));
  for (int i = 0; i < n; ++i) EXPECT_EQ(X[2 * i], x[i]);
}

TEST_F(CSolvers, TakeABatch) {
  const std::vector indices{0, 1};
  const std::vector<double> diagonals{1, 2, 4, 0};
  EXPECT_OK(windrow_coo_view(2, 2, host(indices), host(indices), host(diagonals), 0, view.fresh()));
  windrow_batch_matrix* batch = nullptr;
  EXPECT_OK(windrow_batch_matrix_create(device, 2, view, &batch));
  b = {4, 4, 4, 4};
  x = {0, 0, 0, 0};
  std::int64_t failures = 0;
  windrow_system_report reports[2];
  EXPECT_OK(windrow_batch_solve(batch, host(b), host(x), nullptr, &failures, reports));
  EXPECT_EQ(failures, 1);
  EXPECT_EQ(reports[0].method, WINDROW_BATCH_LU);
  EXPECT_NE(reports[1].reason, WINDROW_STOP_CONVERGED);

  const std::vector<double> regular{1, 2, 4, 8};
  auto chosen = sized<windrow_batch_options>();
  chosen.method = WINDROW_BATCH_CG;
  chosen.start_from_zero = 1;
  EXPECT_OK(windrow_batch_update_values(batch, host(regular)));
  EXPECT_OK(windrow_batch_solve(batch, host(b), host(x), &chosen, &failures, nullptr));
  EXPECT_EQ(x, (std::vector<double>{4, 2, 1, 0.5}));
  EXPECT_OK(windrow_batch_multiply(number(1), batch, host(x), number(1), host(b)));
  EXPECT_EQ(b, std::vector<double>(4, 8));
  windrow_batch_matrix_destroy(batch);
}

TEST_F(CSolvers, RenumberOnRequestAndOfferTheOrder) {
  make_solver(WINDROW_CG);
  options.renumbers = 1;
  expect_same_as(Solver(cpu, Method::cg, reference), {.renumbers = true});
  EXPECT_EQ(report.renumbered_iterations, report.iterations);

  std::vector<std::int32_t> order(n);
  double gain = 0;
  EXPECT_OK(windrow_renumbering(device, WINDROW_DOUBLE, A, host(order), &gain));
  EXPECT_EQ(order, renumbering(cpu, reference).order.to_host());
  EXPECT_EQ(gain, 1);
  order.pop_back();
  EXPECT_TRUE(failed(windrow_renumbering(device, WINDROW_DOUBLE, A, host(order), &gain),
                     "order has 39 elements"));
}

TEST_F(CSolvers, TakeFactorsAndBlocksOfPreconditioners) {
  auto chosen = sized<windrow_preconditioner_options>();
  chosen.drop_tolerance = 0.125;
  chosen.forbid_cholesky = 1;
  EXPECT_OK(windrow_ilu(device, WINDROW_DOUBLE, A, &chosen, M.fresh()));
  const auto same = ilu(cpu, reference, {.drop_tolerance = 0.125, .allow_cholesky = false});
  auto statistics = sized<windrow_preconditioner_statistics>();
  EXPECT_OK(windrow_preconditioner_get_statistics(M, &statistics));
  EXPECT_EQ(statistics.factor_entries, same.factors().value().entries);
  EXPECT_EQ(statistics.drop_tolerance, 0.125);
  EXPECT_EQ(statistics.is_cholesky, 0);

  CPreconditioner part;
  EXPECT_OK(windrow_jacobi(device, WINDROW_DOUBLE, A, part.fresh()));
  windrow_preconditioner* const parts[] = {part, nullptr};
  EXPECT_TRUE(failed(windrow_block_diagonal(2, parts, M.fresh()), "a part is null"));
  EXPECT_OK(windrow_block_diagonal(1, parts, M.fresh()));
  part.reset();
  make_solver(WINDROW_MINRES);
  expect_same_as(Solver(cpu, Method::minres, reference, block_diagonal(jacobi(cpu, reference))));
}

TEST_F(CSolvers, ChooseForThemselves) {
  EXPECT_OK(windrow_solver_create_auto(device, WINDROW_DOUBLE, A, nullptr, solver.fresh()));
  expect_same_as(Solver(cpu, reference));
  ASSERT_EQ(report.attempt_count, 1);
  EXPECT_EQ(report.attempts[0].method, WINDROW_CG);
  EXPECT_STREQ(report.attempts[0].preconditioner, "jacobi");
  EXPECT_EQ(report.attempts[0].iterations, report.iterations);
  EXPECT_OK(windrow_solver_refresh(solver));
  EXPECT_OK(solve());
  EXPECT_STREQ(report.attempts[0].why, "it solved the last system");
}

TEST_F(CSolvers, TakeMultigridWithItsOptions) {
  std::vector<double> coordinates(n);
  for (int i = 0; i < n; ++i) coordinates[i] = i * i % 7;
  std::vector<double> modes(3 * n);
  EXPECT_OK(windrow_rigid_body_modes(device, host(coordinates), 2, host(modes)));
  EXPECT_EQ(modes, rigid_body_modes(cpu, coordinates, 2).to_host());
  EXPECT_EQ(windrow_rigid_body_modes(device, host(coordinates), 2, host(x)),
            WINDROW_INVALID_ARGUMENT);

  auto chosen = sized<windrow_preconditioner_options>();
  chosen.block_size = 2;
  chosen.near_null_space = host(modes);
  chosen.full_precision = 1;
  EXPECT_OK(windrow_amg(device, WINDROW_DOUBLE, A, &chosen, M.fresh()));
  make_solver(WINDROW_CG);
  const Preconditioner<double> same = amg(cpu, reference, {2, modes, true});
  expect_same_as(Solver(cpu, Method::cg, reference, same));
  EXPECT_STREQ(report.hint, "");
  auto statistics = sized<windrow_preconditioner_statistics>();
  EXPECT_OK(windrow_preconditioner_get_statistics(M, &statistics));
  EXPECT_EQ(statistics.levels, std::ssize(same.levels()));
  EXPECT_EQ(statistics.block_size, 2);
  EXPECT_EQ(statistics.summary, same.summary());

  options.null_space = host(modes);
  options.max_iterations = 2;
  expect_same_as(Solver(cpu, Method::cg, reference, same),
                 {.max_iterations = 2, .null_space = modes});
}

TEST(CMethods, GiveTheBitsOfCxx) {
  for_each_type([]<class T>() {
    Tridiagonal<T> system;
    const Matrix<T> A = system.in_cxx();
    for (const windrow_method method : {WINDROW_CG, WINDROW_BICGSTAB, WINDROW_GMRES}) {
      system.make_solver(method);
      system.expect_same_as({system.cpu, static_cast<Method>(method), A});
      EXPECT_EQ(system.report.reason, WINDROW_STOP_CONVERGED);
    }
  });
}

TEST_F(CSolvers, TakeTheirOptions) {
  const windrow_gmres_options gmres{sizeof(gmres), 3, 1};
  make_solver(WINDROW_GMRES, &gmres);
  const auto same_solver = [&] {
    return Solver<double>(cpu, Method::gmres, reference, {}, {3, true});
  };
  options.rtol = 1e-2;
  expect_same_as(same_solver(), {.rtol = 1e-2});
  options.ignore_rtol = 1;
  options.atol = 1e-11;
  expect_same_as(same_solver(), {.rtol = 0, .atol = 1e-11});
  options.max_iterations = 4;
  expect_same_as(same_solver(), {.rtol = 0, .max_iterations = 4});
  EXPECT_EQ(report.reason, WINDROW_STOP_ITERATION_LIMIT);
}

TEST_F(CSolvers, KeepTheirMatrixAndPreconditionerAlive) {
  EXPECT_OK(windrow_block_jacobi(device, WINDROW_DOUBLE, A, 4, M.fresh()));
  make_solver(WINDROW_CG);
  M.reset();
  A.reset();
  device.reset();
  expect_same_as({cpu, Method::cg, reference, block_jacobi(cpu, reference, 4)});
}

TEST_F(CSolvers, AreMadeFromNames) {
  auto fours = sized<windrow_preconditioner_options>();
  fours.block_size = 4;
  EXPECT_OK(
      windrow_preconditioner_named(device, "block-jacobi", WINDROW_DOUBLE, A, &fours, M.fresh()));
  windrow_method method = -1;
  EXPECT_OK(windrow_method_named("gmres", &method));
  make_solver(method);
  expect_same_as({cpu, Method::gmres, reference, block_jacobi(cpu, reference, 4)});
  EXPECT_TRUE(failed(windrow_method_named("sor", &method), "one of cg, bicgstab, gmres"));
  EXPECT_TRUE(failed(windrow_method_named(nullptr, &method), "name is null"));
}

TEST_F(CSolvers, HavePreconditionersThatCanBeApplied) {
  std::vector<double> r(reference.rows(), 3);
  std::vector<double> z(r.size());
  std::vector<double> expected(r.size());
  EXPECT_OK(windrow_jacobi(device, WINDROW_DOUBLE, A, M.fresh()));
  EXPECT_OK(windrow_preconditioner_apply(device, M, host(r), host(z)));
  jacobi(cpu, reference).apply(cpu, r, expected);
  EXPECT_EQ(z, expected);
}

TEST_F(CSolvers, SeeUpdatesAndRefreshes) {
  std::int64_t row = 0;
  EXPECT_OK(windrow_jacobi(device, WINDROW_DOUBLE, A, M.fresh()));
  EXPECT_OK(windrow_preconditioner_singular_row(M, &row));
  EXPECT_EQ(row, -1);
  make_solver(WINDROW_CG);
  expect_same_as({cpu, Method::cg, reference, jacobi(cpu, reference)});

  values[offsets[5] + 1] = 0;
  EXPECT_OK(windrow_update_values(device, A, host(values)));
  EXPECT_OK(windrow_preconditioner_refresh(M, A));
  EXPECT_OK(windrow_preconditioner_singular_row(M, &row));
  EXPECT_EQ(row, 5);
  EXPECT_OK(solve());
  EXPECT_EQ(report.reason, WINDROW_STOP_ZERO_DIAGONAL);
}

TEST_F(CSolvers, TakeVectorsWiderThanTheMatrix) {
  const Tridiagonal<float> narrow;
  EXPECT_OK(windrow_jacobi(device, WINDROW_FLOAT, narrow.A, M.fresh()));
  EXPECT_TRUE(failed(windrow_solver_create(device, WINDROW_CG, WINDROW_DOUBLE, narrow.A, M, nullptr,
                                           solver.fresh()),
                     "M was not made for vectors of double"));
  EXPECT_OK(windrow_solver_create(device, WINDROW_CG, WINDROW_DOUBLE, narrow.A, nullptr, nullptr,
                                  solver.fresh()));
  expect_same_as({cpu, Method::cg, reference});
}

TEST_F(CSolvers, CallbacksMayCallWindrow) {
  CMatrix identity;
  make_callback(identity, [](void* self, windrow_vector r, windrow_vector z, void* /*stream*/) {
    return windrow_copy(static_cast<CSolvers*>(self)->device, r, z);
  });
  make_callback(A, [](void* self, windrow_vector in, windrow_vector out, void* /*stream*/) {
    const auto& test = *static_cast<CSolvers*>(self);
    return windrow_multiply(test.device, number(1), test.view, in, number(0), out);
  });
  EXPECT_OK(windrow_preconditioner_create(WINDROW_DOUBLE, identity, M.fresh()));
  identity.reset();
  make_solver(WINDROW_BICGSTAB);
  EXPECT_OK(solve());
  EXPECT_EQ(report.reason, WINDROW_STOP_CONVERGED);
  multiply(cpu, -1, reference, x, 1, b);
  EXPECT_LT(norm(cpu, b), 1e-7);
}

TEST_F(CSolvers, ACallbackMayFailOrThrow) {
  make_callback(A, [](void*, windrow_vector, windrow_vector, void*) { return 1; });
  make_solver(WINDROW_CG);
  EXPECT_OK(solve());
  EXPECT_EQ(report.reason, WINDROW_STOP_CALLBACK_FAILED);

  make_callback(A, [](void*, windrow_vector, windrow_vector, void*) -> int {
    throw std::runtime_error("no mesh");
  });
  make_solver(WINDROW_CG);
  EXPECT_TRUE(failed(solve(), "windrow_solve: no mesh", WINDROW_UNEXPECTED));
}

TEST_F(CSolvers, TheMonitorWatchesAndCancels) {
  std::vector<double> seen;
  options.monitor_interval = 2;
  options.monitor_context = &seen;
  options.monitor = [](void* context, std::int64_t iterations, double residual, double relative) {
    EXPECT_NEAR(relative, residual / std::sqrt(n), 1e-12);
    static_cast<std::vector<double>*>(context)->push_back(residual);
    return iterations == 4 ? 1 : 0;
  };
  make_solver(WINDROW_CG);
  EXPECT_OK(solve());
  EXPECT_EQ(report.reason, WINDROW_STOP_CANCELLED);
  EXPECT_EQ(report.iterations, 4);
  ASSERT_EQ(seen.size(), 2);
  EXPECT_EQ(seen[0], report.history[2]);
}

}  // namespace
}  // namespace windrow::test
