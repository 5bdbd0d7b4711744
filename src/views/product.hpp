#pragma once

// The products with CSR and SELL views. They need at least one slot, and on the CPU an alpha that
// is not 0. `widest_slice` is negative if it is not known.

#include <cstdint>
#include <string>

#include "core/several.hpp"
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

/// Each column has the bits of `multiply_csr`. The rows of X are whole ViewChunks.
template <class N>
void multiply_csr_several(const OnCpu& exec, const Slices& csr, const N* values,
                          const Several<N>& product);
template <class N>
void multiply_csr_several(const OnGpu& exec, const Slices& csr, const N* values,
                          const Several<N>& product);

// These three fix the order of a CPU's sums.
inline constexpr std::int64_t tile_slots = 8192;
inline constexpr int csr_lanes = 8;
inline constexpr int long_csr_row = 3 * csr_lanes;

inline std::string describe_sell(const OnCpu& /*exec*/, const Slices& /*slices*/,
                                 std::int64_t /*widest_slice*/) {
  return "tiles of equal cost";
}
std::string describe_sell(const OnGpu& exec, const Slices& slices, std::int64_t widest_slice);

}  // namespace windrow::sparse
