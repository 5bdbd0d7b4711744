#pragma once

// Inverts the last level by Gauss-Jordan elimination. Each step takes the largest pivot that is
// left on the diagonal, so those of a null space come last, and are as small as they can be.

#include <algorithm>
#include <utility>

#include "csr/loops.hpp"
#include "exec/ordered_sum.hpp"
#include "precond/amg/blocks.hpp"
#include "precond/amg/setup.hpp"

namespace windrow::multigrid {

template <class W>
struct Eliminate {
  int size;
  double least_pivot;
  const W* before;
  W* after;
  const std::uint8_t* was_done;
  std::uint8_t* is_done;
  Pivots* worst;

  template <class Team>
  WINDROW_HERE void operator()(const Team& team) const {
    const int step = best_row();
    const W* const lead = before + step * size;
    const bool is_dropped = !(size_of(lead[step]) > least_pivot);
    const W pivot = is_dropped ? from_real<W>(1) : lead[step];
    const W inverse = over_real(conjugate(pivot), squared_modulus(pivot));
    team.for_each_item([&](std::int64_t row, bool is_real) {
      if (!is_real) return;
      const W* const own = before + row * size;
      const W factor = row == step ? inverse : -(own[step] * inverse);
      for (int c = team.lane(); c < size; c += team.lanes())
        after[row * size + c] =
            c == step ? factor : (row == step ? W{} : own[c]) + factor * lead[c];
      if (team.lane() != 0) return;
      is_done[row] = row == step ? 1 : was_done[row];
      if (row == step && real_part(pivot) < -doubtful * least_pivot) *worst = Pivots::some_negative;
      // An unknown that was dropped before has nothing in its row.
      if (row == step && is_dropped && sum_of_squares(lead, size) > 0)
        *worst = larger(*worst, Pivots::some_dropped);
    });
  }

  WINDROW_INLINE int best_row() const {
    int best = 0;
    double largest = -1;
    for (int row = 0; row < size; ++row) {
      const double candidate =
          was_done[row] != 0 ? -1 : larger(0.0, rough_modulus(before[row * (size + 1)]));
      best = candidate > largest ? row : best;
      largest = larger(largest, candidate);
    }
    return best;
  }
};

template <class Executor, class W>
DenseInverse<W> invert_densely(const Executor& exec, const CsrRows<W>& A, const Modes<W>& modes) {
  const auto size = static_cast<int>(A.rows * A.height);
  Array<W> values(exec.device(), size * size);
  sparse::for_each_entry(
      exec, A, [=, out = values.data()] WINDROW_LAMBDA(std::int64_t node, std::int64_t entry) {
        for (int i = 0; i < A.block_size(); ++i)
          out[(node * A.height + i / A.width) * size + A.columns[entry] * A.width + i % A.width] =
              A.block(entry)[i];
      });
  const double noise =
      ordered_sum<double>(exec, A.rows,
                          [count = A.height * modes.count, own = modes.values.data(),
                           of_node = modes.noise.data()] WINDROW_LAMBDA(std::int64_t node) {
                            const double energy = sum_of_squares(own + node * count, count);
                            return energy > 0 ? of_node[node] / energy : 0;
                          });
  // Taking a true pivot for noise costs an iteration or two. The reverse would ruin the cycle.
  const double least_pivot = std::clamp(noise * A.height, 1e-12, 1e-3);

  Array<W> next(exec.device(), size * size, uninitialized);
  Array<std::uint8_t> done(exec.device(), 2 * size);
  Array<Pivots> worst(exec.device(), 1);
  for (int step = 0; step < size; ++step) {
    exec.run_teams(
        {size, size, size / 8},
        Eliminate<W>{size, least_pivot, values.data(), next.data(), done.data() + step % 2 * size,
                     done.data() + (1 - step % 2) * size, worst.data()});
    std::swap(values, next);
  }
  return {std::move(values), worst.to_host().front()};
}

}  // namespace windrow::multigrid
