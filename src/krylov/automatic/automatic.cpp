// An automatic solve climbs a ladder of preconditioners. It leaves a rung once that has cost a
// share of the next, and is likely to cost more than all of it.

#include <cmath>
#include <deque>

#include "core/names.hpp"
#include "device/call.hpp"
#include "krylov/automatic/ladder.hpp"
#include "krylov/automatic/verdict.hpp"
#include "operator/copy_vectors.hpp"

namespace windrow {
namespace krylov {
namespace {

template <class T>
class Automatic final : public detail::SolverState<T> {
  using detail::SolverState<T>::A;
  using detail::SolverState<T>::device;
  using detail::SolverState<T>::M;
  using Column = typename detail::SolverState<T>::Column;

 public:
  Automatic(const Device& on, const Operator<T>& matrix, AutoOptions options)
      : detail::SolverState<T>(on, "solve", matrix), options_(std::move(options)) {
    using Wide = std::conditional_t<is_complex<T>, std::complex<double>, double>;
    AnyVectorView& modes = options_.preconditioner_options.near_null_space;
    modes_ = copy_vectors<InDouble<T>>(on, "solve", "near_null_space", modes, this->size,
                                       precond::most_modes);
    modes = In<Wide>(reinterpret_cast<Wide*>(modes_.data()), modes_.size(), modes_.memory());
    if (options_.method) method_name(*options_.method);  // It refuses an unknown one.
    if (auto& name = options_.preconditioner)
      name = precond::table<T>[index_of_name(precond::table<T>, *name, "preconditioner")].name;
  }

  void refresh() override {
    auto kept = std::exchange(solver_, {});
    if (!kept || (*ladder_)[step_.rung].kind == Rung::Kind::saddle_point) return;
    try {
      M.refresh(A);
      solver_ = std::move(kept);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::invalid_argument) throw;  // Else the pattern is new.
    }
  }

  SolveReport solve(In<T> b, Out<T> x, const SolveOptions& options) override {
    SolveReport report;
    const Column column{b, x, options, report};
    solve_together({&column, 1});
    return report;
  }

  /// Columns go alone until one has found what works. The others try that together.
  void solve_together(std::span<const Column> columns) override {
    std::deque<Attempts<T>> all;
    std::vector<Attempts<T>*> together;
    for (const Column& column : columns) {
      Attempts<T>& attempts =
          all.emplace_back(Attempts<T>{device, column.b, column.x, column.options, column.report});
      if (attempts.b_norm == 0 || !std::isfinite(attempts.b_norm)) {
        end_at_once(attempts);
      } else if (solver_) {
        together.push_back(&attempts);
      } else {
        choose_anew(attempts);
      }
    }
    if (!together.empty()) attempt(together, "it solved the last system");
    bool has_chosen_anew = false;
    for (Attempts<T>* attempts : together) {
      if (!attempts->are_over() && has_chosen_anew && solver_)
        attempt({&attempts, 1}, "it solved the last system");
      if (attempts->are_over()) continue;
      choose_anew(*attempts);
      has_chosen_anew = true;
    }
  }

 private:
  struct Step {
    std::size_t rung;
    Method method;
  };

  /// A step that was given up, though it would have converged in the end.
  struct Fallback {
    Step step{};
    double work_to_go = HUGE_VAL;
  };

  void end_at_once(Attempts<T>& attempts) const {
    const Method method = options_.method.value_or(Method::cg);
    typename Attempts<T>::Next next(attempts, [](double, double) { return false; });
    const Column column = next.column();
    detail::make_fixed<T>(device, method, A, {}, {})->solve_together({&column, 1});
    next.end({method, "none", "b leaves nothing to iterate on"});
  }

  void choose_anew(Attempts<T>& attempts) {
    climb(attempts);
    if (!attempts.report.converged()) solver_.reset();
  }

  void climb(Attempts<T>& attempts) {
    solver_.reset();
    M = {};
    Ladder<T>& ladder = ladder_.emplace(device, A, options_);
    fallback_ = {};
    is_last_resort_ = false;
    std::string opening = opening_for(ladder.findings());
    try {
      for (std::size_t rung = 0; (rung = ladder.next_from(rung)) < ladder.size(); ++rung) {
        if (try_rung(attempts, rung, std::exchange(opening, {}) + ladder[rung].why)) return;
      }
      if (fallback_.work_to_go < HUGE_VAL) {
        is_last_resort_ = true;
        set_up(fallback_.step.rung);
        start(attempts, fallback_.step, "nothing stronger did better");
      }
      if (ladder.size() > 1 && !options_.method && !attempts.are_over())
        attempts.report.hint =
            "every preconditioner has stalled, so either A is singular and no x fits b, or it "
            "needs complete factors, which max_fill does not allow";
    } catch (const Error& error) {
      // The best x so far is not to be lost.
      if (error.code() != ErrorCode::out_of_memory || attempts.report.attempts.empty()) throw;
      attempts.report.hint = join("there was no memory for another attempt: ", error.what());
    }
  }

  void set_up(std::size_t rung) {
    solver_.reset();
    M = {};
    M = ladder_->make(rung);
  }

  /// Returns whether the solve is over.
  bool try_rung(Attempts<T>& attempts, std::size_t rung, std::string why) {
    set_up(rung);
    const std::optional<FactorStatistics> factors = M.factors();
    const bool is_complete = factors && factors->drop_tolerance == 0;
    for (const Method method : ladder_->methods_for(rung, !factors || factors->is_cholesky)) {
      start(attempts, {rung, method}, why);
      if (attempts.are_over()) return true;
      const StopReason reason = attempts.report.reason;
      if (reason == StopReason::indefinite) ladder_->note_indefinite();
      // GMRES gets its turn with complete factors, since it makes up for pivots that were mended.
      const bool is_telling =
          is_complete ? method == Method::gmres || options_.method : ladder_->findings().is_large();
      if (is_telling && ladder_->size() > 1 && has_verdict(attempts, is_complete)) return true;
      if (!is_complete && !blames_method(reason)) break;
      why = join(method_name(method), " did not get there");
    }
    return is_complete;
  }

  bool looks_singular() const {
    return M.as_operator() && (*ladder_)[step_.rung].kind != Rung::Kind::saddle_point &&
           detail::LinearMap<T>::of(*M.as_operator()).has_found_singular_matrix();
  }

  bool has_verdict(Attempts<T>& attempts, bool had_complete_factors) const {
    if (attempts.options.null_space.size() > 0 && !is_null_space_of(A, attempts)) {
      attempts.report.reason = StopReason::stagnated;
      attempts.report.hint =
          "A does not map null_space to zero; vectors that it only nearly maps to zero belong in "
          "near_null_space";
      return true;
    }
    // Only for a Hermitian A does a singular coarse level prove much.
    const bool is_believed = had_complete_factors || ladder_->findings().traits->is_hermitian ||
                             attempts.report.relative_residual >= 1e-4;
    return is_hopeless(floors_of(A, attempts), is_believed && looks_singular(),
                       had_complete_factors, attempts);
  }

  bool blames_method(StopReason reason) const {
    const bool has_other_rungs = step_.rung + 1 < ladder_->size();
    if (reason == StopReason::too_slow || reason == StopReason::stagnated)
      return !has_other_rungs && step_.method == Method::bicgstab;
    // On a small matrix, the next rung costs less than a method that may not suit it either.
    return reason != StopReason::zero_diagonal &&
           (ladder_->findings().is_large() || !has_other_rungs);
  }

  void start(Attempts<T>& attempts, Step step, const std::string& why) {
    solver_.reset();
    solver_ = detail::make_fixed(device, step.method, A, M, options_.gmres);
    step_ = step;
    attempt(std::array{&attempts}, why);
  }

  void attempt(std::span<Attempts<T>* const> together, const std::string& why) {
    const double work = work_of_iteration();
    std::deque<typename Attempts<T>::Next> running;
    std::vector<Column> columns;
    for (Attempts<T>* const attempts : together) {
      const auto gives_up = [=, this, has_order = ladder_->has_order()](double done,
                                                                        double to_go) mutable {
        const double left = static_cast<double>(attempts->iterations_left()) - done;
        if (!is_too_slow(done, to_go, left, work, has_order)) return false;
        if (to_go < left && to_go * work < fallback_.work_to_go) fallback_ = {step_, to_go * work};
        return true;
      };
      columns.push_back(running.emplace_back(*attempts, gives_up).column());
    }
    solver_->solve_together(columns);
    for (auto& next : running) next.end({step_.method, (*ladder_)[step_.rung].preconditioner, why});
  }

  /// The first three count iterations, each of which is so much `work`.
  bool is_too_slow(double done, double to_go, double left, double work, bool& has_order) {
    const auto loses_to = [&](double of_next) {
      return (done * work >= of_next / 8 || done > left) &&
             (to_go * work > of_next || to_go > left);
    };
    if (done < (*ladder_)[step_.rung].patience) return false;
    // To give up would be to say that no x fits b, so being slow is not enough.
    if (to_go <= left && looks_singular()) return false;
    if (!is_last_resort_) {
      if (const std::optional<bool> loses =
              ladder_->ask_about_next(step_.rung, loses_to, has_order))
        return *loses;
    }
    // What was asked for gets all its iterations, though BiCGStab must leave some to GMRES.
    if (ladder_->size() == 1 && (options_.method || step_.method != Method::bicgstab)) return false;
    const double fair_trial = (*ladder_)[step_.rung].kind == Rung::Kind::threshold ? 100 : 1000;
    return done >= fair_trial && to_go > 10 * left;
  }

  double work_of_iteration() const {
    std::int64_t of_M = 0;
    for (const LevelStatistics& level : M.levels()) of_M += 3 * level.entries;
    if (const auto factors = M.factors()) of_M = 2 * factors->entries;
    const std::int64_t vectors = step_.method == Method::gmres ? options_.gmres.restart : 5;
    const std::int64_t products = step_.method == Method::bicgstab ? 2 : 1;
    return static_cast<double>(products *
                               (ladder_->findings().entries + of_M + vectors * this->size));
  }

  AutoOptions options_;
  Array<InDouble<T>> modes_;
  std::optional<Ladder<T>> ladder_;
  /// That of the last attempt. Between solves, one that has converged.
  std::unique_ptr<detail::SolverState<T>> solver_;
  Step step_{};
  Fallback fallback_;
  bool is_last_resort_ = false;
};

}  // namespace
}  // namespace krylov

template <class T>
std::unique_ptr<detail::SolverState<T>> detail::make_automatic(const Device& device,
                                                               const Operator<T>& A,
                                                               const AutoOptions& options) {
  return std::make_unique<krylov::Automatic<T>>(device, A, options);
}

template <Value T>
SolvePlan detail::plan_solve(const Device& device, const Operator<T>& A) {
  const Call call(device, "plan_solve");
  const AutoOptions options;
  krylov::Ladder<T> ladder(device, A, options);
  const krylov::Findings& found = ladder.findings();
  const std::size_t first = ladder.next_from(0);
  const Choice choice{ladder
                          .methods_for(first, ladder[first].kind != krylov::Rung::Kind::threshold ||
                                                  found.may_be_definite())
                          .front(),
                      ladder[first].preconditioner, opening_for(found) + ladder[first].why};
  if (!found.traits) return {.first = choice};
  return {found.traits->is_hermitian, found.traits->has_symmetric_pattern,
          found.traits->without_diagonal + found.traits->empty, found.block_size, choice};
}

WINDROW_COMPILE_FUNCTION(detail::make_automatic)
WINDROW_COMPILE_FUNCTION(detail::plan_solve)

}  // namespace windrow
