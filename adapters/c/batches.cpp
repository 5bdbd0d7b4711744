#include <algorithm>

#include "handles.hpp"

namespace windrow::c {

/// The solver borrows the matrix, which therefore must not move.
template <class T>
struct SolvableBatch {
  std::unique_ptr<BatchMatrix<T>> matrix;
  BatchSolver<T> solver;
};

}  // namespace windrow::c

struct windrow_batch_matrix {
  windrow::Device device;
  windrow::c::PerValueType<windrow::c::SolvableBatch> typed;
};

using namespace windrow;
using namespace windrow::c;

static_assert(WINDROW_BATCH_GMRES == static_cast<int>(BatchMethod::gmres));

windrow_status windrow_batch_matrix_create(windrow_device* device, int64_t count,
                                           const windrow_matrix* view,
                                           windrow_batch_matrix** created) {
  return create(__func__, created, [&] {
    return OneOf<CsrView, CooView>::visit(view, "view", [&]<class View>(const View& source) {
      using T = typename View::value_type;
      auto matrix = std::make_unique<BatchMatrix<T>>(device_from(device), count, source);
      BatchSolver<T> solver(device_from(device), *matrix);
      return windrow_batch_matrix{device_from(device),
                                  SolvableBatch<T>{std::move(matrix), std::move(solver)}};
    });
  });
}

void windrow_batch_matrix_destroy(windrow_batch_matrix* A) { delete A; }

windrow_status windrow_batch_update_values(windrow_batch_matrix* A, windrow_vector values) {
  return guarded(__func__, [&] {
    std::visit(
        [&]<class T>(SolvableBatch<T>& batch) {
          update_values(A->device, *batch.matrix, view_from<T>(values, "values"));
        },
        required(A, "A").typed);
  });
}

windrow_status windrow_batch_multiply(windrow_scalar alpha, const windrow_batch_matrix* A,
                                      windrow_vector x, windrow_scalar beta, windrow_vector y) {
  return guarded(__func__, [&] {
    const auto multiply_typed = [&]<class T>(const SolvableBatch<T>& batch) {
      multiply(A->device, scalar_from<T>(alpha, "alpha"), *batch.matrix, view_from<T>(x, "x"),
               scalar_from<T>(beta, "beta"), view_from<T>(y, "y"));
    };
    std::visit(multiply_typed, required(A, "A").typed);
  });
}

windrow_status windrow_batch_solve(windrow_batch_matrix* A, windrow_vector b, windrow_vector x,
                                   const windrow_batch_options* options, int64_t* failures,
                                   windrow_system_report* reports) {
  return guarded(__func__, [&] {
    std::int64_t& failed = required(failures, "failures");
    const windrow_batch_options given = options_from(options);
    BatchOptions chosen{.method = constant(given.method, BatchMethod::gmres, "method"),
                        .atol = given.atol,
                        .start_from_zero = given.start_from_zero != 0};
    if (given.rtol != 0) chosen.rtol = given.rtol;
    if (given.ignore_rtol != 0) chosen.rtol = 0;
    if (given.max_iterations != 0) chosen.max_iterations = given.max_iterations;
    if (given.restart != 0) chosen.restart = given.restart;
    const auto solve_typed = [&]<class T>(SolvableBatch<T>& batch) {
      failed = batch.solver.solve(view_from<T>(b, "b"), view_from<T>(x, "x"), chosen);
      return reports != nullptr ? batch.solver.reports() : std::vector<SystemReport>();
    };
    std::ranges::transform(
        std::visit(solve_typed, required(A, "A").typed), reports, [](const SystemReport& report) {
          return windrow_system_report{static_cast<int>(report.reason),
                                       static_cast<int>(report.method), report.iterations,
                                       report.residual, report.relative_residual};
        });
  });
}
