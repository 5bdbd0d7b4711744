#pragma once

// Scales a level so that the blocks on its diagonal are the identity.

#include "csr/loops.hpp"
#include "precond/amg/blocks.hpp"
#include "precond/amg/setup.hpp"

namespace windrow::multigrid {

/// For blocks of `shape.height` × `shape.width`.
template <class W, class Shape>
struct ScaleBlock {
  const W* left;
  CsrRows<W> A;
  const W* right;
  double factor;
  Shape shape;

  WINDROW_INLINE void operator()(std::int64_t node, std::int64_t entry) const {
    const int height = shape.height;
    const int width = shape.width;
    W* __restrict const block = A.values + entry * height * width;
    const std::int64_t column = A.columns[entry];
    if (height * width == 1) {
      // In this order, a symmetric matrix stays so to the last bit, and is stored in half the room.
      *block = (left != nullptr ? real_part(left[node]) : 1) *
               (right != nullptr ? real_part(right[column]) : 1) * (factor * *block);
      return;
    }
    for (int i = 0; factor != 1 && i < height * width; ++i) block[i] = factor * block[i];
    for (int r = 0; right != nullptr && r < height; ++r)
      multiply_by_triangle(block + r * width, right + column * width * width, width);
    if (left == nullptr) return;
    const W* __restrict const upper = left + node * height * height;
    for (int r = height - 1; r >= 0; --r) {
      for (int c = 0; c < width; ++c) {
        W sum{};
        for (int m = 0; m <= r; ++m)
          sum = sum + conjugate(upper[m * height + r]) * block[m * width + c];
        block[r * width + c] = sum;
      }
    }
  }
};

template <class Executor, class W>
void scale_blocks(const Executor& exec, const W* left, const CsrRows<W>& A, const W* right,
                  double factor) {
  sparse::with_shape<W>(A.height, smaller(A.height, A.width), A.width, [&](auto shape) {
    sparse::for_each_entry(exec, A, ScaleBlock<W, decltype(shape)>{left, A, right, factor, shape},
                           A.block_size());
  });
}

/// Finds one node's scaling, and applies it to the modes. Returns whether a pivot was negative.
template <class W>
struct ScaleNode {
  CsrRows<W> A;
  double factor;
  double precision;  ///< 0 on a coarse level.
  int count;
  W* modes;
  double* noise;
  W* scalings;

  WINDROW_INLINE bool operator()(std::int64_t node) const {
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
    if (precision > 0) noise[node] = precision * sum_of_squares(own, size * count);
    return pivots == Pivots::some_negative;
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
  const bool is_indefinite = exec.sum(A.rows, scale_node, 4 * A.block_size()) > 0;
  scale_blocks<Executor, W>(exec, blocks.data(), A, blocks.data(), scale_node.factor);
  return {std::move(blocks), is_indefinite};
}

}  // namespace windrow::multigrid
