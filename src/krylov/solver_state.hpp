#pragma once

#include <memory>
#include <span>

#include "windrow/solve.hpp"

namespace windrow::detail {

/// What a Solver is inside. It checks the arguments before they come here.
template <class T>
class SolverState {
 public:
  SolverState(const Device& on, const char* name, const Operator<T>& matrix)
      : device(on), operation(name), A(matrix), size(matrix.size()) {}
  SolverState(const SolverState&) = delete;
  SolverState& operator=(const SolverState&) = delete;
  virtual ~SolverState() = default;

  virtual SolveReport solve(In<T> b, Out<T> x, const SolveOptions& options) = 0;
  struct Column {
    In<T> b;
    Out<T> x;
    SolveOptions options;
    SolveReport& report;
  };
  /// For up to eight.
  virtual void solve_together(std::span<const Column> columns) = 0;
  virtual void refresh() { M.refresh(A); }

  const Device device;
  const char* const operation;
  const Operator<T> A;
  const std::int64_t size;
  Preconditioner<T> M;
  bool is_solving = false;
};

template <class T>
std::unique_ptr<SolverState<T>> make_fixed(const Device& device, Method method,
                                           const Operator<T>& A, const Preconditioner<T>& M,
                                           const GmresOptions& gmres);
template <class T>
std::unique_ptr<SolverState<T>> make_automatic(const Device& device, const Operator<T>& A,
                                               const AutoOptions& options);

/// The relative tolerance of a solve.
template <class T>
double rtol_of(const SolveOptions& options) {
  return options.rtol.value_or(sizeof(std::real(T{})) == sizeof(float) ? 1e-5 : 1e-8);
}

}  // namespace windrow::detail
