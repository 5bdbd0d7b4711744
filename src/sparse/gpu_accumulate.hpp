#pragma once

// The inner loop of every sparse GPU kernel.

#include <cstdint>

#include "core/arithmetic.hpp"
#include "gpu/kernel.hpp"
#include "sparse/summation.hpp"

namespace windrow::sparse {

/// A negative column is padding, and must come with a value of zero.
template <class N>
struct Entry {
  std::int32_t column;
  N value;
};

/// The threads that a multiprocessor's 65,536 registers can hold without spilling, with `batch`
/// entries in flight in each.
template <class N>
constexpr int resident_threads_with(int batch) {
  if (batch == 16) return sizeof(N) == 16 ? 256 : 512;
  if (sizeof(N) == 16) return batch == 4 ? 896 : 512;
  if (is_complex<N>) return batch == 4 ? 1280 : 896;
  return batch == 4 ? 1536 : 1024;
}

/// The sum of entries(j).value times x[entries(j).column] over j in [0, count), left to right.
/// A batch of entries is loaded before any is used, to keep the memory system full.
template <int batch, class N, class Entries>
WINDROW_ON_GPU N accumulate(const Entries& entries, int count, const N* x) {
  N sum{};
  WINDROW_NO_UNROLL
  for (int first = 0; first < count; first += batch) {
    Entry<N> entry[batch];
    N factor[batch];
    WINDROW_UNROLL
    for (int i = 0; i < batch; ++i)
      entry[i] = first + i < count ? entries(first + i) : Entry<N>{-1, N{}};
    WINDROW_UNROLL
    for (int i = 0; i < batch; ++i)
      factor[i] = entry[i].column >= 0 ? gpu::load_callers(x, entry[i].column) : N{};
    WINDROW_UNROLL
    for (int i = 0; i < batch; ++i) sum = fused(entry[i].value, factor[i], sum);
  }
  return sum;
}

/// The same for up to 2^levels runs, in the order of summation.hpp. `waiting[k]` holds the sum of
/// 2^k runs while bit k of the number of runs done is set, as in a binary counter.
template <int batch, int levels, class N, class Entries>
WINDROW_ON_GPU N accumulate_runs(const Entries& entries, int count, const N* x) {
  N waiting[levels]{};
  WINDROW_NO_UNROLL
  for (int done = 0;; ++done) {
    const int left = count - done * run_length;
    N sum = accumulate<batch>(entries.from(done * run_length), smaller(left, run_length), x);
    bool carrying = true;
    WINDROW_UNROLL
    for (int level = 0; level < levels; ++level) {
      if (carrying && (done >> level & 1) != 0) {
        sum = waiting[level] + sum;
      } else if (carrying && left > run_length) {
        waiting[level] = sum;
        carrying = false;
      }
    }
    if (left <= run_length) return sum;
  }
}

}  // namespace windrow::sparse
