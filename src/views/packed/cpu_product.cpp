// Shares packed products among threads: whole problems where there are enough, or else their parts.

#include <algorithm>

#include "cpu/targets.hpp"
#include "cpu/threads.hpp"
#include "views/packed/cpu_parts.hpp"
#include "views/packed/cpu_workspace.hpp"
#include "views/packed/product.hpp"

#if WINDROW_HIGHWAY
#define HWY_TARGET_INCLUDE "views/packed/cpu_product.cpp"
#include <hwy/foreach_target.h>
#endif

#include "views/packed/cpu_columns-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace windrow::packed::HWY_NAMESPACE {

/// The steps of one problem.
template <class N>
class ProblemSteps {
 public:
  ProblemSteps(const Problems<N>& problems, std::int64_t problem)
      : problems_(problems), problem_(problem), parts_(problems.n, problems.upper) {}

  const Parts& parts() const { return parts_; }

  bool needs_copy_of_x() const {
    return problems_.x.increment != 1 || (is_complex<N> && problems_.conjugate);
  }

  void copy_x(cpu::Range rows, N* copy) const {
    for (std::int64_t i = rows.begin; i < rows.end; ++i) copy[i] = problems_.factor(problem_, i);
  }

  void sum_part(int part, const N* copy_of_x, N* sums) const {
    const auto [begin, end] = parts_.rows(part);
    std::fill(sums + begin, sums + end, N{});
    const N* values = problems_.A.of(problem_);
    const N* x = needs_copy_of_x() ? copy_of_x : problems_.x.of(problem_);
    if (problems_.upper) {
      add_columns<N, true>({problems_.n, values, x, sums}, parts_.columns(part));
    } else {
      add_columns<N, false>({problems_.n, values, x, sums}, parts_.columns(part));
    }
  }

  void add_part(int part, cpu::Range rows, const N* sums, N* totals) const {
    const auto [begin, end] = parts_.rows(part);
    for (std::int64_t i = larger(begin, rows.begin); i < smaller(end, rows.end); ++i) {
      totals[i] = totals[i] + sums[i];
    }
  }

  void store(cpu::Range rows, const N* totals) const {
    const std::int64_t y_step = problems_.y.increment;
    const std::int64_t z_step = problems_.z.increment;
    // With constant steps, the loop takes vector instructions.
    if (y_step == 1 && z_step == 1) return store(rows, totals, 1, 1);
    store(rows, totals, y_step, z_step);
  }

 private:
  WINDROW_INLINE void store(cpu::Range rows, const N* totals, std::int64_t y_step,
                            std::int64_t z_step) const {
    const bool conjugate = problems_.conjugate;
    const Epilogue<N> epilogue = problems_.epilogue.now();
    const N* y = problems_.y.of(problem_);
    N* z = problems_.z.of(problem_);
    for (std::int64_t i = rows.begin; i < rows.end; ++i) {
      const N total = conjugate_if(conjugate, totals[i]);
      z[i * z_step] =
          epilogue.needs_y() ? epilogue.result(total, y[i * y_step]) : epilogue.result(total);
    }
  }

  const Problems<N>& problems_;
  std::int64_t problem_;
  Parts parts_;
};

/// One thread takes each problem whole. It adds the parts in the order that a team does.
template <class N>
void multiply_alone(const Problems<N>& problems, cpu::Range own, Workspace<N> space) {
  const cpu::Range rows{0, problems.n};
  for (std::int64_t problem = own.begin; problem < own.end; ++problem) {
    const ProblemSteps<N> steps(problems, problem);
    if (steps.needs_copy_of_x()) steps.copy_x(rows, space.x());
    steps.sum_part(0, space.x(), space.sums(0));
    for (int part = 1; part < steps.parts().count(); ++part) {
      steps.sum_part(part, space.x(), space.sums(1));
      steps.add_part(part, rows, space.sums(1), space.sums(0));
    }
    steps.store(rows, space.sums(0));
  }
}

template <class N>
void multiply_together(const Problems<N>& problems, std::int64_t problem, int threads,
                       Workspace<N> space) {
  const ProblemSteps<N> steps(problems, problem);
  if (steps.needs_copy_of_x()) steps.copy_x({0, problems.n}, space.x());
  // By storage, so that a thread reads the pages that it would have touched first.
  cpu::run_team(threads, [&](cpu::Worker worker) {
    const auto [first, last] = worker.share(steps.parts().count());
    for (std::int64_t place = first; place < last; ++place) {
      const int part = steps.parts().stored(place);
      steps.sum_part(part, space.x(), space.sums(part));
    }
  });
  cpu::run_team(threads, [&](cpu::Worker worker) {
    const cpu::Range rows = worker.share(problems.n);
    for (int part = 1; part < steps.parts().count(); ++part) {
      steps.add_part(part, rows, space.sums(part), space.sums(0));
    }
    steps.store(rows, space.sums(0));
  });
}

}  // namespace windrow::packed::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace windrow::packed {
namespace {

template <class N>
void scale_y(const Device& device, const Problems<N>& problems) {
  cpu::run_team(cpu::threads_for(device, problems.count * problems.n), [&](cpu::Worker worker) {
    const auto [begin, end] = worker.share(problems.count);
    for (std::int64_t problem = begin; problem < end; ++problem) {
      for (int row = 0; row < problems.n; ++row) problems.store(problem, row, N{});
    }
  });
}

/// Counted in the sparse entries that would take as long.
template <class N>
std::int64_t work_of(const Problems<N>& problems, std::int64_t count) {
  constexpr std::int64_t values_per_entry = (is_complex<N> ? 32 : 64) / sizeof(N);
  return count * (problems.values_each() / values_per_entry + problems.n);
}

}  // namespace

template <class N>
void multiply(const OnCpu& exec, const Problems<N>& problems) {
  const Device& device = exec.device();
  if (!problems.epilogue.needs_sums()) return scale_y(device, problems);

  // Problems that do not fill a last round of the threads are shared, if that uses more of them.
  const int parts = Parts(problems.n, problems.upper).count();
  const int threads = cpu::threads_for(device, work_of(problems, problems.count));
  const int team = std::min(parts, cpu::threads_for(device, work_of(problems, 1)));
  const std::int64_t left_over = problems.count % threads;
  const std::int64_t shared = left_over < team ? left_over : 0;
  const std::int64_t whole = problems.count - shared;
  const auto loners = static_cast<int>(std::min<std::int64_t>(threads, whole));

  const int vectors_each = Workspace<N>::vectors_for(std::min(parts, 2));
  const Workspace<N> space(
      device, problems,
      std::max(loners * vectors_each, shared > 0 ? Workspace<N>::vectors_for(parts) : 0));

  if (whole > 0) {
    const auto alone = WINDROW_CHOOSE(cpu::isa_of(device), multiply_alone<N>);
    cpu::run_team(loners, [&](cpu::Worker worker) {
      alone(problems, worker.share(whole), space.after(worker.index * vectors_each));
    });
  }
  const auto together = WINDROW_CHOOSE(cpu::isa_of(device), multiply_together<N>);
  for (std::int64_t problem = whole; problem < problems.count; ++problem)
    together(problems, problem, team, space);
}

#define WINDROW_INSTANTIATE(T) template void multiply(const OnCpu&, const Problems<Number<T>>&);
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::packed
#endif
