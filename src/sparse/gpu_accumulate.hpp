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

template <class N, int batch>
struct Terms {
  N value[batch];
  N factor[batch];  ///< From x.
};

/// The next `count` entries, and zeros to fill the batch. All are asked for before any is used, to
/// keep the memory system full. Entries is a cursor; its `decode` does whatever follows a load.
template <int batch, class N, class Entries>
WINDROW_ON_GPU Terms<N, batch> load_batch(Entries& entries, int count, const N* x) {
  Entry<N> stored[batch];
  WINDROW_UNROLL
  for (int i = 0; i < batch; ++i) {
    stored[i] = i < count ? entries.load() : Entry<N>{-1, N{}};
    entries.advance();
  }
  Terms<N, batch> terms;
  WINDROW_UNROLL
  for (int i = 0; i < batch; ++i) {
    const Entry<N> entry = entries.decode(stored[i]);
    terms.value[i] = entry.value;
    terms.factor[i] = entry.column >= 0 ? gpu::load_callers(x + entry.column, gpu::is_aligned(x)) : N{};
  }
  return terms;
}

/// The sum of the next `count` entries times their elements of x, left to right.
template <int batch, class N, class Entries>
WINDROW_ON_GPU N accumulate(Entries&& entries, int count, const N* x) {
  N sum{};
  WINDROW_NO_UNROLL
  for (; count > 0; count -= batch) {
    const Terms<N, batch> terms = load_batch<batch>(entries, count, x);
    WINDROW_UNROLL
    for (int i = 0; i < batch; ++i) sum = fused(terms.value[i], terms.factor[i], sum);
  }
  return sum;
}

/// The same for up to 2^levels runs, in the order of summation.hpp. `waiting[k]` holds the sum of
/// 2^k runs while bit k of the number of runs done is set, as in a binary counter.
template <int batch, int levels, class N, class Entries>
WINDROW_ON_GPU N accumulate_runs(Entries entries, int count, const N* x) {
  static_assert(run_length % batch == 0);
  N waiting[levels]{};
  WINDROW_NO_UNROLL
  for (int done = 0;; ++done) {
    const int left = count - done * run_length;
    N sum = accumulate<batch>(entries, smaller(left, run_length), x);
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
