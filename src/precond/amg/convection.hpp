#pragma once

// What multigrid does about the part of a matrix that is not Hermitian.

#include "precond/amg/blocks.hpp"
#include "precond/amg/setup.hpp"

namespace windrow::multigrid {

/// How far a row is from its mirror image: 0 if not at all, and 1 where links go one way only.
template <class W>
WINDROW_INLINE double skew_of(const CsrRows<W>& A, std::int64_t node) {
  double differences = 0;
  double sums = 0;
  for (std::int64_t entry = A.begin(node); entry < A.end(node); ++entry) {
    const std::int64_t mirror = A.find(A.columns[entry], node);
    for (int r = 0; r < A.height; ++r) {
      for (int c = 0; c < A.height; ++c) {
        if (mirror == entry && r == c) continue;
        const W own = A.block(entry)[r * A.height + c];
        const W other = mirror < 0 ? W{} : conjugate(A.block(mirror)[c * A.height + r]);
        differences += rough_modulus(own - other);
        sums += rough_modulus(own + other);
      }
    }
  }
  // The floor keeps rounding errors from counting in a row that is otherwise empty.
  return differences / (sums + 1e-6);
}

/// Kuzmin and Turek's discrete upwinding (2002). It leaves A times the mode as it was.
template <class Executor, class W>
CsrValues<W> add_diffusion(const Executor& exec, const Pattern& pattern, const CsrRows<W>& A,
                           const Modes<W>& modes, double share) {
  CsrValues<W> damped(exec.device(), pattern);
  exec.for_each(
      A.rows,
      [=, mode = modes.values.data(), out = damped.view().values] WINDROW_LAMBDA(std::int64_t row) {
        const auto weight = [&](std::int64_t from, std::int64_t to, std::int64_t entry) {
          return entry < 0 ? 0 : -real_part(conjugate(mode[from]) * A.values[entry] * mode[to]);
        };
        const std::int64_t diagonal = A.find(row, row);
        double added = 0;
        for (std::int64_t entry = A.begin(row); entry < A.end(row); ++entry) {
          const std::int32_t column = A.columns[entry];
          const double there = weight(row, column, entry);
          const double back = weight(column, row, A.find(column, row));
          const double lack = (share * magnitude(there - back) - larger(there + back, 0.0)) / 2;
          out[entry] = A.values[entry];
          if (!(lack > 0)) continue;
          out[entry] = out[entry] - over_real(lack * mode[row] * conjugate(mode[column]),
                                              squared_modulus(mode[row] * mode[column]));
          added += lack / squared_modulus(mode[row]);
        }
        if (diagonal >= 0) out[diagonal] = out[diagonal] + from_real<W>(added);
      },
      4 * A.mean_length());
  return damped;
}

}  // namespace windrow::multigrid
