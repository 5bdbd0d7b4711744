#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "windrow/dense.hpp"
#include "windrow/export.h"
#include "windrow/operator.hpp"
#include "windrow/preconditioner.hpp"

namespace windrow {

enum class Method {
  cg,        ///< For a definite matrix, Hermitian or real symmetric, and such a preconditioner.
  bicgstab,  ///< For any matrix, with two products an iteration.
  gmres,     ///< For any matrix, with a residual that never grows.
  minres,    ///< For a Hermitian or real symmetric matrix, and a definite preconditioner.
};

/// The names of all methods, in the order of their values: "cg", "bicgstab", "gmres", "minres".
WINDROW_API std::vector<std::string> method_names();
WINDROW_API const char* method_name(Method method);
/// Letters may be of either case.
WINDROW_API Method method_named(std::string_view name);

struct GmresOptions {
  static constexpr std::int64_t longest_restart = 1000;

  /// The iterations between restarts. Each needs a vector.
  std::int64_t restart = 30;
  /// Lets the preconditioner change between iterations, for twice the vectors.
  bool flexible = false;
};

/// Residuals are 2-norms of b − A x, whatever the preconditioner.
struct SolveProgress {
  std::int64_t iterations = 0;
  double residual = 0;           ///< As the method's recurrence has it.
  double relative_residual = 0;  ///< Over the norm of b.
  std::int64_t column = 0;       ///< Of several right-hand sides. The monitor cancels it alone.
};

struct SolveOptions {
  /// A solve has converged when |b − A x| ≤ max(rtol |b|, atol). By default rtol is 1e-8, or 1e-5
  /// in single precision. Unless atol alone suffices, the system must also be within 32 rtol once
  /// each row is divided by its largest entry, so that heavy rows cannot hide the others.
  std::optional<double> rtol = {};
  double atol = 0;
  std::int64_t max_iterations = 20'000;
  /// Otherwise x holds the initial guess.
  bool start_from_zero = false;
  /// Called after every `monitor_interval` iterations. It cancels by returning false.
  std::function<bool(const SolveProgress&)> monitor = {};
  std::int64_t monitor_interval = 10;
  /// For a singular A: independent vectors that it maps to zero, one after the other, on the host
  /// or on the Device. x is returned without them. If A is Hermitian, they are taken out of b too,
  /// and residuals are those of what is left.
  AnyVectorView null_space = {};
  /// Whether to iterate on a copy of A in a banded numbering, which needs Jacobi or no
  /// preconditioner. By default, a solve with a Matrix goes over to one once it sees that it pays.
  std::optional<bool> renumbers = {};
};

enum class StopReason {
  converged,        ///< The true residual is within the tolerance.
  zero_rhs,         ///< b is zero, and now x is.
  iteration_limit,  ///< It had not converged after `max_iterations`.
  stagnated,        ///< The true residual has stopped falling.
  breakdown,        ///< It would divide by zero or has diverged, and a fresh start is no help.
  indefinite,       ///< CG found that the matrix or the preconditioner is not definite.
  not_finite,       ///< A NaN or an Inf was given, or arose.
  zero_diagonal,    ///< The preconditioner cannot invert the diagonal; see
                    ///< Preconditioner::singular_row.
  cancelled,        ///< By the monitor.
  callback_failed,  ///< The caller's operator or preconditioner returned false.
  not_symmetric,    ///< CG failed, and the matrix or the preconditioner is not symmetric or
                    ///< Hermitian.
  too_slow,         ///< An automatic solve gave it up, since it would have taken far too long.
  singular,         ///< An automatic solve found that A is singular, and that no x fits b.
};

/// For people, as in "the true residual stagnated".
WINDROW_API const char* describe(StopReason reason);
/// For programs, as in "iteration_limit".
WINDROW_API const char* reason_name(StopReason reason);

/// A method and a preconditioner, as an automatic solve has chosen them.
struct Choice {
  Method method = Method::gmres;
  std::string preconditioner = {};  ///< One of `preconditioner_names()`.
  std::string why = {};             ///< For people.
};

struct Attempt : Choice {
  StopReason reason = StopReason::iteration_limit;
  std::int64_t iterations = 0;
  double relative_residual = 0;  ///< The true one, of the x that it found.
};

struct SolveReport {
  StopReason reason = StopReason::iteration_limit;
  std::int64_t iterations = 0;
  double residual = 0;           ///< The true one, computed from the x that is returned.
  double relative_residual = 0;  ///< Over the norm of b.
  /// The residual at the start and after each iteration, from the recurrence. Where the true one
  /// was computed, it is that.
  std::vector<double> history = {};
  /// For people, if the solve has not converged: what the preconditioner has found amiss, if
  /// anything.
  std::string hint = {};
  /// What an automatic solve has tried, in turn. The iterations and the history are those of all.
  std::vector<Attempt> attempts = {};
  std::int64_t renumbered_iterations = 0;  ///< See SolveOptions::renumbers.

  bool converged() const {
    return reason == StopReason::converged || reason == StopReason::zero_rhs;
  }
};

/// What is left empty is chosen to suit the matrix.
struct AutoOptions {
  std::optional<Method> method = {};
  std::optional<std::string> preconditioner = {};
  /// Whichever preconditioner is made gets these, so a near-null space helps if it is multigrid.
  PreconditionerOptions preconditioner_options = {};
  GmresOptions gmres = {};
};

/// What an automatic solve sees in a matrix.
struct SolvePlan {
  bool is_hermitian = false;  ///< Or real symmetric, up to rounding errors.
  bool has_symmetric_pattern = false;
  std::int64_t zero_diagonals = 0;
  std::int64_t block_size = 1;  ///< As A was given, or as its pattern shows.
  Choice first = {};
};

namespace detail {
template <class T>
class SolverState;
}

/// Solves A x = b as often as wanted, with one workspace. It borrows A, which must stay where it
/// is, but whose values may be updated between solves. BiCGStab and GMRES are preconditioned from
/// the right.
template <Value T>
class WINDROW_API Solver {
 public:
  Solver(const Device& device, Method method, const Operator<T>& A, const Preconditioner<T>& M = {},
         const GmresOptions& gmres_options = {});
  /// An automatic one. It starts with what is likely to be cheapest, and moves on from the best x
  /// if that does not work. It keeps what has worked for the next solve.
  Solver(const Device& device, const Operator<T>& A, const AutoOptions& options = {});
  Solver(Solver&& other) noexcept;
  Solver& operator=(Solver&& other) noexcept;
  ~Solver();

  /// Returns when x is ready. Failing to converge is no error: the report says why it stopped.
  SolveReport solve(In<T> b, Out<T> x, const SolveOptions& options = {});
  /// Solves for each column of B, and reports on each. Each has the bits that it has alone, and
  /// they share their products where that pays. In an automatic Solver, the others start with what
  /// has solved the first.
  std::vector<SolveReport> solve(const DenseIn<T>& B, const DenseOut<T>& X,
                                 const SolveOptions& options = {});

  /// Gives the preconditioner the values that A has now.
  void refresh();
  /// For an automatic one, that of its last attempt.
  Preconditioner<T> preconditioner() const;

 private:
  std::unique_ptr<detail::SolverState<T>> state_;
};

template <class Kind, class T = typename Kind::value_type>
Solver(const Device&, Method, const Kind&, const std::type_identity_t<Preconditioner<T>>& = {},
       const GmresOptions& = {}) -> Solver<T>;

template <class Kind, class T = typename Kind::value_type>
Solver(const Device&, const Kind&, const AutoOptions& = {}) -> Solver<T>;

namespace detail {
template <Value T>
WINDROW_API SolvePlan plan_solve(const Device& device, const Operator<T>& A);
}

/// Looks at A as `solve` would, and solves nothing.
template <class Kind, class T = typename Kind::value_type>
SolvePlan plan_solve(const Device& device, const Kind& A) {
  return detail::plan_solve<T>(device, A);
}

// One solve each. A is whatever converts to an Operator for the elements of x.

/// With an automatic Solver.
template <class Output, class T = detail::Element<Output>>
SolveReport solve(const Device& device, const std::type_identity_t<Operator<T>>& A, In<T> b,
                  Output&& x, const SolveOptions& options = {}, const AutoOptions& choices = {}) {
  return Solver<T>(device, A, choices).solve(b, x, options);
}

template <class Output, class T = detail::Element<Output>>
SolveReport cg(const Device& device, const std::type_identity_t<Operator<T>>& A,
               const std::type_identity_t<Preconditioner<T>>& M, In<T> b, Output&& x,
               const SolveOptions& options = {}) {
  return Solver<T>(device, Method::cg, A, M).solve(b, x, options);
}

template <class Output, class T = detail::Element<Output>>
SolveReport cg(const Device& device, const std::type_identity_t<Operator<T>>& A, In<T> b,
               Output&& x, const SolveOptions& options = {}) {
  return Solver<T>(device, Method::cg, A).solve(b, x, options);
}

template <class Output, class T = detail::Element<Output>>
SolveReport minres(const Device& device, const std::type_identity_t<Operator<T>>& A,
                   const std::type_identity_t<Preconditioner<T>>& M, In<T> b, Output&& x,
                   const SolveOptions& options = {}) {
  return Solver<T>(device, Method::minres, A, M).solve(b, x, options);
}

template <class Output, class T = detail::Element<Output>>
SolveReport minres(const Device& device, const std::type_identity_t<Operator<T>>& A, In<T> b,
                   Output&& x, const SolveOptions& options = {}) {
  return Solver<T>(device, Method::minres, A).solve(b, x, options);
}

template <class Output, class T = detail::Element<Output>>
SolveReport bicgstab(const Device& device, const std::type_identity_t<Operator<T>>& A,
                     const std::type_identity_t<Preconditioner<T>>& M, In<T> b, Output&& x,
                     const SolveOptions& options = {}) {
  return Solver<T>(device, Method::bicgstab, A, M).solve(b, x, options);
}

template <class Output, class T = detail::Element<Output>>
SolveReport bicgstab(const Device& device, const std::type_identity_t<Operator<T>>& A, In<T> b,
                     Output&& x, const SolveOptions& options = {}) {
  return Solver<T>(device, Method::bicgstab, A).solve(b, x, options);
}

template <class Output, class T = detail::Element<Output>>
SolveReport gmres(const Device& device, const std::type_identity_t<Operator<T>>& A,
                  const std::type_identity_t<Preconditioner<T>>& M, In<T> b, Output&& x,
                  const SolveOptions& options = {}, const GmresOptions& gmres_options = {}) {
  return Solver<T>(device, Method::gmres, A, M, gmres_options).solve(b, x, options);
}

template <class Output, class T = detail::Element<Output>>
SolveReport gmres(const Device& device, const std::type_identity_t<Operator<T>>& A, In<T> b,
                  Output&& x, const SolveOptions& options = {},
                  const GmresOptions& gmres_options = {}) {
  return Solver<T>(device, Method::gmres, A, {}, gmres_options).solve(b, x, options);
}

}  // namespace windrow
