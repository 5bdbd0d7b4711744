#pragma once

// The product with a BsrView, which has at least one block. On the CPU, alpha is not 0.

#include "block/blocks.hpp"
#include "core/epilogue.hpp"

namespace windrow::block {

struct ProductOnCpu {
  template <class N>
  static void multiply(const Device& device, const Blocks& blocks, const N* values,
                       const Operands<N>& operands);
};

struct ProductOnGpu {
  template <class N>
  static void multiply(const Device& device, const Blocks& blocks, const N* values,
                       const Operands<N>& operands);
};

}  // namespace windrow::block
