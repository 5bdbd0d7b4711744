#pragma once

// Included first by a file that Highway compiles once for each instruction set. Without Highway
// the file is compiled once, and the few names that it needs are defined here.

#include "cpu/isa.hpp"

#if WINDROW_HIGHWAY

// On x86 that leaves AVX-512, AVX2 and one fallback.
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_NEON | HWY_EMU128 | HWY_SCALAR))
#include <hwy/detect_targets.h>

namespace windrow::cpu {

/// A set that is not compiled is null. If the compiler's baseline is above a set, so is its code.
template <class Function, class Avx512, class Avx2, class Neon>
Function* choose(Isa isa, Avx512 avx512, Avx2 avx2, Neon neon, Function* baseline) {
  Function* const compiled[] = {avx512, avx2, neon, baseline};
  Function* const function = compiled[static_cast<int>(isa)];
  return function != nullptr ? function : baseline;
}

}  // namespace windrow::cpu

/// The address of `function` as compiled for `isa`.
#define WINDROW_CHOOSE(isa, function)                                               \
  ::windrow::cpu::choose(isa, HWY_CHOOSE_AVX3(function), HWY_CHOOSE_AVX2(function), \
                         HWY_CHOOSE_NEON(function), &HWY_STATIC_DISPATCH(function))

#else

#define HWY_NAMESPACE portable
#define HWY_BEFORE_NAMESPACE() static_assert(true)
#define HWY_AFTER_NAMESPACE() static_assert(true)
#define HWY_ONCE 1
#define WINDROW_CHOOSE(isa, function) (&portable::function)

#endif
