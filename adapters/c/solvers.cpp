#include <algorithm>
#include <iterator>
#include <utility>
#include <variant>
#include <vector>

#include "handles.hpp"

struct windrow_solver {
  windrow::c::Lender matrix;
  windrow::c::Lender inverse;
  windrow::c::PerValueType<windrow::Solver> typed;
  std::vector<windrow::SolveReport> latest = {};
  std::vector<windrow_attempt> attempts = {};
};

namespace windrow::c {
namespace {

static_assert(WINDROW_BICGSTAB == static_cast<int>(Method::bicgstab) &&
              WINDROW_GMRES == static_cast<int>(Method::gmres) &&
              WINDROW_MINRES == static_cast<int>(Method::minres));

constexpr bool same(windrow_stop_reason in_c, StopReason reason) {
  return in_c == static_cast<int>(reason);
}
static_assert(same(WINDROW_STOP_CONVERGED, StopReason::converged) &&
              same(WINDROW_STOP_ZERO_RHS, StopReason::zero_rhs) &&
              same(WINDROW_STOP_ITERATION_LIMIT, StopReason::iteration_limit) &&
              same(WINDROW_STOP_STAGNATED, StopReason::stagnated) &&
              same(WINDROW_STOP_BREAKDOWN, StopReason::breakdown) &&
              same(WINDROW_STOP_INDEFINITE, StopReason::indefinite) &&
              same(WINDROW_STOP_NOT_FINITE, StopReason::not_finite) &&
              same(WINDROW_STOP_ZERO_DIAGONAL, StopReason::zero_diagonal) &&
              same(WINDROW_STOP_CANCELLED, StopReason::cancelled) &&
              same(WINDROW_STOP_CALLBACK_FAILED, StopReason::callback_failed) &&
              same(WINDROW_STOP_NOT_SYMMETRIC, StopReason::not_symmetric) &&
              same(WINDROW_STOP_TOO_SLOW, StopReason::too_slow) &&
              same(WINDROW_STOP_SINGULAR, StopReason::singular));

GmresOptions gmres_options_from(const windrow_gmres_options& given) {
  GmresOptions options{.flexible = given.flexible != 0};
  if (given.restart != 0) options.restart = given.restart;
  return options;
}

SolveOptions solve_options_from(const windrow_solve_options& given) {
  SolveOptions options{.atol = given.atol, .start_from_zero = given.start_from_zero != 0};
  if (given.rtol != 0) options.rtol = given.rtol;
  if (given.ignore_rtol != 0) options.rtol = 0;
  if (given.max_iterations != 0) options.max_iterations = given.max_iterations;
  if (given.monitor_interval != 0) options.monitor_interval = given.monitor_interval;
  options.null_space = values_from(given.null_space, "null_space");
  if (given.renumbers != 0) options.renumbers = given.renumbers > 0;
  if (given.monitor != nullptr) {
    options.monitor = [monitor = given.monitor, context = given.monitor_context,
                       column = given.monitor_column](const SolveProgress& now) {
      if (column != nullptr) *column = now.column;
      return monitor(context, now.iterations, now.residual, now.relative_residual) == 0;
    };
  }
  return options;
}

windrow_solve_report to_report(const SolveReport& report, std::vector<windrow_attempt>& attempts) {
  attempts.clear();
  for (const Attempt& one : report.attempts) {
    attempts.push_back({static_cast<int>(one.method), static_cast<int>(one.reason),
                        one.preconditioner.c_str(), one.why.c_str(), one.iterations,
                        one.relative_residual});
  }
  return {.size = 0,
          .reason = static_cast<int>(report.reason),
          .converged = report.converged(),
          .iterations = report.iterations,
          .residual = report.residual,
          .relative_residual = report.relative_residual,
          .description = describe(report.reason),
          .history = report.history.data(),
          .history_size = std::ssize(report.history),
          .hint = report.hint.c_str(),
          .attempts = attempts.data(),
          .attempt_count = std::ssize(attempts),
          .renumbered_iterations = report.renumbered_iterations};
}

}  // namespace
}  // namespace windrow::c

using namespace windrow;
using namespace windrow::c;

windrow_status windrow_callback_matrix(int64_t n, windrow_type type, windrow_callback apply,
                                       void* context, int capturable, windrow_matrix** created) {
  return create(__func__, created, [&] {
    if (apply == nullptr) refuse("apply is null");
    return with_value_type(type, "the vectors", [&]<class T>(T) {
      const auto call = [apply, context](In<T> x, Out<T> y, void* stream) {
        return apply(context, to_vector(x), to_vector(y), stream) == 0;
      };
      return to_handle(Operator<T>(n, call, {.capturable = capturable != 0}));
    });
  });
}

windrow_status windrow_method_named(const char* name, windrow_method* method) {
  return guarded(__func__, [&] {
    required(method, "method") = static_cast<int>(method_named(&required(name, "name")));
  });
}

windrow_status windrow_solver_create(windrow_device* device, windrow_method method,
                                     windrow_type type, const windrow_matrix* A,
                                     const windrow_preconditioner* M,
                                     const windrow_gmres_options* options,
                                     windrow_solver** created) {
  return create(__func__, created, [&] {
    return with_value_type(type, "the vectors", [&]<class T>(T) {
      Solver<T> solver(device_from(device), static_cast<Method>(method), operator_from<T>(A, "A"),
                       M != nullptr ? preconditioner_from<T>(M, "M") : Preconditioner<T>(),
                       gmres_options_from(options_from(options)));
      return windrow_solver{A->shared, M != nullptr ? M->lender : nullptr, std::move(solver)};
    });
  });
}

windrow_status windrow_solver_create_auto(windrow_device* device, windrow_type type,
                                          const windrow_matrix* A,
                                          const windrow_preconditioner_options* options,
                                          windrow_solver** created) {
  return create(__func__, created, [&] {
    return with_value_type(type, "the vectors", [&]<class T>(T) {
      Solver<T> solver(device_from(device), operator_from<T>(A, "A"),
                       {.preconditioner_options = preconditioner_options_from(options)});
      return windrow_solver{A->shared, nullptr, std::move(solver)};
    });
  });
}

windrow_status windrow_solver_refresh(windrow_solver* solver) {
  return guarded(__func__, [&] {
    std::visit([](auto& typed) { typed.refresh(); }, required(solver, "solver").typed);
  });
}

void windrow_solver_destroy(windrow_solver* solver) { delete solver; }

windrow_status windrow_solve(windrow_solver* solver, windrow_vector b, windrow_vector x,
                             const windrow_solve_options* options, windrow_solve_report* report) {
  return guarded(__func__, [&] {
    const Result result(report, "report");
    const SolveOptions chosen = solve_options_from(options_from(options));
    const auto solve = [&]<class T>(Solver<T>& typed) {
      return typed.solve(view_from<T>(b, "b"), view_from<T>(x, "x"), chosen);
    };
    required(solver, "solver").latest.resize(1);  // So that nothing can fail once x is written.
    solver->latest.front() = std::visit(solve, solver->typed);
    result.set(to_report(solver->latest.front(), solver->attempts));
  });
}

windrow_status windrow_solve_dense(windrow_solver* solver, windrow_dense B, windrow_dense X,
                                   const windrow_solve_options* options, int64_t* failures) {
  return guarded(__func__, [&] {
    std::int64_t& failed = required(failures, "failures");
    const SolveOptions chosen = solve_options_from(options_from(options));
    const auto solve = [&]<class T>(Solver<T>& typed) {
      return typed.solve(dense_from<T>(B, "B"), dense_from<T>(X, "X"), chosen);
    };
    solver->latest = std::visit(solve, required(solver, "solver").typed);
    failed = std::count_if(solver->latest.begin(), solver->latest.end(),
                           [](const SolveReport& report) { return !report.converged(); });
  });
}

windrow_status windrow_solver_get_report(windrow_solver* solver, int64_t column,
                                         windrow_solve_report* report) {
  return guarded(__func__, [&] {
    const Result result(report, "report");
    const std::int64_t columns = std::ssize(required(solver, "solver").latest);
    if (column < 0 || column >= columns)
      refuse("column is ", column, ", but the last solve had ", columns);
    result.set(to_report(solver->latest[column], solver->attempts));
  });
}
