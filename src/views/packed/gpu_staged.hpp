#pragma once

// Small problems. A thread block copies as many as fit into shared memory, as plain bytes, so the
// memory is read at full speed whatever n is. Then a thread sums each row.

#include <cstdint>

#include "gpu/kernel.hpp"
#include "gpu/small_divisor.hpp"
#include "views/packed/problems.hpp"

namespace windrow::packed {

/// Takes upper triangles, which may run backwards in memory.
template <class N>
struct StagedProduct : gpu::KernelDefaults {
  static constexpr int resident_blocks = 6;
  static constexpr int capacity = (36 << 10) / sizeof(N);
  static constexpr int per_chunk = gpu::chunk_bytes / sizeof(N);

  struct Shared {
    alignas(gpu::chunk_bytes) N numbers[capacity];
  };

  Problems<N> problems;
  int room;              ///< For each problem: its values, and then its x.
  int per_block;         ///< Problems.
  SmallDivisor copiers;  ///< The threads that copy a problem.
  SmallDivisor n;

  /// In whole chunks, with space to place the values as they lie within theirs.
  static std::int64_t room_for(std::int64_t n) {
    return divide_up(triangular(n) + n + per_chunk - 1, per_chunk) * per_chunk;
  }

  WINDROW_ON_GPU void operator()(Shared& shared) const {
    const std::int64_t first = std::int64_t{gpu::block_index()} * per_block;
    const auto here = static_cast<int>(smaller<std::int64_t>(per_block, problems.count - first));
    const bool needs_sums = problems.epilogue.needs_sums();

    if (const int copied = copiers.quotient(gpu::thread_index()); needs_sums && copied < here) {
      const N* source = lowest_value(first + copied);
      gpu::start_copy(shared.numbers + copied * room + skew_of(source), source, values_each(),
                      gpu::thread_index() - copied * copiers.value, copiers.value);
    }
    const int summed = n.quotient(gpu::thread_index());
    const int row = gpu::thread_index() - summed * n.value;
    N* values = shared.numbers + smaller(summed, here - 1) * room;
    N* const x = values + room - n.value;
    if (needs_sums && summed < here) {
      x[row] = problems.factor(first + summed, row);
      values += skew_of(lowest_value(first + summed)) + (is_backwards() ? values_each() - 1 : 0);
    }
    gpu::finish_copies();

    if (summed >= here) return;
    problems.store(first + summed, row, needs_sums ? sum_row(values, x, row) : N{});
  }

  WINDROW_ON_GPU int values_each() const { return triangular<unsigned>(n.value); }
  WINDROW_ON_GPU bool is_backwards() const { return problems.A.increment < 0; }

  WINDROW_ON_GPU const N* lowest_value(std::int64_t problem) const {
    return problems.A.of(problem) - (is_backwards() ? values_each() - 1 : 0);
  }
  WINDROW_ON_GPU static int skew_of(const N* source) {
    return static_cast<int>(reinterpret_cast<std::uintptr_t>(source) / sizeof(N) % per_chunk);
  }

  /// Down its own column as far as the diagonal, and then across the columns after it. Triangular
  /// numbers spread evenly over the banks, so both halves read without many conflicts.
  WINDROW_ON_GPU N sum_row(const N* values, const N* x, int row) const {
    const auto direction = static_cast<int>(problems.A.increment);
    const N* value = values + direction * static_cast<int>(triangular<unsigned>(row));
    N sum = fused_real(real_part(value[direction * row]), x[row], N{});
    WINDROW_UNROLL_BY_4
    for (int k = 0; k < n.value - 1; ++k) {
      const bool across = k >= row;
      if (across) value += direction * (k + 1);
      sum = fused(conjugate_if(!across, gpu::load_writable<true>(value)),
                  gpu::load_writable<true>(x + k + (across ? 1 : 0)), sum);
      if (!across) value += direction;
    }
    return sum;
  }
};

}  // namespace windrow::packed
