#pragma once

// The levels of multigrid, and the cycle through them.

#include <cstdint>
#include <deque>
#include <optional>
#include <string>

#include "matrix/product.hpp"
#include "matrix/several/several.hpp"
#include "precond/amg/cycle_kernels.hpp"
#include "precond/amg/setup.hpp"

namespace windrow::multigrid {

/// How a level leads to the next. A refresh keeps it.
struct Coarsening {
  Aggregates aggregates;
  Array<std::uint8_t> links;  ///< Empty if the prolongator is not smoothed.
  Pattern P;
  Pattern R;
  Pattern AP;
  Pattern coarse;
  // Unless A is Hermitian, R is the adjoint of a prolongator Q for the adjoint of A.
  Pattern adjoint;
  Array<std::uint8_t> adjoint_links;
  Pattern Q;
};

/// F is the public type of its values.
template <class F>
struct Level {
  std::int64_t rows = 0;
  std::int64_t entries = 0;
  int block_size = 1;
  /// The last level has either an inverse, or an A and its smoother alone.
  Array<InDouble<F>> inverse;
  std::optional<Matrix<F>> A;
  std::optional<Matrix<F>> P;
  std::optional<Matrix<F>> R;
  /// The smoother multiplies the error by (1 − first A) (1 − second A).
  RealOf<F> first = 0;
  RealOf<F> second = 0;
  std::optional<Coarsening> coarsening;

  /// Of its three vectors in a cycle, each of which starts a cache line.
  std::int64_t stride() const { return divide_up(rows, 64) * 64; }
};

template <class F>
struct Hierarchy {
  using N = Number<F>;
  using W = InDouble<F>;

  std::deque<Level<F>> levels;
  std::optional<std::int64_t> singular_row;
  std::string hindrance;
  bool looks_singular = false;

  // The finest level's scaling.
  Array<W> scaling;
  Array<W> phases;
  Array<std::int16_t> exponents;
  int exponent = 0;

  // What the coarsening rests on.
  Array<W> given_modes;
  std::int64_t fingerprint = 0;
  Pattern blocks;  ///< The finest level's, if they are not single entries.
  Guess guess;
  bool is_hermitian = true;

  Gate<W> gate() const {
    return {levels[0].rows, levels[0].block_size, scaling.data(),
            phases.data(),  exponents.data(),     power_of_two(-exponent)};
  }

  /// Three vectors for each level, one level after the other, and then the unit of `enter`.
  N* work_vectors(const Device& device) const {
    return state_of(device).template work_vectors<N>(vector_elements() + 4);
  }
  std::int64_t vector_elements() const {
    std::int64_t elements = 0;
    for (const Level<F>& level : levels) elements += 3 * level.stride();
    return elements;
  }

  template <class Executor, class Given>
  void apply(const Executor& exec, const Given* r, Given* z) const {
    N* const b = work_vectors(exec.device());
    auto* const unit = reinterpret_cast<double*>(b + vector_elements());
    enter(exec, gate(), r, b, unit);
    leave(exec, gate(), cycle(exec, 0, b, 1), z, unit);
  }

  /// The cycle has the vectors side by side, with zeros to fill the last chunk.
  template <class Executor, class Given>
  void apply_to_several(const Executor& exec, int count, const Given* const* r,
                        Given* const* z) const {
    constexpr int chunk = sparse::chunk_bytes<Executor> / sizeof(N);
    const int width = divide_up(count, chunk) * chunk;
    const std::int64_t rows = levels[0].rows;
    const std::int64_t stride = levels[0].stride();
    N* const b = state_of(exec.device()).template work_vectors<N>(width * (vector_elements() + 4));
    auto* const units = reinterpret_cast<double*>(b + width * vector_elements());
    N* const apart = b + 2 * width * stride;  // The cycle is done with it by the time it returns.
    for (int j = 0; j < count; ++j) enter(exec, gate(), r[j], apart + j * stride, units + 2 * j);
    copy_dense<Executor, N>(exec, rows, count, {apart, 1, stride}, {b, width, 1}, width - count);
    copy_dense<Executor, N>(exec, rows, count, {cycle(exec, 0, b, width), width, 1},
                            {apart, 1, stride});
    for (int j = 0; j < count; ++j) leave(exec, gate(), apart + j * stride, z[j], units + 2 * j);
  }

 private:
  /// A V-cycle for so many vectors side by side, which overwrites b and returns x. Each of its
  /// steps is one product.
  template <class Executor>
  const N* cycle(const Executor& exec, std::size_t index, N* b, int width) const {
    const Level<F>& level = levels[index];
    N* const x = b + width * level.stride();
    N* const t = x + width * level.stride();
    if (!level.A) {
      multiply_densely(exec, level.inverse.data(), level.rows, width, b, x);
      return x;
    }
    const auto set = [&](N* z, RealOf<F> alpha, const Matrix<F>& A, const N* in, RealOf<F> beta,
                         const N* y, const N* addend = nullptr) {
      const Epilogue<N> epilogue{from_real<N>(alpha), from_real<N>(beta), y, z};
      if (width == 1) return sparse::multiply_own(exec.device(), A, in, epilogue, addend);
      sparse::multiply_dense(exec.device(), A, width, {in, width, 1}, epilogue, {z, width, 1},
                             addend);
    };
    const Matrix<F>& A = *level.A;
    set(x, -level.first * level.second, A, b, level.first + level.second, b);  // Smooths from zero.
    const N* corrected = x;
    if (level.P) {
      N* const coarse_b = t + width * level.stride();
      set(t, -1, A, x, 1, b);
      set(coarse_b, 1, *level.R, t, 0, nullptr);
      set(t, 1, *level.P, cycle(exec, index + 1, coarse_b, width), 1, x);
      corrected = t;
    }
    // Smoothing any vector is applying the polynomial to it, and adding what zero was smoothed to.
    set(b, -level.second, A, corrected, 1, corrected);
    set(x, -level.first, A, b, 1, b, x);
    return x;
  }
};

}  // namespace windrow::multigrid
