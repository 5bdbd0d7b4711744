#pragma once

// Passes over several vectors.

#include <cstdint>

#include "core/several.hpp"
#include "exec/executor.hpp"

namespace windrow {

/// Row i of `to` becomes row `rows[i]` of `from`, or with no `rows` row i, and then so many
/// `zeros`. Those fill a kernel's last chunk, where leftovers could be slow or raise a
/// floating-point trap.
template <class Executor, class N>
void copy_dense(const Executor& exec, std::int64_t height, int count, Dense<const N> from,
                Dense<N> to, int zeros = 0, const std::int32_t* rows = nullptr);

/// A product where there is no sum.
template <class Executor, class N>
void scale_dense(const Executor& exec, std::int64_t height, const Several<N>& product);

/// Up to eight inputs and outputs that are whole elements apart, as columns. They are valid until
/// the Device's table memory is used again.
template <class N>
struct ListedColumns {
  static constexpr int most = 8;

  Dense<const N> X;
  Dense<N> Y;

  ListedColumns(const Device& device, int count, const N* const* x, N* const* y) {
    const auto apart = [](const N* one, const N* first) {
      return (reinterpret_cast<std::intptr_t>(one) - reinterpret_cast<std::intptr_t>(first)) /
             std::int64_t{sizeof(N)};
    };
    std::int64_t on_host[2 * most]{};
    for (int j = 0; j < count; ++j) {
      on_host[j] = apart(x[j], x[0]);
      on_host[most + j] = apart(y[j], y[0]);
    }
    auto* const starts =
        reinterpret_cast<std::int64_t*>(state_of(device).table_memory(sizeof(on_host)));
    state_of(device).upload(starts, on_host, sizeof(on_host));
    X = {x[0], 1, 0, starts};
    Y = {y[0], 1, 0, starts + most};
  }
};

}  // namespace windrow
