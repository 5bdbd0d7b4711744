#pragma once

// The product with a BsrView, which has at least one block. On the CPU, alpha is not 0.

#include "core/several.hpp"
#include "exec/executor.hpp"
#include "views/bsr/blocks.hpp"

namespace windrow::block {

template <class N>
void multiply(const OnCpu& exec, const Blocks& blocks, const N* values,
              const Operands<N>& operands);
template <class N>
void multiply(const OnGpu& exec, const Blocks& blocks, const N* values,
              const Operands<N>& operands);

/// Each column has the bits of `multiply`. On the CPU, each column of X and of the result is in one
/// piece. On a GPU, the rows of X are whole ViewChunks.
template <class N>
void multiply_several(const OnCpu& exec, const Blocks& blocks, const N* values,
                      const Several<N>& product);
template <class N>
void multiply_several(const OnGpu& exec, const Blocks& blocks, const N* values,
                      const Several<N>& product);

}  // namespace windrow::block
