#include "windrow/device.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdlib>

#include "core/fail.hpp"
#include "device/device_state.hpp"

// Device::cpu is in src/cpu; Device::cuda, Device::hip and Device::count are in src/gpu;
// Device::measure_read_bandwidth is in src/exec.

namespace windrow {

Device Device::named(std::string_view name, const DeviceOptions& options) {
  const std::size_t colon = name.find(':');
  std::string kind(name.substr(0, colon));
  std::transform(kind.begin(), kind.end(), kind.begin(),
                 [](unsigned char letter) { return std::tolower(letter); });
  int index = 0;
  bool index_is_number = true;
  if (colon != std::string_view::npos) {
    const char* last = name.data() + name.size();
    const auto [end, error] = std::from_chars(name.data() + colon + 1, last, index);
    index_is_number = error == std::errc{} && end == last && index >= 0;
  }
  if (kind == "cpu" && colon == std::string_view::npos) return cpu(0, options);
  if (kind == "cuda" && index_is_number) return cuda(index, {}, options);
  if (kind == "hip" && index_is_number) return hip(index, {}, options);
  fail(ErrorCode::invalid_argument, "device '", name,
       "' is not cpu, cuda or hip, with :N for a GPU's index");
}

Device Device::best(const DeviceOptions& options) {
  if (const char* name = std::getenv("WINDROW_DEVICE"); name != nullptr && *name != '\0') {
    try {
      return named(name, options);
    } catch (const Error& error) {
      fail(error.code(), error.what(), " (WINDROW_DEVICE is '", name, "')");
    }
  }
  for (const DeviceKind kind : {DeviceKind::cuda, DeviceKind::hip}) {
    for (int index = 0; index < count(kind); ++index) {
      try {
        return (kind == DeviceKind::cuda ? cuda : hip)(index, {}, options);
      } catch (const Error& error) {
        if (error.code() != ErrorCode::device_unavailable) throw;
      }
    }
  }
  return cpu(0, options);
}

DeviceKind Device::kind() const { return state_->kind; }
int Device::index() const { return state_->index; }
int Device::threads() const { return state_->threads(); }
void* Device::stream() const { return state_->stream(); }
Memory Device::memory() const { return state_->memory(); }
std::string Device::name() const { return state_->name(); }
std::string Device::description() const { return state_->description(); }
MemoryUsage Device::memory_usage() const { return state_->memory_usage(); }

void Device::synchronize() const {
  const detail::Current current(*this);
  state_->synchronize();
}

void Device::release_scratch() const {
  const detail::Current current(*this);
  state_->release_scratch();
}

Counters Device::counters() const {
  if (!state_->counting) {
    fail(ErrorCode::invalid_argument, "this Device was made without DeviceOptions::counters");
  }
  const detail::Current current(*this);
  state_->require_not_capturing("read the counters");
  state_->counters.seconds += state_->take_seconds();
  return state_->counters;
}

void Device::reset_counters() const {
  counters();
  state_->counters = {};
}

}  // namespace windrow
