#pragma once

// The modes of the finest level.

#include <utility>

#include "csr/sort_pattern.hpp"
#include "precond/amg/blocks.hpp"
#include "precond/amg/setup.hpp"

namespace windrow::multigrid {

template <class Executor, class W>
Modes<W> first_modes(const Executor& exec, const Array<W>& given, int count, std::int64_t rows,
                     const Array<std::uint8_t>& is_alone) {
  Modes<W> modes{count, {exec.device(), rows * count, uninitialized}, {}};
  exec.for_each(
      rows,
      [=, in = given.data(), alone = is_alone.data(),
       out = modes.values.data()] WINDROW_LAMBDA(std::int64_t row) {
        const int own = count == 1 ? 0 : static_cast<int>(row) % count;
        for (int mode = 0; mode < count; ++mode) {
          const W value = in != nullptr ? in[mode * rows + row] : from_real<W>(mode == own ? 1 : 0);
          out[row * count + mode] = alone != nullptr && alone[row] != 0 ? W{} : value;
        }
      },
      count);
  return modes;
}

template <class Executor, class Real>
Array<Real> rigid_motions(const Executor& exec, const Array<Real>& points, int dimensions) {
  const int rotations = dimensions == 2 ? 1 : 3;
  const std::int64_t rows = points.size();
  Array<Real> motions(exec.device(), rows * (dimensions + rotations), uninitialized);
  exec.for_each(
      rows,
      [=, in = points.data(), out = motions.data()] WINDROW_LAMBDA(std::int64_t row) {
        const auto axis = static_cast<int>(row % dimensions);
        // From the first node: about a far origin, a rotation could hardly be told from a
        // translation.
        const auto place = [&](int along) { return in[row - axis + along] - in[along]; };
        for (int along = 0; along < dimensions; ++along)
          out[along * rows + row] = along == axis ? 1 : 0;
        for (int from = 0; from < rotations; ++from) {
          const int to = (from + 1) % dimensions;
          out[(dimensions + from) * rows + row] = axis == from ? -place(to)
                                                  : axis == to ? place(from)
                                                               : 0;
        }
      },
      dimensions + rotations);
  return motions;
}

/// A row of A times a guess, and the sizes of its terms added up.
template <class W>
struct Balance {
  W rest{};
  double terms = 0;

  WINDROW_INLINE Balance(const CsrRows<W>& A, std::int64_t row, const W* mode, Guess guess) {
    for (std::int64_t entry = A.begin(row); entry < A.end(row); ++entry) {
      const std::int32_t column = A.columns[entry];
      const W term = guess.follows_diagonal ? A.values[entry] : A.values[entry] * mode[column];
      rest = rest + (guess.follows_links && column != row ? from_real<W>(-size_of(term)) : term);
      terms += size_of(term);
    }
  }

  WINDROW_INLINE double misfit() const { return size_of(rest) / terms; }
};

WINDROW_INLINE Guess guess_number(int number) { return {number % 2 == 1, number / 2 == 1}; }

template <class Executor, class W>
Guess guess_mode(const Executor& exec, const CsrRows<W>& A, const Modes<W>& constant) {
  // Sampled rows vote, each for a plainer guess unless another fits it far better.
  constexpr int guesses = 4;
  constexpr int vote_bits = 12;
  constexpr std::int64_t samples = 1024;
  const std::int64_t votes = exec.sum(
      samples,
      [=, mode = constant.values.data()] WINDROW_LAMBDA(std::int64_t sample) {
        const std::int64_t row = sparse::sample_of(A.rows, sample, samples);
        if (is_zero(mode[row]) || A.length(row) > samples) return std::int64_t{0};
        int best = 0;
        double least = Balance(A, row, mode, Guess{}).misfit();
        for (int number = 1; number < guesses; ++number) {
          const double misfit = Balance(A, row, mode, guess_number(number)).misfit();
          if (2 * misfit + 1e-6 >= least) continue;
          best = number;
          least = misfit;
        }
        return std::int64_t{1} << vote_bits * best;
      },
      guesses * A.mean_length());

  const auto votes_for = [&](int number) {
    return votes >> vote_bits * number & ((1 << vote_bits) - 1);
  };
  int best = 0;
  for (int number = 1; number < guesses; ++number)
    best = votes_for(number) > votes_for(best) ? number : best;
  return guess_number(best);
}

template <class Executor, class W>
void adopt_guess(const Executor& exec, const CsrRows<W>& A, Guess guess, Modes<W>& modes) {
  if (!guess.follows_diagonal) return;
  exec.for_each(A.rows, [mode = modes.values.data(),
                         noise = modes.noise.data()] WINDROW_LAMBDA(std::int64_t row) {
    if (is_zero(mode[row])) return;
    noise[row] /= squared_modulus(mode[row]);
    mode[row] = from_real<W>(1);
  });
  // It is exact only where the diagonal was constant before A was scaled. Smoothing mends the rest.
  constexpr int sweeps = 12;
  Array<W> next(exec.device(), A.rows, uninitialized);
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    exec.for_each(
        A.rows,
        [=, mode = modes.values.data(), out = next.data()] WINDROW_LAMBDA(std::int64_t row) {
          out[row] = mode[row] - 0.6 * Balance(A, row, mode, {false, guess.follows_links}).rest;
        },
        A.mean_length());
    std::swap(modes.values, next);
  }
}

template <class Executor, class W>
void follow_links(const Executor& exec, const CsrRows<W>& A, const Aggregates& aggregates,
                  Modes<W>& modes) {
  exec.for_each(
      A.rows,
      [=, parents = aggregates.parents.data(),
       mode = modes.values.data()] WINDROW_LAMBDA(std::int64_t node) {
        W value = from_real<W>(size_of(mode[node]));
        for (std::int64_t child = node; parents[child] != child; child = parents[child])
          value = value * phase_of(-A.values[A.find(child, parents[child])]);
        mode[node] = value;
      },
      4);
}

}  // namespace windrow::multigrid
