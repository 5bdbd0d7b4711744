#pragma once

#include <cstdint>

#include "device/device_state.hpp"

namespace windrow {

/// Element i as the caller stored it.
inline std::int64_t fetch(const Device& device, IndexView view, std::int64_t i) {
  std::int64_t wide = 0;
  std::int32_t narrow = 0;
  void* target = view.index_bytes() == 8 ? static_cast<void*>(&wide) : &narrow;
  const char* source = static_cast<const char*>(view.data()) + i * view.index_bytes();
  state_of(device).copy(target, Memory::host, source, device.memory(), view.index_bytes());
  return wide + narrow;
}

}  // namespace windrow
