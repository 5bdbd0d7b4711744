#pragma once

#include <cstdint>

#include "core/summation.hpp"
#include "device/numerics.hpp"
#include "exec/arena.hpp"

namespace windrow {

/// `term(i)` for the i of one run from `begin` on, and below `end`, added from left to right.
template <class Sum, class Term>
WINDROW_INLINE Sum sum_of_run(std::int64_t begin, std::int64_t end, const Term& term) {
  Sum sum{};
  for (std::int64_t i = begin; i < smaller(begin + sparse::run_length, end); ++i)
    sum = sum + term(i);
  return sum;
}

/// The sum of `term(i)` over [0, count), in the order of core/summation.hpp, and so with the same
/// bits on every device. A Sum has a +, and starts as `Sum{}`.
template <class Sum, class Executor, class Term>
Sum ordered_sum(const Executor& exec, std::int64_t count, const Term& term) {
  if (count == 0) return {};
  constexpr std::int64_t fan_in = sparse::run_length;
  const std::int64_t runs = divide_up(count, sparse::run_length);
  Arena::Scope temporaries = exec.temporaries();
  Sum* const sums = temporaries.take<Sum>(runs);
  exec.for_each(
      runs,
      [=] WINDROW_LAMBDA(std::int64_t run) {
        sums[run] = sum_of_run<Sum>(run * sparse::run_length, count, term);
      },
      sparse::run_length);
  for (std::int64_t apart = 1; apart < runs; apart *= fan_in) {
    const std::int64_t left = divide_up(runs, apart);
    exec.for_each(
        divide_up(left, fan_in),
        [=] WINDROW_LAMBDA(std::int64_t group) {
          add_pairwise(sums + group * fan_in * apart, smaller(fan_in, left - group * fan_in),
                       apart);
        },
        fan_in);
  }
  return fetch_number(exec.device(), sums);
}

}  // namespace windrow
