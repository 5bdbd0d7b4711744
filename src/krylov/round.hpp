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
    solving.recurrence.start(start);
  }

  /// Iterates until the recurrence halts or restarts, or the caller wants no more.
  void run() {
    const auto* const M = system_.M;
    while (const std::int64_t count = iterations_to_queue()) {
      try {
        solving_.pacer.queue(
            iterations(), count,
            {system_.A.revision(), M != nullptr ? M->revision() : 0, system_.scaling.revision()});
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
    return found;
  }

 private:
  std::int64_t iterations_to_queue() const {
    if (halt() != Halt::none || is_cancelled_) return 0;
    const auto& [system, recurrence, pacer, options, b_norm, report] = solving_;
    std::int64_t count = std::min(pacer.until_next_look(report.history, progress_.target * unit_),
                                  options.max_iterations - report.iterations);
    if (const auto restart = recurrence.restart()) count = std::min(count, *restart - iterations());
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
      if (++report.iterations % options.monitor_interval == 0 && options.monitor)
        is_cancelled_ = !options.monitor({report.iterations, residual, residual / b_norm});
    }
  }

  const Solving<T>& solving_;
  System<T>& system_;
  int exponent_;
  double unit_;
  Progress<Real> progress_{};
  bool is_cancelled_ = false;
};

}  // namespace windrow::krylov
