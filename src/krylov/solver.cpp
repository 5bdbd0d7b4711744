// Checks a solver's arguments, and keeps what it needs between solves.

#include "core/names.hpp"
#include "device/checks.hpp"
#include "device/numerics.hpp"
#include "krylov/rounds.hpp"
#include "krylov/solver_state.hpp"
#include "krylov/table.hpp"

namespace windrow {
namespace {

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
std::unique_ptr<krylov::Recurrence<T>> make_recurrence(krylov::System<T>& system, Method method,
                                                       GmresOptions gmres) {
  gmres.flexible = gmres.flexible || (system.M != nullptr && system.M->is_rough());
  return dispatch(system.device, [&]<class Executor>(const Executor& /*exec*/) {
    return krylov::table<Executor, T>[static_cast<std::size_t>(method)].make(system, gmres);
  });
}

/// With one method and one preconditioner.
template <class T>
class FixedSolver final : public detail::SolverState<T> {
  using detail::SolverState<T>::device;

 public:
  FixedSolver(const Device& on, Method method, const Operator<T>& matrix,
              const Preconditioner<T>& preconditioner, const GmresOptions& gmres)
      : detail::SolverState<T>(on, method_name(method), matrix),
        system_(on, matrix, preconditioner),
        recurrence_(make_recurrence(system_, method, gmres)),
        workspace_(on, system_.size, uninitialized),
        pacer_(on, iterations()) {
    this->M = preconditioner;
    check_preconditioner();
  }

  SolveReport solve(In<T> b, Out<T> x, const SolveOptions& options) override {
    check_preconditioner();
    if (checks_numerics(device)) {
      require_finite(device, this->operation, "b", as_numbers(b.data()), b.size());
      if (!options.start_from_zero)
        require_finite(device, this->operation, "x", as_numbers(x.data()), x.size());
    }
    // What a callback queues may have changed since the last solve, and so may the null space.
    const auto* const inverse = system_.M;
    if (system_.A.is_callback() || (inverse != nullptr && inverse->is_callback()) ||
        !system_.null_space.is_empty() || options.null_space.size() != 0)
      pacer_.forget_graphs();
    system_.null_space = {device, this->operation, options.null_space, system_.size};

    SolveReport report;
    try {
      report = solve_for(solvable_part_of(b), x, options);
    } catch (const detail::CallbackFailed&) {
      const double unknown = std::numeric_limits<double>::quiet_NaN();
      report = {StopReason::callback_failed, 0, unknown, unknown, {unknown}};
      if (options.start_from_zero) fill(device, 0, x);
    }
    const bool has_failed = !report.converged() && report.reason != StopReason::not_finite;
    if (inverse != nullptr && has_failed) report.hint = inverse->hindrance();
    pacer_.end_solve(report.iterations);
    device.synchronize();
    return report;
  }

 private:
  SolveReport solve_for(In<T> b, Out<T> x, const SolveOptions& options) {
    const double b_norm = norm(system_.device, b);
    if (b_norm == 0) {
      fill(system_.device, 0, x);
      return {.reason = StopReason::zero_rhs, .history = {0}};
    }
    if (!options.start_from_zero) system_.null_space.project(system_.device, x);
    SolveReport report;
    const krylov::Solving<T> solving{system_, *recurrence_, pacer_, options, b_norm, report};
    krylov::Rounds<T>(solving, workspace_.data(), b, x).run();
    return report;
  }

  /// b without its part in the null space, if no x could match that.
  In<T> solvable_part_of(In<T> b) {
    krylov::NullSpace<T>& null_space = system_.null_space;
    if (null_space.is_empty()) return b;
    if (solvable_.size() == 0) solvable_ = {device, system_.size, uninitialized};
    system_.for_each(krylov::MakeProbe<Number<T>>{workspace_.data(), 0});
    system_.A.apply(device, system_.view(workspace_.data()), solvable_);
    if (!null_space.is_outside_range(device, solvable_)) return b;
    copy(device, b, solvable_);
    null_space.project(device, solvable_);
    null_space.project(device, solvable_);
    if (norm(device, solvable_) <= null_space.rounding * norm(device, b) / 8)
      fill(device, 0, solvable_);
    return solvable_;
  }

  krylov::Pacer::Iterations iterations() const {
    constexpr std::int64_t vectors_moved = 10;
    const auto* const inverse = system_.M;
    // A preconditioner of the caller's is likely to be the dearest part.
    const std::optional<std::int64_t> of_M = inverse != nullptr ? inverse->cost() : 0;
    const std::int64_t numbers =
        vectors_moved * system_.size +
        recurrence_->products_per_iteration() * (system_.A.cost().value_or(0) + of_M.value_or(0));
    return {[&recurrence = *recurrence_](std::int64_t index) { recurrence.iterate(index); },
            recurrence_->restart(),
            of_M ? numbers * static_cast<std::int64_t>(sizeof(T))
                 : std::numeric_limits<std::int64_t>::max(),
            inverse != nullptr ? inverse->launches() : 0,
            system_.A.is_capturable() && (inverse == nullptr || inverse->is_capturable())};
  }

  void check_preconditioner() const {
    if (system_.M == nullptr) return;
    if (system_.M->size() != system_.size) {
      fail(ErrorCode::invalid_argument, this->operation, ": A has ", system_.size,
           " rows, but the preconditioner has ", system_.M->size());
    }
    system_.M->require_usable_by(system_.device, this->operation);
  }

  krylov::System<T> system_;
  std::unique_ptr<krylov::Recurrence<T>> recurrence_;
  Array<Number<T>> workspace_;
  Array<T> solvable_;
  krylov::Pacer pacer_;
};

template <class T>
detail::SolverState<T>& checked(const std::unique_ptr<detail::SolverState<T>>& state) {
  if (!state) fail(ErrorCode::invalid_argument, "the Solver has been moved from");
  // A Matrix may have been assigned to since it was borrowed.
  if (state->A.size() != state->size) {
    fail(ErrorCode::invalid_argument, state->operation, ": A now has ", state->A.size(),
         " rows, but this Solver was made for ", state->size);
  }
  return *state;
}

}  // namespace

template <Value T>
Solver<T>::Solver(const Device& device, Method method, const Operator<T>& A,
                  const Preconditioner<T>& M, const GmresOptions& gmres) {
  const detail::Current current(device);
  state_ = std::make_unique<FixedSolver<T>>(device, method, A, M, gmres);
}

template <Value T>
Solver<T>::Solver(const Device& device, const Operator<T>& A, const AutoOptions& options) {
  const detail::Current current(device);
  state_ = detail::make_automatic(device, A, options);
}

template <Value T>
Solver<T>::Solver(Solver&& other) noexcept = default;
template <Value T>
Solver<T>& Solver<T>::operator=(Solver&& other) noexcept = default;
template <Value T>
Solver<T>::~Solver() = default;

template <Value T>
SolveReport Solver<T>::solve(In<T> b, Out<T> x, const SolveOptions& options) {
  detail::SolverState<T>& state = checked(state_);
  check_options(state.operation, options);
  const Argument given = argument(state.operation, "b", b);
  const Argument found = argument(state.operation, "x", x);
  for (const Argument& vector : {given, found}) {
    vector.require_size(state.size, "the rows of A");
    vector.require_on(state.device);
  }
  found.require_apart_from(given);

  const Occupation occupation(state.operation, state.is_solving);
  const Call call(state.device, state.operation);
  state_of(state.device).require_not_capturing("solve");
  return state.solve(b, x, options);
}

template <Value T>
void Solver<T>::refresh() {
  detail::SolverState<T>& state = checked(state_);
  const Occupation occupation("refresh", state.is_solving);
  state.refresh();
}

template <Value T>
Preconditioner<T> Solver<T>::preconditioner() const {
  return checked(state_).M;
}

WINDROW_COMPILE_CLASS(Solver)

std::vector<std::string> method_names() { return names_in(krylov::table<OnCpu, double>); }

Method method_named(std::string_view name) {
  return static_cast<Method>(index_of_name(krylov::table<OnCpu, double>, name, "method"));
}

const char* method_name(Method method) {
  const auto& table = krylov::table<OnCpu, double>;
  const auto index = static_cast<std::size_t>(method);
  if (index < table.size()) return table[index].name;
  fail(ErrorCode::invalid_argument, "the method is ", static_cast<int>(method),
       ", but must be from 0 to ", table.size() - 1);
}

}  // namespace windrow
