#pragma once

#include <cublas_v2.h>

#include <memory>
#include <stdexcept>
#include <string>

#include "windrow/device.hpp"

namespace windrow::bench {

inline void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) {
    throw std::runtime_error(std::string("cuBLAS failed: ") + cublasGetStatusString(status));
  }
}

/// A cuBLAS handle that works on the stream of `device`.
inline std::shared_ptr<cublasContext> open_handle(const Device& device) {
  cublasHandle_t handle = nullptr;
  check(cublasCreate(&handle));
  std::shared_ptr<cublasContext> owner(handle, cublasDestroy);
  check(cublasSetStream(handle, static_cast<cudaStream_t>(device.stream())));
  return owner;
}

}  // namespace windrow::bench
