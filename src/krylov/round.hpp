#pragma once

// One run of a recurrence, which finds a correction for the true residual.

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "core/append.hpp"
#include "krylov/pacer.hpp"
#include "krylov/recurrence.hpp"
#include "krylov/system.hpp"
#include "krylov/watch.hpp"
#include "windrow/solve.hpp"

namespace windrow::krylov {

/// What the rounds of a solve share.
template <class T>
struct Solving {
  System<T>& system;
  Recurrence<T>& recurrence;
  Pacer& pacer;
  const SolveOptions& options;
  double b_norm;
  SolveReport& report;
};

template <class T>
class Round {
  using Real = RealOf<T>;
  using Limits = std::numeric_limits<Real>;

 public:
  /// The recurrence is to bring the norm of r from `start` down to `aim`. The history shows that
  /// norm times `unit`.
  struct Task {
    In<T> r;
    double start;
    double aim;
    double unit = 1;
  };

  Round(const Solving<T>& solving, const Task& task) : solving_(solving), system_(solving.system) {
    // r is multiplied by a power of two, so that its dots stay in range.
    exponent_ = std::clamp(std::ilogb(task.start), Limits::min_exponent, -Limits::min_exponent);
    unit_ = std::ldexp(task.unit, exponent_);
    const Real factor = std::ldexp(Real{1}, -exponent_);
    scale(system_.device, factor, task.r, system_.view(solving.recurrence.residual()));

    const Real start = static_cast<Real>(task.start) * factor;
    progress_.target = static_cast<Real>(std::ldexp(task.aim, -exponent_));
    progress_.least_residual = start;
    system_.set(system_.progress.data(), progress_);

    const std::optional<bool> wish = solving.options.renumbers;
    const auto most_products = products_in(static_cast<double>(solving.options.max_iterations));
    may_renumber_ =
        system_.can_renumber() && wish.value_or(system_.renumbered.may_pay(most_products));
    system_.start_round(may_renumber_);
    if (may_renumber_ && (wish || solving.report.renumbered_iterations > 0)) {
      if (solving.report.renumbered_iterations == 0) system_.renumbered.prepare({});
      system_.renumbered.enter(solving.recurrence.residual());
      system_.renumber();
    }
    solving.recurrence.start(start);
  }
  Round(const Round&) = delete;
  Round& operator=(const Round&) = delete;
  ~Round() { system_.end_round(); }

  std::int64_t iterations_to_queue() const {
    if (halt() != Halt::none || is_cancelled_) return 0;
    const auto& [system, recurrence, pacer, options, b_norm, report] = solving_;
    std::int64_t count = std::min(pacer.until_next_look(report.history, progress_.target * unit_),
                                  options.max_iterations - report.iterations);
    if (const auto restart = recurrence.restart()) count = std::min(count, *restart - iterations());
    if (is_undecided())
      count = std::min(count, weighing_interval - report.iterations % weighing_interval);
    if (!options.monitor) return count;
    return std::min(count, options.monitor_interval - report.iterations % options.monitor_interval);
  }

  void look() {
    const auto& [system, recurrence, pacer, options, b_norm, report] = solving_;
    std::int64_t seen = iterations();
    system.progress.copy_to(host_view(&progress_, 1));
    for (; seen < iterations(); ++seen) {
      const double residual = progress_.residuals[seen % remembered_residuals] * unit_;
      append(report.history, residual);
      if (system.is_renumbered()) ++report.renumbered_iterations;
      if (++report.iterations % options.monitor_interval == 0 && options.monitor)
        is_cancelled_ = !options.monitor({report.iterations, residual, residual / b_norm});
    }
  }

  /// Queues one stretch of the iteration that is so many `ahead`. If its products cannot be shared,
  /// the first stretch is all of it.
  Turn<T> iterate_in_part(std::int64_t ahead, int stretch) {
    Turn<T> turn{stretch};
    if (system_.can_take_turns()) system_.turn = &turn;
    if (system_.turn != nullptr || stretch == 0) solving_.recurrence.iterate(iterations() + ahead);
    system_.turn = nullptr;
    return turn;
  }

  /// Iterates until the recurrence halts or restarts, or the caller wants no more.
  void run() {
    while (iterations_to_queue() > 0) {
      if (is_time_to_weigh()) renumber_if_it_pays();
      try {
        solving_.pacer.queue(iterations(), iterations_to_queue(), system_.revisions());
      } catch (const detail::CallbackFailed&) {
        look();
        throw;
      }
      look();
    }
  }

  std::int64_t iterations() const { return progress_.iterations; }
  Halt halt() const { return progress_.halt; }
  bool is_cancelled() const { return is_cancelled_; }
  /// As the history shows it.
  double least_residual() const { return progress_.least_residual * unit_; }
  /// Whether its second half found nothing better than its first, or after a fair trial hardly.
  bool has_lost_its_way() const {
    const std::vector<double>& history = solving_.report.history;
    const double halfway = history[history.size() - 1 - (iterations() + 1) / 2];
    return 2 * progress_.best_iteration <= iterations() ||
           (iterations() >= 100 && 2 * least_residual() > halfway);
  }

  /// Turns the recurrence's corrections into candidates for x. Without an `x`, that is zero.
  Iterates<T> finish(std::optional<In<T>> x) {
    const Iterates<T> found = solving_.recurrence.finish(progress_);
    for (Number<T>* const correction : {found.last, found.best}) {
      if (correction == nullptr) continue;
      if (system_.is_renumbered()) system_.renumbered.leave(correction);
      // The whole factor may be out of range, though x is not.
      int exponent = exponent_ + 2 * system_.scaling.of_A;
      if (!system_.scaling.is_identity()) {
        system_.rescale(correction, exponent / 2, system_.scaling.right, correction);
        exponent -= exponent / 2;
      }
      const Out<T> candidate = system_.view(correction);
      linear_sum(system_.device, std::ldexp(Real{1}, exponent), candidate, x ? 1 : 0,
                 x.value_or(candidate), candidate);
      system_.null_space.project(system_.device, candidate);
    }
    system_.end_round();
    return found;
  }

 private:
  /// So many iterations show how long a solve will be, and then it is asked again.
  static constexpr std::int64_t weighing_interval = 5 * Watch::interval;

  double products_in(double iterations) const {
    return iterations * solving_.recurrence.products_per_iteration();
  }
  bool is_undecided() const { return may_renumber_ && !system_.is_renumbered(); }
  bool is_time_to_weigh() const {
    const std::int64_t done = solving_.report.iterations;
    return is_undecided() && done > 0 && done % weighing_interval == 0;
  }

  /// The method's vectors move over as they are, so it loses nothing.
  void renumber_if_it_pays() {
    const auto& [system, recurrence, pacer, options, b_norm, report] = solving_;
    Watch watch(report.history.front(), progress_.target * unit_);
    for (std::int64_t i = Watch::interval; i <= report.iterations; i += Watch::interval)
      watch.look(report.history[i]);
    const auto allowed = static_cast<double>(options.max_iterations - report.iterations);
    if (!system.renumbered.prepare(products_in(std::min(watch.iterations_to_go(), allowed))))
      return;
    Vectors<Number<T>>& vectors = recurrence.vectors();
    for (int i = 0; i < vectors.count(); ++i) system.renumbered.enter(vectors[i]);
    system.renumber();
  }

  const Solving<T>& solving_;
  System<T>& system_;
  int exponent_;
  double unit_;
  Progress<Real> progress_{};
  bool is_cancelled_ = false;
  bool may_renumber_ = false;
};

}  // namespace windrow::krylov
