#pragma once

// Copies several vectors into the order that a view's kernel reads, unless they have it.

#include <cstdint>

#include "exec/dense.hpp"

namespace windrow {

/// Calls `multiply` with an X whose rows are whole ViewChunks.
template <class Executor, class N, class Multiply>
void with_chunks(const Executor& exec, std::int64_t cols, Several<N> product,
                 const Multiply& multiply) {
  constexpr int size = ViewChunk<N>::size;
  if (!product.has_chunks_of(size)) {
    const std::int64_t stride = divide_up(product.count, size) * size;
    const Dense<N> copy{state_of(exec.device()).template work_vectors<N>(cols * stride), stride, 1};
    copy_dense(exec, cols, product.count, product.X, copy, stride - product.count);
    product.X = copy;
  }
  multiply(product);
}

/// Calls `multiply` with each column of X and of the result in one piece.
template <class Executor, class N, class Multiply>
void with_whole_columns(const Executor& exec, std::int64_t rows, std::int64_t cols,
                        Several<N> product, const Multiply& multiply) {
  const Dense<N> Z = product.Z;
  if (product.X.down == 1 && Z.down == 1) return multiply(product);
  N* const room = state_of(exec.device()).template work_vectors<N>((rows + cols) * product.count);
  if (product.X.down != 1) {
    const Dense<N> copy{room + rows * product.count, 1, cols};
    copy_dense(exec, cols, product.count, product.X, copy);
    product.X = copy;
  }
  if (Z.down == 1) return multiply(product);
  PendingEpilogue<N>& epilogue = product.operands.epilogue;
  product.Z = {room, 1, rows};
  epilogue.known.y = epilogue.known.z = room;
  if (epilogue.beta_address != nullptr || epilogue.known.needs_y())
    copy_dense<Executor, N>(exec, rows, product.count, Z, product.Z);
  multiply(product);
  copy_dense<Executor, N>(exec, rows, product.count, product.Z, Z);
}

}  // namespace windrow
