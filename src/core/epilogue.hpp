#pragma once

#include <cstdint>

#include "core/arithmetic.hpp"

namespace windrow {

/// Turns the sum of a row into its result: z = alpha sum + beta y.
template <class N>
struct Epilogue {
  N alpha;
  N beta;
  const N* y;
  N* z;

  /// If not, a kernel reads neither the matrix nor x, and stores sums of zero.
  WINDROW_INLINE bool needs_sums() const { return !is_zero(alpha); }
  WINDROW_INLINE bool needs_y() const { return !is_zero(beta); }

  /// Adding +0 turns a -0 into +0. So the sign of a zero inside a sum never shows, and kernels are
  /// free to add zeros for padding and for runs that a row does not have.
  WINDROW_INLINE N result(N sum) const { return scale_add(alpha, sum + N{}, N{}); }
  WINDROW_INLINE N result(N sum, N old) const { return scale_add(beta, old, result(sum)); }

  WINDROW_INLINE void store(std::int64_t row, N sum, const N* addend = nullptr) const {
    z[row] = !needs_y()          ? result(sum)
             : addend == nullptr ? result(sum, y[row])
                                 : result(sum, y[row]) + addend[row];
  }
};

/// An Epilogue whose coefficients may be in GPU memory, where only a kernel can read them.
template <class N>
struct PendingEpilogue {
  Epilogue<N> known;
  const N* alpha_address;
  const N* beta_address;

  bool alpha_is_known_zero() const { return alpha_address == nullptr && !known.needs_sums(); }

  WINDROW_INLINE bool needs_sums() const { return !is_zero(read(alpha_address, known.alpha)); }
  WINDROW_INLINE Epilogue<N> now() const {
    return {read(alpha_address, known.alpha), read(beta_address, known.beta), known.y, known.z};
  }
  WINDROW_INLINE void store(std::int64_t row, N sum) const { now().store(row, sum); }

  /// Volatile, so that it is read anew each time and no register holds it while a row is summed.
  WINDROW_INLINE static N read(const N* address, N if_null) {
    if (address == nullptr) return if_null;
    const volatile auto* parts = reinterpret_cast<const RealOf<N>*>(address);
    if constexpr (is_complex<N>) {
      return {parts[0], parts[1]};
    } else {
      return parts[0];
    }
  }
};

/// A checked product, as kernels take it.
template <class N>
struct Operands {
  const N* x;
  PendingEpilogue<N> epilogue;
  bool conjugate;  ///< The matrix's values.
  /// Only a Matrix takes this further vector, with an α and a β that are not zero. It may be z.
  const N* addend = nullptr;

  WINDROW_INLINE void store_with_addend(std::int64_t row, N sum) const {
    epilogue.now().store(row, sum, addend);
  }
};

}  // namespace windrow
