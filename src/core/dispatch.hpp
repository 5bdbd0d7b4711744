#pragma once

#include "core/device_state.hpp"

namespace windrow {

/// Returns `job(OnCpu{})` or `job(OnGpu{})`. A build without a GPU never names the second's
/// functions.
template <class OnCpu, class OnGpu, class Job>
decltype(auto) dispatch([[maybe_unused]] const Device& device, const Job& job) {
#if WINDROW_GPU
  if (state_of(device).is_gpu()) return job(OnGpu{});
#endif
  return job(OnCpu{});
}

}  // namespace windrow
