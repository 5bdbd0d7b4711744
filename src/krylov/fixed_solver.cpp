// A solver with a given method and preconditioner, and what it keeps between solves.

#include <deque>

#include "device/numerics.hpp"
#include "krylov/lockstep.hpp"
#include "krylov/solver_state.hpp"
#include "krylov/table.hpp"

namespace windrow {
namespace {

template <class T>
std::unique_ptr<krylov::Recurrence<T>> make_recurrence(krylov::System<T>& system, Method method,
                                                       GmresOptions gmres) {
  gmres.flexible = gmres.flexible || (system.M != nullptr && system.M->is_rough());
  return dispatch(system.device, [&]<class Executor>(const Executor& /*exec*/) {
    return krylov::table<Executor, T>[static_cast<std::size_t>(method)].make(system, gmres);
  });
}

template <class T>
class FixedSolver final : public detail::SolverState<T> {
  using detail::SolverState<T>::device;
  using Column = typename detail::SolverState<T>::Column;

 public:
  FixedSolver(const Device& on, Method method, const Operator<T>& matrix,
              const Preconditioner<T>& preconditioner, const GmresOptions& gmres)
      : detail::SolverState<T>(on, method_name(method), matrix),
        method_(method),
        gmres_(gmres),
        system_(on, matrix, preconditioner),
        recurrence_(make_recurrence(system_, method, gmres)),
        workspace_(on, system_.size, uninitialized),
        pacer_(on, iterations()) {
    this->M = preconditioner;
    check_preconditioner();
  }

  SolveReport solve(In<T> b, Out<T> x, const SolveOptions& options) override {
    const Call call(device, this->operation);
    SolveReport report;
    const Column column{b, x, options, report};
    try {
      Running running(*this, column);
      if (running.rounds) running.rounds->run();
    } catch (const detail::CallbackFailed&) {
      const double unknown = std::numeric_limits<double>::quiet_NaN();
      report = {StopReason::callback_failed, 0, unknown, unknown, {unknown}};
      if (options.start_from_zero) fill(device, 0, x);
    }
    end(report);
    return report;
  }

  void solve_together(std::span<const Column> columns) override {
    while (!columns.empty()) {
      const Column& first = columns.front();
      const std::size_t count = std::min<std::size_t>(columns.size(), most_together(first.options));
      if (count == 1) {
        first.report = solve(first.b, first.x, first.options);
      } else {
        solve_in_lockstep(columns.first(count));
      }
      columns = columns.subspan(count);
    }
  }

 private:
  /// A solve that is under way. It has no rounds if b is zero.
  struct Running {
    Running(FixedSolver& solver, const Column& column) {
      const auto& [given, x, options, report] = column;
      const In<T> b = solver.begin(given, x, options);
      const double b_norm = norm(solver.device, b);
      if (b_norm == 0) {
        fill(solver.device, 0, x);
        report = {.reason = StopReason::zero_rhs, .history = {0}};
        return;
      }
      if (!options.start_from_zero) solver.system_.null_space.project(solver.device, x);
      solving.emplace(krylov::Solving<T>{solver.system_, *solver.recurrence_, solver.pacer_,
                                         options, b_norm, report});
      rounds.emplace(*solving, solver.workspace_.data(), b, x);
    }

    std::optional<krylov::Solving<T>> solving;
    std::optional<krylov::Rounds<T>> rounds;
  };

  /// Lockstep has no graphs, which a small system needs more than it needs shared products.
  int most_together(const SolveOptions& options) const {
    constexpr std::int64_t least_cost = 2'000'000;
    const auto& matrix = system_.A;
    const auto* const inverse = system_.M;
    const bool may_renumber =
        matrix.has_entries() && (inverse == nullptr || system_.has_jacobi()) &&
        options.renumbers.value_or(
            system_.renumbered.may_pay(2.0 * static_cast<double>(options.max_iterations)));
    if (may_renumber || matrix.is_callback() || (inverse != nullptr && inverse->is_callback()) ||
        checks_numerics(device))
      return 1;
    const bool pays =
        matrix.cost() >= least_cost &&
        (matrix.gains_by_several() || (inverse != nullptr && inverse->gains_by_several()));
    return state_of(device).tuning.systems.value_or(pays ? matrix.most_vectors : 1);
  }

  void solve_in_lockstep(std::span<const Column> columns) {
    while (partners_.size() + 1 < columns.size())
      partners_.push_back(std::make_unique<FixedSolver>(device, method_, this->A, this->M, gmres_));
    const auto solver_of = [&](std::size_t j) -> FixedSolver& {
      return j == 0 ? *this : *partners_[j - 1];
    };
    std::deque<Running> running;
    std::vector<krylov::Rounds<T>*> solves;
    {
      Call uncounted(device, this->operation);  // Each solve counts its own products at its end.
      for (std::size_t j = 0; j < columns.size(); ++j) {
        if (auto& rounds = running.emplace_back(solver_of(j), columns[j]).rounds)
          solves.push_back(&*rounds);
      }
      krylov::solve_together<T>(device, solves);
      uncounted.flops = uncounted.bytes_moved = 0;
    }
    for (krylov::Rounds<T>* const solve : solves) {
      const Call call(device, this->operation);
      solve->finish();
    }
    for (std::size_t j = 0; j < columns.size(); ++j) solver_of(j).end(columns[j].report);
  }

  /// Returns the b to solve for.
  In<T> begin(In<T> b, Out<T> x, const SolveOptions& options) {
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
    return solvable_part_of(b);
  }

  void end(SolveReport& report) {
    const bool has_failed = !report.converged() && report.reason != StopReason::not_finite;
    if (system_.M != nullptr && has_failed) report.hint = system_.M->hindrance();
    pacer_.end_solve(report.iterations);
    device.synchronize();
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

  Method method_;
  GmresOptions gmres_;
  krylov::System<T> system_;
  std::unique_ptr<krylov::Recurrence<T>> recurrence_;
  Array<Number<T>> workspace_;
  Array<T> solvable_;
  krylov::Pacer pacer_;
  std::vector<std::unique_ptr<FixedSolver>> partners_;  ///< For the other columns in lockstep.
};

}  // namespace

template <class T>
std::unique_ptr<detail::SolverState<T>> detail::make_fixed(const Device& device, Method method,
                                                           const Operator<T>& A,
                                                           const Preconditioner<T>& M,
                                                           const GmresOptions& gmres) {
  return std::make_unique<FixedSolver<T>>(device, method, A, M, gmres);
}

WINDROW_COMPILE_FUNCTION(detail::make_fixed)

}  // namespace windrow
