#pragma once

// Products so small that a launch takes longer than they do. A lane group sums a whole row, which
// reads each value twice, from the cache, but needs no second launch.

#include <cstdint>

#include "gpu/kernel.hpp"
#include "views/packed/problems.hpp"

namespace windrow::packed {

/// Takes upper triangles, which may run backwards in memory.
template <class N, int lanes>
struct RowProduct : gpu::KernelDefaults {
  static constexpr int most_threads = 128;
  static constexpr int rows_per_block = most_threads / lanes;
  static constexpr bool launches_early = true;
  static constexpr int batch = 8;

  Problems<N> problems;

  WINDROW_ON_GPU void operator()() const {
    const unsigned thread = gpu::thread_index();
    const unsigned job = gpu::block_index() * rows_per_block + thread / lanes;
    const auto problem = static_cast<int>(job / problems.n);
    const auto row = static_cast<int>(job % problems.n);
    if (problem >= problems.count) return;
    const auto lane = static_cast<int>(thread % lanes);
    const N share = problems.epilogue.needs_sums() ? sum_share(problem, row, lane) : N{};
    const N sum = gpu::sum_lanes<lanes>(share);
    if (lane == 0) problems.store(problem, row, sum);
  }

  /// Left of the diagonal, a row is the conjugate of its own column.
  WINDROW_ON_GPU N sum_share(int problem, int row, int lane) const {
    const N* const A = problems.A.of(problem);
    const N* const x = problems.x.of(problem);
    N sum{};
    WINDROW_NO_UNROLL
    for (int first = lane; first < problems.n; first += batch * lanes) {
      N values[batch];
      N factors[batch];
      WINDROW_UNROLL
      for (int i = 0; i < batch; ++i) {
        const int k = smaller(first + i * lanes, problems.n - 1);
        values[i] = A[(triangular(larger(k, row)) + smaller(k, row)) * problems.A.increment];
        factors[i] = x[k * problems.x.increment];
      }
      WINDROW_UNROLL
      for (int i = 0; i < batch; ++i) {
        const int k = first + i * lanes;
        const N factor = conjugate_if(problems.conjugate, factors[i]);
        const N with_term = k == row ? fused_real(real_part(values[i]), factor, sum)
                                     : fused(conjugate_if(k < row, values[i]), factor, sum);
        if (k < problems.n) sum = with_term;  // On AMD, a select of complex doubles would spill.
      }
    }
    return sum;
  }
};

}  // namespace windrow::packed
