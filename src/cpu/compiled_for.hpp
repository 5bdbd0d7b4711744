#pragma once

// For plain loops, which the compiler turns into vector instructions itself. Kernels that name
// their instructions use Highway, through cpu/targets.hpp.

#include "cpu/isa.hpp"

/// Clang's `flatten` reaches only one call deep, so a large function or lambda below it needs this.
#ifdef __clang__
#define WINDROW_FLATTENED __attribute__((always_inline))
// A loop with a fused multiply-add has no vector form in the portable instruction set.
#pragma clang diagnostic ignored "-Wpass-failed"
#else
#define WINDROW_FLATTENED
#endif

namespace windrow::cpu {

#if WINDROW_HIGHWAY && defined(__x86_64__)
template <class Job>
__attribute__((flatten, target("avx2,fma,avx512f,avx512vl,avx512dq,avx512bw"))) void run_avx512(
    const Job& job) {
  job();
}

template <class Job>
__attribute__((flatten, target("avx2,fma"))) void run_avx2(const Job& job) {
  job();
}
#endif

/// Runs `job`, and all that it calls, as compiled for `isa`. GCC may leave out a large lambda that
/// is called through a WINDROW_INLINE function, which tests/device/check_inlined.sh would find. A
/// job that takes long to compile can do without a form for AVX-512.
template <bool has_avx512_form = true, class Job>
__attribute__((flatten)) void run_compiled_for([[maybe_unused]] Isa isa, const Job& job) {
#if WINDROW_HIGHWAY && defined(__x86_64__)
  if constexpr (has_avx512_form) {
    if (isa == Isa::avx512) return run_avx512(job);
  }
  if (isa == Isa::avx2 || isa == Isa::avx512) return run_avx2(job);
#endif
  job();
}

}  // namespace windrow::cpu
