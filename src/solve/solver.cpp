// Checks a solver's arguments, and keeps what it needs between solves.

#include <array>

#include "core/checks.hpp"
#include "core/numerics.hpp"
#include "solve/bicgstab.hpp"
#include "solve/cg.hpp"
#include "solve/gmres.hpp"
#include "solve/rounds.hpp"

namespace windrow {
namespace {

static_assert(GmresOptions::longest_restart <= vector::most_updating_items);

const char* name_of(Method method) {
  constexpr std::array names{"cg", "bicgstab", "gmres"};
  const auto index = static_cast<std::size_t>(method);
  if (index >= names.size()) {
    fail(ErrorCode::invalid_argument, "Solver: the method is ", static_cast<int>(method),
         ", which is not cg, bicgstab or gmres");
  }
  return names.at(index);
}

void check_options(const char* operation, const SolveOptions& options) {
  const auto require_at_least = [&](const char* name, auto value, int least) {
    if (value >= least) return;
    fail(ErrorCode::invalid_argument, operation, ": ", name, " is ", value,
         ", but must be at least ", least);
  };
  require_at_least("rtol", options.rtol.value_or(0), 0);
  require_at_least("atol", options.atol, 0);
  require_at_least("max_iterations", options.max_iterations, 0);
  require_at_least("monitor_interval", options.monitor_interval, 1);
}

/// Keeps a callback from using the workspace of the solve that has called it.
class Occupation {
 public:
  Occupation(const char* operation, bool& is_solving) : is_solving_(is_solving) {
    if (is_solving) {
      fail(ErrorCode::invalid_argument, operation,
           ": this Solver is already solving; an inner solve needs one of its own");
    }
    is_solving = true;
  }
  Occupation(const Occupation&) = delete;
  Occupation& operator=(const Occupation&) = delete;
  ~Occupation() { is_solving_ = false; }

 private:
  bool& is_solving_;
};

template <class T>
std::unique_ptr<solve::Recurrence<T>> make_recurrence(solve::System<T>& system, Method method,
                                                      const GmresOptions& gmres) {
  if (method == Method::cg) return std::make_unique<solve::cg::Cg<T>>(system);
  if (method == Method::bicgstab) return std::make_unique<solve::bicgstab::Bicgstab<T>>(system);
  if (gmres.restart < 1 || gmres.restart > GmresOptions::longest_restart) {
    fail(ErrorCode::invalid_argument, "gmres: restart is ", gmres.restart,
         ", but must be from 1 to ", GmresOptions::longest_restart);
  }
  return std::make_unique<solve::gmres::Gmres<T>>(system, gmres);
}

}  // namespace

template <class T>
class detail::SolverState {
 public:
  SolverState(const Device& device, Method method, const Operator<T>& A, const Preconditioner<T>& M,
              const GmresOptions& gmres)
      : operation_(name_of(method)),
        system_(device, A, M),
        recurrence_(make_recurrence(system_, method, gmres)),
        workspace_(device, system_.size, uninitialized),
        pacer_(device, iterations()) {
    check_sizes();
  }

  SolveReport solve(In<T> b, Out<T> x, const SolveOptions& options) {
    const Device& device = system_.device;
    check_options(operation_, options);
    check_sizes();
    check_vectors(argument(operation_, "b", b), argument(operation_, "x", x));
    const Occupation occupation(operation_, is_solving_);

    Call call(device, operation_);
    state_of(device).require_not_capturing("solve");
    if (checks_numerics(device)) {
      require_finite(device, operation_, "b", as_numbers(b.data()), b.size());
      if (!options.start_from_zero)
        require_finite(device, operation_, "x", as_numbers(x.data()), x.size());
    }
    // What a callback queues may have changed since the last solve.
    const auto* const M = system_.M.general();
    if (system_.A.is_callback() || (M != nullptr && M->is_callback())) pacer_.forget_graphs();

    SolveReport report;
    if (const double b_norm = norm(device, b); b_norm == 0) {
      report = {.reason = StopReason::zero_rhs, .history = {0}};
      fill(device, 0, x);
    } else {
      const solve::Solving<T> solving{system_, *recurrence_, pacer_, options, b_norm, report};
      solve::Rounds<T>(solving, workspace_.data(), b, x).run();
    }
    pacer_.end_solve(report.iterations);
    device.synchronize();
    return report;
  }

 private:
  solve::Pacer::Iterations iterations() const {
    constexpr std::int64_t vectors_moved = 10;
    const auto* const M = system_.M.general();
    const std::int64_t numbers = system_.A.stored_values() + vectors_moved * system_.size;
    return {[&recurrence = *recurrence_](std::int64_t index) { recurrence.iterate(index); },
            recurrence_->restart(), numbers * static_cast<std::int64_t>(sizeof(T)),
            system_.A.is_capturable() && (M == nullptr || M->is_capturable())};
  }

  /// A Matrix may have been assigned to since it was borrowed.
  void check_sizes() const {
    if (system_.A.size() != system_.size) {
      fail(ErrorCode::invalid_argument, operation_, ": A now has ", system_.A.size(),
           " rows, but this Solver was made for ", system_.size);
    }
    system_.M.require_suits(system_.device, operation_, system_.size);
  }

  void check_vectors(const Argument& b, const Argument& x) const {
    for (const Argument& vector : {b, x}) {
      vector.require_size(system_.size, "the rows of A");
      vector.require_on(system_.device);
    }
    x.require_apart_from(b);
  }

  const char* operation_;
  solve::System<T> system_;
  std::unique_ptr<solve::Recurrence<T>> recurrence_;
  Array<Number<T>> workspace_;
  solve::Pacer pacer_;
  bool is_solving_ = false;
};

template <Value T>
Solver<T>::Solver(const Device& device, Method method, const Operator<T>& A,
                  const Preconditioner<T>& M, const GmresOptions& gmres) {
  const detail::Current current(device);
  state_ = std::make_unique<detail::SolverState<T>>(device, method, A, M, gmres);
}

template <Value T>
Solver<T>::Solver(Solver&& other) noexcept = default;
template <Value T>
Solver<T>& Solver<T>::operator=(Solver&& other) noexcept = default;
template <Value T>
Solver<T>::~Solver() = default;

template <Value T>
SolveReport Solver<T>::solve(In<T> b, Out<T> x, const SolveOptions& options) {
  if (!state_) fail(ErrorCode::invalid_argument, "the Solver has been moved from");
  return state_->solve(b, x, options);
}

#define WINDROW_INSTANTIATE(T) template class Solver<T>;
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

const char* describe(StopReason reason) {
  switch (reason) {
    case StopReason::converged:
      return "converged";
    case StopReason::zero_rhs:
      return "b is zero, and so is x";
    case StopReason::iteration_limit:
      return "the iteration limit was reached";
    case StopReason::stagnated:
      return "the true residual stagnated";
    case StopReason::breakdown:
      return "the method broke down";
    case StopReason::indefinite:
      return "the matrix or the preconditioner is indefinite or singular";
    case StopReason::not_finite:
      return "a NaN or an Inf was met";
    case StopReason::zero_diagonal:
      return "the diagonal has a zero or a singular block";
    case StopReason::cancelled:
      return "cancelled";
    case StopReason::callback_failed:
      return "a callback failed";
    case StopReason::not_symmetric:
      return "the matrix or the preconditioner is not symmetric";
  }
  return "no known reason";
}

}  // namespace windrow
