#pragma once

// The products with CSR and SELL views. They need at least one slot, and on the CPU an alpha that
// is not 0. `widest_slice` is negative if it is not known.

#include <cstdint>
#include <string>

#include "core/epilogue.hpp"
#include "exec/executor.hpp"
#include "views/slices.hpp"

namespace windrow::sparse {

template <class N>
void multiply_sell(const OnCpu& exec, const Slices& slices, std::int64_t widest_slice,
                   const N* values, const Operands<N>& operands);
template <class N>
void multiply_sell(const OnGpu& exec, const Slices& slices, std::int64_t widest_slice,
                   const N* values, const Operands<N>& operands);

template <class N>
void multiply_csr(const OnCpu& exec, const Slices& csr, const N* values,
                  const Operands<N>& operands);
template <class N>
void multiply_csr(const OnGpu& exec, const Slices& csr, const N* values,
                  const Operands<N>& operands);

inline std::string describe_sell(const OnCpu& /*exec*/, const Slices& /*slices*/,
                                 std::int64_t /*widest_slice*/) {
  return "tiles of equal cost";
}
std::string describe_sell(const OnGpu& exec, const Slices& slices, std::int64_t widest_slice);

}  // namespace windrow::sparse
