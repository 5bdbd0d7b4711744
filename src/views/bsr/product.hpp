#pragma once

// The product with a BsrView, which has at least one block. On the CPU, alpha is not 0.

#include "core/epilogue.hpp"
#include "exec/executor.hpp"
#include "views/bsr/blocks.hpp"

namespace windrow::block {

template <class N>
void multiply(const OnCpu& exec, const Blocks& blocks, const N* values,
              const Operands<N>& operands);
template <class N>
void multiply(const OnGpu& exec, const Blocks& blocks, const N* values,
              const Operands<N>& operands);

}  // namespace windrow::block
