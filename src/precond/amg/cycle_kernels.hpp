#pragma once

// What a cycle runs besides products. N is the type of the caller's vectors, and F that of the
// levels.

#include <cstdint>

#include "core/arithmetic.hpp"

namespace windrow::multigrid {

/// The way between the caller's vectors and the scaled finest level.
template <class W>
struct Gate {
  std::int64_t rows;
  int block_size;
  const W* scaling;
  const W* phases;                ///< Null if they are all 1.
  const std::int16_t* exponents;  ///< Of the scaling's diagonal.
  double factor;
};

template <class Executor, class W>
void find_exponents(const Executor& exec, const Gate<W>& gate, std::int16_t* exponents);

/// Scales r into b, and by a power of two that keeps any r in the range of F. It notes the inverse
/// of that and that itself in `unit`, on the device.
template <class Executor, class N, class F>
void enter(const Executor& exec, const Gate<InDouble<N>>& gate, const N* r, F* b, double* unit);

/// Undoes both for the result.
template <class Executor, class N, class F>
void leave(const Executor& exec, const Gate<InDouble<N>>& gate, const F* x, N* z,
           const double* unit);

/// x = inverse b, for so many vectors side by side. It is summed in double precision, since the
/// inverse may be nearly singular.
template <class Executor, class F>
void multiply_densely(const Executor& exec, const InDouble<F>* inverse, std::int64_t size,
                      int width, const F* b, F* x);

/// Numbers from −1 to 1, the same on every device.
template <class Executor, class F>
void fill_randomly(const Executor& exec, std::int64_t size, F* x);

}  // namespace windrow::multigrid
