#include "exec/here.hpp"
#include "krylov/batched/krylov.hpp"
#include "krylov/batched/lu.hpp"
#include "krylov/batched/solve_systems.hpp"

namespace windrow::batch {
namespace {

using namespace WINDROW_CREWS;

template <class N>
struct StoreValues {
  Systems<N> A;
  GivenValues<N> given;

  WINDROW_HERE void operator()(const Crew<N>& crew) const {
    const Group<N> group(crew, A);
    const auto of_system =
        group.each([&](int lane) { return given.values + group.system(lane) * given.each; });
    group.share(0, A.entries, [&](int e) {
      const int first = given.firsts[e];
      const auto sums = group.fold(
          group.each([&](int lane) { return of_system[lane][given.sources[first]]; }), first + 1,
          given.firsts[e + 1], 1,
          [&](int i, int lane, N sum) { return sum + of_system[lane][given.sources[i]]; });
      crew.in_lanes([&](int lane) { group.values(e, lane) = sums[lane]; });
    });
  }
};

template <class N>
struct MultiplySystems {
  Systems<N> A;
  Operands<N> operands;

  WINDROW_HERE void operator()(const Crew<N>& crew) const {
    Group<N> group(crew, A);
    const Epilogue<N> epilogue = operands.epilogue.now();
    const auto x = group.take_vector();
    const auto sums = group.take_vector();
    if (epilogue.needs_sums()) {
      group.set(x, [&](int i, int lane) { return operands.x[group.system(lane) * A.rows + i]; });
      group.multiply(x, sums);
    }
    for (int lane = 0; lane < crew.lanes && group.is_real(lane); ++lane) {
      for (int i = crew.worker(); i < A.rows; i += crew.workers())
        epilogue.store(group.system(lane) * A.rows + i,
                       epilogue.needs_sums() ? sums(i, lane) : N{});
    }
  }
};

template <class N, class Method>
struct SolveSystems {
  Systems<N> A;
  Task<N> task;
  typename Method::Settings settings;

  template <class Executor>
  void run(const Executor& exec) const {
    const std::int64_t own_room = Method::room(A.rows, settings);
    run_crews(exec, A, Solving<N, Method>::room(A.rows) + own_room,
              larger<std::int64_t>(A.rows, own_room / 16), *this);
  }

  WINDROW_HERE void operator()(const Crew<N>& crew) const {
    Group<N> group(crew, A);
    Solving<N, Method>(group, task).run(settings);
  }
};

}  // namespace

template <class Executor, class N>
void store_values(const Executor& exec, const Systems<N>& A, const GivenValues<N>& given) {
  run_crews(exec, A, 0, A.entries, StoreValues<N>{A, given});
}

template <class Executor, class N>
void multiply(const Executor& exec, const Systems<N>& A, const Operands<N>& operands) {
  run_crews(exec, A, 2 * A.rows, A.rows, MultiplySystems<N>{A, operands});
}

template <class Executor, class N>
std::int64_t solve(const Executor& exec, const Systems<N>& A, const Factoring<N>& factoring,
                   const Task<N>& task) {
  if (task.method == BatchMethod::lu) SolveSystems<N, Lu<N>>{A, task, factoring}.run(exec);
  if (task.method == BatchMethod::cg) SolveSystems<N, Cg<N>>{A, task, 0}.run(exec);
  if (task.method == BatchMethod::bicgstab) SolveSystems<N, Bicgstab<N>>{A, task, 0}.run(exec);
  if (task.method == BatchMethod::gmres) SolveSystems<N, Gmres<N>>{A, task, task.restart}.run(exec);
  const auto has_failed = [reports = task.reports] WINDROW_LAMBDA(std::int64_t i) {
    return reports[i].reason != StopReason::converged && reports[i].reason != StopReason::zero_rhs;
  };
  return count_where(exec, A.count, has_failed, task.failures);
}

WINDROW_COMPILE_FOR_NUMBERS(store_values)
WINDROW_COMPILE_FOR_NUMBERS(multiply)
WINDROW_COMPILE_FOR_NUMBERS(solve)

}  // namespace windrow::batch
