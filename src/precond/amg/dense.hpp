#pragma once

// Inverts the last level by Gauss-Jordan elimination. Its diagonal is 1, so it does without
// pivoting.

#include <utility>

#include "csr/loops.hpp"
#include "exec/ordered_sum.hpp"
#include "precond/amg/blocks.hpp"
#include "precond/amg/setup.hpp"

namespace windrow::multigrid {

template <class W>
struct Eliminate {
  const W* before;
  W* after;
  int size;
  int step;
  double least_pivot;
  int* negatives;

  template <class Team>
  WINDROW_HERE void operator()(const Team& team) const {
    const W* const lead = before + step * size;
    const W pivot = size_of(lead[step]) > least_pivot ? lead[step] : from_real<W>(1);
    const W inverse = over_real(conjugate(pivot), squared_modulus(pivot));
    team.for_each_item([&](std::int64_t row, bool is_real) {
      if (!is_real) return;
      if (row == step && team.lane() == 0 && real_part(pivot) < 0) ++*negatives;
      const W* const own = before + row * size;
      const W factor = row == step ? inverse : -(own[step] * inverse);
      for (int c = team.lane(); c < size; c += team.lanes())
        after[row * size + c] =
            c == step ? factor : (row == step ? W{} : own[c]) + factor * lead[c];
    });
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
  Array<int> negatives(exec.device(), 1);
  for (int step = 0; step < size; ++step) {
    exec.run_teams({size, size, size / 8}, Eliminate<W>{values.data(), next.data(), size, step,
                                                        least_pivot, negatives.data()});
    std::swap(values, next);
  }
  return {std::move(values), negatives.to_host().front() > 0};
}

}  // namespace windrow::multigrid
