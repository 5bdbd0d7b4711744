#pragma once

#include "device/device_state.hpp"
#include "windrow/view.hpp"

namespace windrow::vector {

/// Runs `reduce_into(target)` so that its results end in `results`. A GPU writes those for the host
/// straight to pinned memory, which saves a copy and its wait.
template <class Result, class Function>
void deliver(const Device& device, VectorView<Result> results, const Function& reduce_into) {
  detail::DeviceState& state = state_of(device);
  if (state.can_read(results.memory()) || results.size() == 0) return reduce_into(results.data());
  const std::size_t bytes = results.size() * sizeof(Result);
  reduce_into(static_cast<Result*>(state.open_mailbox(bytes)));
  state.collect_mail(results.data(), bytes);
}

}  // namespace windrow::vector
