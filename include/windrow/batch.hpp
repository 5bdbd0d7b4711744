#pragma once

// Many small systems with one pattern.

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "windrow/export.h"
#include "windrow/solve.hpp"
#include "windrow/sparse_views.hpp"

namespace windrow {

namespace detail {
template <class T>
class BatchState;
template <class T>
struct BatchSolverState;
}  // namespace detail

/// Square matrices with one pattern, of up to 65,536 rows. Their vectors follow each other, as
/// their values do.
template <Value T>
class WINDROW_API BatchMatrix {
 public:
  using value_type = T;

  /// The indices of `A` are those of one matrix, and its values are those of all `count`, one
  /// matrix after the other. It checks and copies them, from the host or from `device`.
  BatchMatrix(const Device& device, std::int64_t count, const CsrView<T>& A);
  BatchMatrix(const Device& device, std::int64_t count, const CooView<T>& A);
  BatchMatrix(BatchMatrix&& other) noexcept;
  BatchMatrix& operator=(BatchMatrix&& other) noexcept;
  ~BatchMatrix();

  std::int64_t count() const;
  /// Of each matrix.
  std::int64_t rows() const;
  /// Of each matrix, with repeats merged.
  std::int64_t entries() const;

 private:
  friend class detail::BatchState<T>;

  std::unique_ptr<detail::BatchState<T>> state_;
};

/// Replaces all values, given on the host or on `device`, in the order first given.
template <Value T>
WINDROW_API void update_values(const Device& device, BatchMatrix<T>& A, In<T> values);

/// y = alpha A x + beta y, for each matrix.
template <Value T>
WINDROW_API void multiply(const Device& device, Coefficient<T> alpha, const BatchMatrix<T>& A,
                          In<T> x, Coefficient<T> beta, Out<T> y);

template <Value T>
void multiply(const Device& device, const BatchMatrix<T>& A, In<T> x, Out<T> y) {
  multiply(device, 1, A, x, 0, y);
}

/// The last three have Jacobi as their preconditioner.
enum class BatchMethod {
  automatic,  ///< LU, or BiCGStab if the pattern fills too much; then GMRES for what is left.
  lu,         ///< With pivots that the pattern alone decides, and with refinement.
  cg,
  bicgstab,
  gmres,
};

struct BatchOptions {
  static constexpr std::int64_t longest_restart = 128;

  BatchMethod method = BatchMethod::automatic;
  /// As in SolveOptions, for each system by itself.
  std::optional<double> rtol = {};
  double atol = 0;
  std::int64_t max_iterations = 1000;  ///< For each method that is tried.
  bool start_from_zero = false;
  std::int64_t restart = 30;  ///< Of GMRES.
};

/// How the solve of one system went.
struct SystemReport {
  StopReason reason = StopReason::iteration_limit;
  BatchMethod method = BatchMethod::automatic;  ///< The last that was tried.
  std::int64_t iterations = 0;                  ///< With LU, how often the factors were applied.
  double residual = 0;                          ///< The true one, of the x that is returned.
  double relative_residual = 0;

  bool converged() const {
    return reason == StopReason::converged || reason == StopReason::zero_rhs;
  }
};

/// Solves a batch as often as wanted. It borrows A, which must stay where it is. It keeps LU
/// factors until A's values change.
template <Value T>
class WINDROW_API BatchSolver {
 public:
  BatchSolver(const Device& device, const BatchMatrix<T>& A, bool keeps_factors = true);
  BatchSolver(const Device&, const BatchMatrix<T>&&, bool = true) = delete;
  BatchSolver(BatchSolver&& other) noexcept;
  BatchSolver& operator=(BatchSolver&& other) noexcept;
  ~BatchSolver();

  /// Returns how many systems have not converged, once x is ready. Each system has the bits that it
  /// would have alone, on any device.
  [[nodiscard]] std::int64_t solve(In<T> b, Out<T> x, const BatchOptions& options = {});
  /// Those of the last solve, one for each system.
  std::vector<SystemReport> reports() const;

 private:
  std::unique_ptr<detail::BatchSolverState<T>> state_;
};

/// One solve of each system. It stores no factors.
template <Value T>
std::vector<SystemReport> solve(const Device& device, const BatchMatrix<T>& A, In<T> b, Out<T> x,
                                const BatchOptions& options = {}) {
  BatchSolver<T> solver(device, A, false);
  static_cast<void>(solver.solve(b, x, options));
  return solver.reports();
}

}  // namespace windrow
