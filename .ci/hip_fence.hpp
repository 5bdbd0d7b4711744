#pragma once

// CI pairs Debian's HIP 5.2 headers with newer device libraries, which gfx942 needs and which no
// longer have this function. rocPRIM's barriers call it. A whole ROCm release does not need this
// file.

#include <hip/hip_runtime.h>

extern "C" __device__ inline void __atomic_work_item_fence(__cl_mem_fence_flags, __memory_order,
                                                           __memory_scope) {
  __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "");
}
