// A SUNLinearSolver that iterates on a SUNMatrix of ours.
//
// SUNDIALS asks for a residual that is small once it is weighted, and changes the weights between
// solves. Scaling the matrix by them would spoil the factors and the preconditioner. So this solves
// the system as it is, weighs the true residual, and goes on with a tighter aim if that is too
// large.

#include <strings.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "core/fail.hpp"
#include "matrix.hpp"
#include "windrow/sundials.hpp"
#include "windrow/vector.hpp"

namespace windrow::nvector {
namespace {

bool is_named(const char* given, const char* name) {
  return given != nullptr && strcasecmp(given, name) == 0;
}

BatchMethod batch_method_of(const SUNLinSolOptions_Windrow& options) {
  if (options.preconditioner != nullptr && !is_named(options.preconditioner, "jacobi"))
    fail(ErrorCode::invalid_argument, "the only preconditioner for blocks is jacobi");
  constexpr std::array names{"auto", "lu", "cg", "bicgstab", "gmres"};
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (is_named(options.method != nullptr ? options.method : "auto", names[i]))
      return static_cast<BatchMethod>(i);
  }
  fail(ErrorCode::invalid_argument, "the method is '", options.method,
       "', but blocks have auto, lu, cg, bicgstab and gmres");
}

AutoOptions choices_of(const SUNLinSolOptions_Windrow& options) {
  AutoOptions choices{.preconditioner_options = {.block_size = options.block_size}};
  if (options.preconditioner != nullptr && !is_named(options.preconditioner, "auto"))
    choices.preconditioner = options.preconditioner;
  if (is_named(options.method, "lu")) {
    choices.preconditioner = "ilu";
    choices.preconditioner_options.drop_tolerance = 0;
  } else if (options.method != nullptr && !is_named(options.method, "auto")) {
    choices.method = method_named(options.method);
  }
  return choices;
}

class LinearSolver {
 public:
  LinearSolver(N_Vector y, SUNMatrix A, const SUNLinSolOptions_Windrow& options)
      : residual(clone_of(y)),
        most_iterations_(options.max_iterations != 0 ? options.max_iterations : 1000),
        pattern_{content_of(A).pattern, content_of(A).blocks, nullptr},
        device_(device_of(content_of(A).values.get())) {
    if (most_iterations_ < 0)
      fail(ErrorCode::invalid_argument, "max_iterations is ", most_iterations_);
    pattern_.require_order_of(y);
    Operands(y).join(content_of(A).values.get());
    content_of(A).take(device_, A_);
    if (auto* batch = std::get_if<BatchMatrix<Real>>(&A_)) {
      batch_method_ = batch_method_of(options);
      of_batch_.emplace(device_, *batch);
    } else {
      of_sparse_.emplace(device_, std::get<Matrix<Real>>(A_), choices_of(options));
    }
  }

  void set_up(SUNMatrix A) {
    const MatrixContent& given = content_of(A);
    if (!given.has_pattern_of(pattern_))
      fail(ErrorCode::invalid_argument, "the solver was made for a matrix with another pattern");
    Operands operands(given.values.get());
    given.take(device_, A_);
    if (of_sparse_) of_sparse_->refresh();
    device_.synchronize();
  }

  int solve(N_Vector x_given, N_Vector b_given, Real tolerance) {
    pattern_.require_order_of(x_given);
    Operands operands(x_given);
    const Out<Real> x = operands(x_given);
    const In<Real> b = operands(b_given);
    const Out<Real> r = operands(residual.get());
    const In<Real> scaling = weights != nullptr ? In<Real>(operands(weights)) : In<Real>();
    const auto weigh = [&](In<Real> v) {
      if (weights == nullptr) return norm(device_, v);
      Real square = 0;
      weighted_squares(device_, Inputs<Real>{v}, Inputs<Real>{scaling}, host_view(&square, 1));
      return std::sqrt(square);
    };
    if (device_.stream() != operands.device().stream()) operands.device().synchronize();

    const Real of_b = weigh(b);
    const Real goal = tolerance > 0 ? tolerance : of_b * std::sqrt(epsilon);
    // IDA takes a solve without an iteration to mean that the residual will do for x.
    double aim = of_b > goal ? goal / of_b / 4 : 0.25;
    iterations = 0;
    Real before = of_b;
    for (bool from_zero = std::exchange(has_zero_guess, false);; from_zero = false) {
      const int failure = iterate(b, x, aim, from_zero);
      copy(device_, b, r);
      multiply(device_, -1, A_, x, 1, r);
      residual_norm = weigh(r);
      if (residual_norm <= goal) return 0;
      if (failure == SUNLS_RES_REDUCED && !(residual_norm < of_b)) return SUNLS_CONV_FAIL;
      // One block that has met rounding does not keep the others from a tighter aim.
      const bool has_gained = residual_norm < std::exchange(before, residual_norm) / 2;
      if (failure != 0 && !(of_batch_ && has_gained)) return failure;
      if (aim < epsilon || !std::isfinite(residual_norm)) return SUNLS_CONV_FAIL;
      aim = std::min<double>(aim, norm(device_, r) / norm(device_, b)) * goal / residual_norm / 4;
    }
  }

  Owned residual;
  N_Vector weights = nullptr;
  bool has_zero_guess = false;
  int iterations = 0;
  Real residual_norm = 0;
  int last_flag = 0;

 private:
  static constexpr Real epsilon = std::numeric_limits<Real>::epsilon();

  /// Returns SUNDIALS's code, which is 0 if it has converged.
  int iterate(In<Real> b, Out<Real> x, double rtol, bool from_zero) {
    if (!std::isfinite(rtol)) rtol = 0;
    if (of_batch_) {
      ++iterations;
      const BatchOptions options{batch_method_, rtol, 0, most_iterations_, from_zero};
      // A block that has failed may hide in the sum over all, so that is no reduced residual.
      return of_batch_->solve(b, x, options) == 0 ? 0 : SUNLS_CONV_FAIL;
    }
    const SolveReport report =
        of_sparse_->solve(b, x, {rtol, 0, most_iterations_ - iterations, from_zero});
    iterations += static_cast<int>(report.iterations);
    if (report.converged()) return 0;
    if (report.reason == StopReason::singular) return SUNLS_LUFACT_FAIL;
    if (report.reason == StopReason::zero_diagonal) return SUNLS_PSOLVE_FAIL_REC;
    return report.reason == StopReason::iteration_limit ? SUNLS_RES_REDUCED : SUNLS_CONV_FAIL;
  }

  int most_iterations_;
  MatrixContent pattern_;  ///< It has no values.
  Device device_;
  Snapshot A_;
  BatchMethod batch_method_ = BatchMethod::automatic;
  std::optional<BatchSolver<Real>> of_batch_;
  std::optional<Solver<Real>> of_sparse_;
};

LinearSolver& solver_of(SUNLinearSolver S) { return *static_cast<LinearSolver*>(S->content); }

/// A shorter step may cure what is wrong with the values, so the integrator hears only of that.
template <class Job>
int flag_of(const char* function, SUNLinearSolver S, const Job& job) {
  int& flag = solver_of(S).last_flag;
  const auto recovering = [&] {
    try {
      flag = job(solver_of(S));
    } catch (const Error& error) {
      if (error.code() != ErrorCode::not_finite && error.code() != ErrorCode::invalid_matrix) throw;
      flag = SUNLS_PACKAGE_FAIL_REC;
    }
  };
  return status_of(function, recovering) == 0 ? flag : flag = failed;
}

void set_solver_operations(_generic_SUNLinearSolver_Ops& ops) {
  ops.gettype = [](SUNLinearSolver) { return SUNLINEARSOLVER_MATRIX_ITERATIVE; };
  ops.getid = [](SUNLinearSolver) { return SUNLINEARSOLVER_CUSTOM; };
  // The second vector only scales the unknowns, which no residual shows.
  ops.setscalingvectors = [](SUNLinearSolver S, N_Vector of_rows, N_Vector /*of_columns*/) {
    solver_of(S).weights = of_rows;
    return 0;
  };
  ops.setzeroguess = [](SUNLinearSolver S, sunbooleantype is_zero) {
    solver_of(S).has_zero_guess = is_zero != SUNFALSE;
    return 0;
  };
  ops.setup = [](SUNLinearSolver S, SUNMatrix A) {
    return flag_of("SUNLinSolSetup", S, [&](LinearSolver& solver) {
      solver.set_up(A);
      return 0;
    });
  };
  ops.solve = [](SUNLinearSolver S, SUNMatrix /*A*/, N_Vector x, N_Vector b, Real tolerance) {
    return flag_of("SUNLinSolSolve", S,
                   [&](LinearSolver& solver) { return solver.solve(x, b, tolerance); });
  };
  ops.numiters = [](SUNLinearSolver S) { return solver_of(S).iterations; };
  ops.resnorm = [](SUNLinearSolver S) { return solver_of(S).residual_norm; };
  ops.resid = [](SUNLinearSolver S) { return solver_of(S).residual.get(); };
  ops.lastflag = [](SUNLinearSolver S) { return sunindextype{solver_of(S).last_flag}; };
  ops.free = [](SUNLinearSolver S) {
    if (S == nullptr) return 0;
    delete &solver_of(S);
    SUNLinSolFreeEmpty(S);
    return 0;
  };
}

}  // namespace
}  // namespace windrow::nvector

SUNLinearSolver SUNLinSol_Windrow(N_Vector y, SUNMatrix A,
                                  const SUNLinSolOptions_Windrow* options) {
  using namespace windrow::nvector;
  return result_of(__func__, [&] {
    auto solver = std::make_unique<LinearSolver>(y, A, options_or_defaults(options));
    SUNLinearSolver S = SUNLinSolNewEmpty(y->sunctx);
    if (S == nullptr) throw std::bad_alloc();
    S->content = solver.release();
    set_solver_operations(*S->ops);
    return S;
  });
}
