#pragma once

// A batch, as its kernels take it.
//
// Systems are stored in groups of eight, entry by entry, so that one vector register, or eight
// neighbouring threads, hold the same entry of each.

#include <cstdint>

#include "core/epilogue.hpp"
#include "exec/executor.hpp"
#include "krylov/batched/elimination.hpp"
#include "windrow/batch.hpp"

namespace windrow::batch {

inline constexpr int group_size = 8;

template <class N>
struct Systems {
  std::int64_t count;
  int rows;
  int entries;
  const std::int32_t* offsets;
  const std::int32_t* columns;
  N* values;
};

/// Entry e is the sum of the given values `sources[firsts[e]]` up to before `sources[firsts[e +
/// 1]]`.
template <class N>
struct GivenValues {
  const N* values;
  std::int64_t each;
  const std::int32_t* firsts;
  const std::int32_t* sources;
};

template <class N>
struct Factoring {
  EliminationView elimination;
  N* kept;        ///< Stored as the values are. Null if they are not kept.
  bool is_ready;  ///< Those are the factors of the present values.
};

template <class N>
struct Task {
  const N* b;
  N* x;
  SystemReport* reports;
  std::int64_t* failures;  ///< Room to count them in.
  BatchMethod method;
  RealOf<N> rtol;
  double atol;
  int max_iterations;
  int restart;
  bool start_from_zero;
  bool is_second;  ///< It goes on with the systems that an earlier method has failed on.
};

template <class Executor, class N>
void store_values(const Executor& exec, const Systems<N>& A, const GivenValues<N>& given);

template <class Executor, class N>
void multiply(const Executor& exec, const Systems<N>& A, const Operands<N>& operands);

/// Returns how many systems have not converged.
template <class Executor, class N>
std::int64_t solve(const Executor& exec, const Systems<N>& A, const Factoring<N>& factoring,
                   const Task<N>& task);

}  // namespace windrow::batch
