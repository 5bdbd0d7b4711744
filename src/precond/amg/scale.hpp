#pragma once

// Scales a level so that the blocks on its diagonal are the identity.

#include "csr/loops.hpp"
#include "precond/amg/blocks.hpp"
#include "precond/amg/setup.hpp"

namespace windrow::multigrid {

template <class W, class Size>
struct ScaleBlock {
  CsrRows<W> A;
  const W* scalings;
  double factor;
  Size size;

  WINDROW_INLINE void operator()(std::int64_t node, std::int64_t entry) const {
    W* const stored = A.values + entry * size * size;
    const W* __restrict const left = scalings + node * size * size;
    const W* __restrict const right = scalings + std::int64_t{A.columns[entry]} * size * size;
    if (size == 1) {
      // In this order, a symmetric matrix stays so to the last bit, and is stored in half the room.
      *stored = real_part(*left) * real_part(*right) * (factor * *stored);
      return;
    }
    // A larger block would not fit.
    constexpr int held = Size::known <= 3 ? Size::known * Size::known : 0;
    W in_registers[larger(held, 1)];
    W* const block = held > 0 ? in_registers : stored;
    for (int i = 0; i < size * size; ++i) block[i] = factor * stored[i];
    for (int r = 0; r < size; ++r) multiply_by_triangle(block + r * size, right, size);
    for (int r = size - 1; r >= 0; --r) {
      for (int c = 0; c < size; ++c) {
        W sum{};
        for (int m = 0; m <= r; ++m)
          sum = sum + conjugate(left[m * size + r]) * block[m * size + c];
        stored[r * size + c] = sum;
      }
    }
  }
};

template <class F, class Shape>
struct RoundBlock {
  static constexpr bool takes_elements = true;
  using W = InDouble<F>;

  const W* left;
  CsrRows<W> A;
  const W* right;
  F* out;
  Shape shape;

  WINDROW_INLINE void operator()(std::int64_t node, std::int64_t entry,
                                 sparse::Elements own) const {
    const int height = shape.height;
    const int width = shape.width;
    const W* const block = A.values + entry * height * width;
    const W* const upper = left != nullptr ? left + node * height * height
                                           : right + std::int64_t{A.columns[entry]} * width * width;
    for (int i = own.first; i < height * width; i += own.step) {
      const int r = i / width;
      const int c = i % width;
      W sum{};
      for (int m = 0; left != nullptr && m <= r; ++m)
        sum = sum + conjugate(upper[m * height + r]) * block[m * width + c];
      for (int m = 0; left == nullptr && m <= c; ++m)
        sum = sum + block[r * width + m] * upper[m * width + c];
      out[entry * height * width + i] = convert<F>(sum);
    }
  }
};

template <class Executor, class F>
void scale_and_round(const Executor& exec, const InDouble<F>* left, const CsrRows<InDouble<F>>& A,
                     const InDouble<F>* right, F* out) {
  sparse::for_each_block(exec, A, [&](auto shape) {
    return RoundBlock<F, decltype(shape)>{left, A, right, out, shape};
  });
}

/// Finds one node's scaling, and applies it to the modes. Returns its Pivots.
template <class W>
struct ScaleNode {
  CsrRows<W> A;
  double factor;
  double precision;  ///< 0 on a coarse level.
  int count;
  W* modes;
  double* noise;
  W* scalings;

  WINDROW_INLINE int operator()(std::int64_t node) const {
    const int size = A.height;
    W* const upper = scalings + node * size * size;
    W* const own = modes + node * size * count;
    const Pivots pivots = factor_diagonal(node, upper, own);
    for (int r = 0; r < size; ++r) {
      for (int mode = 0; mode < count; ++mode) {
        W sum{};
        for (int m = r; m < size; ++m) sum = sum + upper[r * size + m] * own[m * count + mode];
        own[r * count + mode] = sum;
      }
    }
    invert_triangle(upper, size);
    // Each term of a row's sums adds an error, and the products that follow add some more.
    if (precision > 0)
      noise[node] =
          (precision + 0x1p-52 * (32 + A.length(node))) * sum_of_squares(own, size * count);
    // A block may drop an unknown merely because its aggregate is small.
    return static_cast<int>(pivots == Pivots::some_dropped && size > 1 ? Pivots::positive : pivots);
  }

  WINDROW_INLINE Pivots factor_diagonal(std::int64_t node, W* upper, const W* own_modes) const {
    const int size = A.height;
    const std::int64_t entry = A.find(node, node);
    const auto hermitian_part = [&](int r, int c) {
      return entry < 0 ? W{}
                       : (factor / 2) * A.block(entry)[r * size + c] +
                             (factor / 2) * conjugate(A.block(entry)[c * size + r]);
    };
    for (int r = 0; r < size; ++r) {
      for (int c = r; c < size; ++c) upper[r * size + c] = hermitian_part(r, c);
    }
    // A part of the mesh that floats freely ends as a node whose diagonal is only noise.
    if (precision == 0)
      return factor_cholesky(upper, size, 0, noise[node] / sum_of_squares(own_modes, size * count));

    // The finest level must keep every unknown, so a bad block falls back on its diagonal.
    const Pivots pivots = factor_cholesky(upper, size, 1e-6, 0);
    for (int i = 0; pivots != Pivots::positive && i < size * size; ++i) {
      const double diagonal = real_part(hermitian_part(i / size, i / size));
      upper[i] = from_real<W>(i % (size + 1) != 0 ? 0 : diagonal > 0 ? square_root(diagonal) : 1);
    }
    return pivots;
  }
};

template <class Executor, class W>
Scaling<W> scale_level(const Executor& exec, const CsrRows<W>& A, int exponent, double precision,
                       Modes<W>& modes) {
  const bool is_finest = modes.noise.size() == 0;
  if (is_finest) modes.noise = {exec.device(), A.rows, uninitialized};
  Array<W> blocks(exec.device(), A.rows * A.block_size(), uninitialized);
  const ScaleNode<W> scale_node{A,
                                power_of_two(-exponent),
                                is_finest ? precision : 0,
                                modes.count,
                                modes.values.data(),
                                modes.noise.data(),
                                blocks.data()};
  const auto pivots = static_cast<Pivots>(exec.maximum(A.rows, scale_node, 4 * A.block_size()));
  sparse::with_size<W>(A.height, [&](auto size) {
    const ScaleBlock<W, decltype(size)> scale_block{A, blocks.data(), scale_node.factor, size};
    sparse::for_each_entry(exec, A, scale_block, A.block_size());
  });
  return {std::move(blocks), pivots};
}

}  // namespace windrow::multigrid
