#pragma once

// What the caller's matrix shows before any level is built.

#include <algorithm>

#include "csr/loops.hpp"
#include "exec/find_first.hpp"
#include "precond/amg/blocks.hpp"
#include "precond/amg/setup.hpp"

namespace windrow::multigrid {

template <class W>
WINDROW_INLINE W diagonal_entry(const CsrRows<W>& A, std::int64_t row) {
  const std::int64_t entry = A.find(row, row);
  return entry < 0 ? W{} : A.values[entry];
}

struct alignas(4) RowFacts {
  std::int16_t exponent;
  std::int8_t sign;  ///< 0 for a zero on the diagonal, and -1 where its real part is negative.
  bool is_alone : 1;
  bool needs_phase : 1;
};

/// The largest exponent times `direction`, plus a bias.
template <class Executor>
int farthest_exponent(const Executor& exec, const RowFacts* facts, std::int64_t rows,
                      int direction) {
  return static_cast<int>(exec.maximum(rows, [=] WINDROW_LAMBDA(std::int64_t row) {
    return facts[row].sign == 0 ? 0 : 2048 + direction * facts[row].exponent;
  }));
}

template <class Executor>
bool has_sign(const Executor& exec, const RowFacts* facts, std::int64_t rows, int sign) {
  return 0 < exec.sum(rows, [=] WINDROW_LAMBDA(std::int64_t row) {
    return facts[row].sign == sign && !facts[row].is_alone;
  });
}

template <class Executor, class W>
void set_rows_right(const Executor& exec, const CsrRows<W>& A, const Survey<W>& found) {
  sparse::for_each_entry(
      exec, A,
      [A, phases = found.phases.data(), is_alone = found.is_alone.data()] WINDROW_LAMBDA(
          std::int64_t row, std::int64_t entry) {
        const std::int32_t column = A.columns[entry];
        if (phases != nullptr) A.values[entry] = phases[row] * A.values[entry];
        // A Dirichlet value that is left in its column would spoil the symmetry.
        if (is_alone != nullptr && is_alone[column] != 0 && column != row) A.values[entry] = {};
      });
}

template <class Executor, class W>
Survey<W> survey(const Executor& exec, const CsrRows<W>& A) {
  Arena::Scope scope = exec.temporaries();
  RowFacts* const facts = scope.take<RowFacts>(A.rows);
  const std::int64_t unusual = exec.sum(
      A.rows,
      [=] WINDROW_LAMBDA(std::int64_t row) {
        const W diagonal = diagonal_entry(A, row);
        bool is_alone = true;
        for (std::int64_t entry = A.begin(row); is_alone && entry < A.end(row); ++entry)
          is_alone = A.columns[entry] == row || is_zero(A.values[entry]);
        const int sign = is_zero(diagonal) ? 0 : real_part(diagonal) < 0 ? -1 : 1;
        const bool needs_phase = sign < 0 || rough_modulus(diagonal - conjugate(diagonal)) > 0;
        facts[row] = {static_cast<std::int16_t>(exponent_of(rough_modulus(diagonal))),
                      static_cast<std::int8_t>(sign), is_alone, needs_phase};
        return is_alone || needs_phase || sign == 0;
      },
      4);

  Survey<W> found;
  const int range =
      farthest_exponent(exec, facts, A.rows, 1) - farthest_exponent(exec, facts, A.rows, -1);
  found.exponent = std::clamp(range >> 1, -1022, 1022);
  if (unusual == 0) return found;

  const std::int64_t zero = find_first(exec, A.rows, [=] WINDROW_LAMBDA(std::int64_t row) {
    return facts[row].sign == 0 && !facts[row].is_alone;
  });
  if (zero < A.rows) found.zero_diagonal = zero;
  found.has_both_signs = has_sign(exec, facts, A.rows, 1) && has_sign(exec, facts, A.rows, -1);

  found.phases = {exec.device(), A.rows, uninitialized};
  found.is_alone = {exec.device(), A.rows, uninitialized};
  const std::int64_t turned =
      exec.sum(A.rows, [=, phases = found.phases.data()] WINDROW_LAMBDA(std::int64_t row) {
        phases[row] = conjugate(phase_of(facts[row].needs_phase ? diagonal_entry(A, row) : W{}));
        return facts[row].needs_phase;
      });
  const std::int64_t alone =
      exec.sum(A.rows, [=, is_alone = found.is_alone.data()] WINDROW_LAMBDA(std::int64_t row) {
        return is_alone[row] = facts[row].is_alone;
      });
  if (turned == 0) found.phases = {};
  if (alone == 0) found.is_alone = {};
  set_rows_right(exec, A, found);
  return found;
}

/// Adds up the entries with random weights that cancel for mirror images. What is left is about the
/// norm of A − Aᴴ, and no entry has to look for its image. Sums of integers need no order.
template <class Executor, class W>
bool is_hermitian(const Executor& exec, const CsrRows<W>& A) {
  // Convection grows about threefold against diffusion with each level, so a little is too much.
  constexpr double most_skew = 1e-5;
  constexpr double unit = 1 << 24;
  constexpr double offset = 128;
  const std::int64_t total = exec.sum(
      A.rows * A.height,
      [=] WINDROW_LAMBDA(std::int64_t index) {
        const auto row = static_cast<std::int32_t>(index);
        const std::int32_t node = row / A.height;
        double sum = 0;
        for (std::int64_t entry = A.begin(node), end = A.end(node); entry < end; ++entry) {
          const W* const line = A.block(entry) + (row - node * A.height) * A.width;
          for (int c = 0; c < A.width; ++c) {
            const std::int32_t column = A.columns[entry] * A.width + c;
            const std::uint32_t bits =
                scramble(static_cast<std::uint32_t>(row ^ column) * 0x9E3779B1U + row + column);
            const int sign = (row < column ? 1 : 0) - (row > column ? 1 : 0);
            sum += sign * static_cast<std::int16_t>(bits) * real_part(line[c]);
            if constexpr (is_complex<W>) sum += static_cast<std::int16_t>(bits >> 15) * line[c].im;
          }
        }
        const double units = unit * (offset + smaller(offset, larger(-offset, sum / (1 << 15))));
        // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is not negative.
        return static_cast<std::int64_t>(0.5 + units);
      },
      A.mean_length() * A.width);
  const std::int64_t rows = A.rows * A.height;
  const auto skew =
      static_cast<double>(total - rows * static_cast<std::int64_t>(unit * offset)) / unit;
  return magnitude(skew) <= most_skew * square_root(static_cast<double>(rows));
}

}  // namespace windrow::multigrid
