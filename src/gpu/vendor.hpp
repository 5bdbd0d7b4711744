#pragma once

// CUDA's and HIP's runtimes differ in a prefix: WINDROW_VENDOR(Malloc) is cudaMalloc or hipMalloc.

#if WINDROW_HIP
#include <hip/hip_runtime_api.h>
#define WINDROW_VENDOR(name) hip##name
#else
#include <cuda_runtime_api.h>
#define WINDROW_VENDOR(name) cuda##name
#endif

#include "windrow/export.h"

namespace windrow::gpu {

using Status = WINDROW_VENDOR(Error_t);
using NativeStream = WINDROW_VENDOR(Stream_t);

inline NativeStream native(void* stream) { return static_cast<NativeStream>(stream); }

/// Throws if `status` is a failure. `action` completes "could not ...".
WINDROW_API void check(Status status, const char* action);

/// Whether loading a kernel failed for want of code for the GPU. Throws on any other failure.
bool means_no_code(Status status);

}  // namespace windrow::gpu
