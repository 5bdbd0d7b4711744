#pragma once

#include <cstdint>

#include "core/chunk.hpp"
#include "core/dense.hpp"
#include "core/epilogue.hpp"

namespace windrow {

/// A checked product with several vectors, as kernels take it.
template <class N>
struct Several {
  int count;
  Dense<const N> X;
  /// Its y and z, and the addend, all have the strides of `Z`.
  Operands<N> operands;
  Dense<N> Z;

  /// Whether each row of X is whole chunks of so many numbers.
  bool has_chunks_of(int size) const {
    return X.across == 1 && count % size == 0 && X.down % size == 0 &&
           reinterpret_cast<std::uintptr_t>(X.first) % alignof(Chunk<N, 1>) == 0;
  }

  /// Leaves out what the chunk has beyond the last column.
  template <int size>
  WINDROW_INLINE void store(std::int64_t row, int chunk, const Chunk<N, size>& sums) const {
    const Epilogue<N> epilogue = operands.epilogue.now();
    for (int i = 0; i < size; ++i) {
      if (chunk * size + i < count)
        epilogue.store(Z.place(row, chunk * size + i), sums.of[i], operands.addend);
    }
  }
};

/// What the kernels of views take of a row of X at once.
template <class N>
using ViewChunk = Chunk<N, sizeof(N) == 16 ? 2 : 4>;

}  // namespace windrow
