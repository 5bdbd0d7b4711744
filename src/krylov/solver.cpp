// Checks a solver's arguments, and keeps what it needs between solves.

#include "core/names.hpp"
#include "device/checks.hpp"
#include "device/numerics.hpp"
#include "krylov/rounds.hpp"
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

}  // namespace

template <class T>
class detail::SolverState {
 public:
  SolverState(const Device& device, Method method, const Operator<T>& A, const Preconditioner<T>& M,
              const GmresOptions& gmres)
      : operation_(method_name(method)),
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
    // What a callback queues may have changed since the last solve, and so may the null space.
    const auto* const M = system_.M;
    if (system_.A.is_callback() || (M != nullptr && M->is_callback()) ||
        !system_.null_space.is_empty() || options.null_space.size() != 0)
      pacer_.forget_graphs();
    system_.null_space = {device, operation_, options.null_space, system_.size};

    SolveReport report;
    try {
      report = solve_for(solvable_part_of(b), x, options);
    } catch (const CallbackFailed&) {
      const double unknown = std::numeric_limits<double>::quiet_NaN();
      report = {StopReason::callback_failed, 0, unknown, unknown, {unknown}};
      if (options.start_from_zero) fill(device, 0, x);
    }
    const bool has_failed = !report.converged() && report.reason != StopReason::not_finite;
    if (M != nullptr && has_failed) report.hint = M->hindrance();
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
    const Device& device = system_.device;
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
    const auto* const M = system_.M;
    // A preconditioner of the caller's is likely to be the dearest part.
    const std::optional<std::int64_t> of_M = M != nullptr ? M->cost() : 0;
    const std::int64_t numbers =
        vectors_moved * system_.size +
        recurrence_->products_per_iteration() * (system_.A.cost().value_or(0) + of_M.value_or(0));
    return {[&recurrence = *recurrence_](std::int64_t index) { recurrence.iterate(index); },
            recurrence_->restart(),
            of_M ? numbers * static_cast<std::int64_t>(sizeof(T))
                 : std::numeric_limits<std::int64_t>::max(),
            M != nullptr ? M->launches() : 0,
            system_.A.is_capturable() && (M == nullptr || M->is_capturable())};
  }

  /// A Matrix may have been assigned to since it was borrowed.
  void check_sizes() const {
    if (system_.A.size() != system_.size) {
      fail(ErrorCode::invalid_argument, operation_, ": A now has ", system_.A.size(),
           " rows, but this Solver was made for ", system_.size);
    }
    if (system_.M == nullptr) return;
    if (system_.M->size() != system_.size) {
      fail(ErrorCode::invalid_argument, operation_, ": A has ", system_.size,
           " rows, but the preconditioner has ", system_.M->size());
    }
    system_.M->require_usable_by(system_.device, operation_);
  }

  void check_vectors(const Argument& b, const Argument& x) const {
    for (const Argument& vector : {b, x}) {
      vector.require_size(system_.size, "the rows of A");
      vector.require_on(system_.device);
    }
    x.require_apart_from(b);
  }

  const char* operation_;
  krylov::System<T> system_;
  std::unique_ptr<krylov::Recurrence<T>> recurrence_;
  Array<Number<T>> workspace_;
  Array<T> solvable_;
  krylov::Pacer pacer_;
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
