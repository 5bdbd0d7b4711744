#include <cstddef>
#include <memory>

#include "handles.hpp"

namespace windrow::c {
namespace {

static_assert(WINDROW_DEVICE_CUDA == static_cast<int>(DeviceKind::cuda) &&
              WINDROW_DEVICE_HIP == static_cast<int>(DeviceKind::hip));

class HookedAllocator : public Allocator {
 public:
  explicit HookedAllocator(const windrow_device_options& hooks) : hooks_(hooks) {}

  void* allocate(std::size_t bytes, void* stream) override {
    return hooks_.allocate(hooks_.allocator_context, bytes, stream);
  }
  void deallocate(void* block, std::size_t bytes, void* stream) noexcept override {
    hooks_.deallocate(hooks_.allocator_context, block, bytes, stream);
  }

 private:
  windrow_device_options hooks_;
};

Device open_device(const char* name, const windrow_device_options& given) {
  if ((given.allocate == nullptr) != (given.deallocate == nullptr)) {
    refuse("the options have only one of allocate and deallocate");
  }
  const DeviceOptions options{
      .threads = given.threads,
      .stream = given.use_stream != 0 ? Stream(given.stream) : Stream(),
      .allocator = given.allocate != nullptr ? std::make_shared<HookedAllocator>(given) : nullptr,
      .tuning = given.tuning != nullptr ? given.tuning : "",
      .counters = given.counters != 0,
      .check_numerics = given.check_numerics != 0};
  return name != nullptr ? Device::named(name, options) : Device::best(options);
}

}  // namespace
}  // namespace windrow::c

using namespace windrow;
using namespace windrow::c;

windrow_status windrow_device_count(windrow_device_kind kind, int* count) {
  return guarded(__func__, [&] {
    required(count, "count") = Device::count(constant(kind, DeviceKind::hip, "kind"));
  });
}

windrow_status windrow_device_create(const char* name, const windrow_device_options* options,
                                     windrow_device** created) {
  return create(__func__, created,
                [&] { return windrow_device{open_device(name, options_from(options))}; });
}

void windrow_device_destroy(windrow_device* device) { delete device; }

windrow_status windrow_device_get_info(windrow_device* device, windrow_device_info* info) {
  return guarded(__func__, [&] {
    const Result result(info, "info");
    const Device& on = device_from(device);
    const MemoryUsage usage = on.memory_usage();
    windrow_device_info found{.size = 0,
                              .kind = static_cast<int>(on.kind()),
                              .index = on.index(),
                              .threads = on.threads(),
                              .memory = static_cast<int>(on.memory()),
                              .stream = on.stream(),
                              .held_bytes = usage.held_bytes,
                              .scratch_bytes = usage.scratch_bytes,
                              .peak_bytes = usage.peak_bytes,
                              .description = {}};
    copy_text(on.description(), found.description);
    result.set(found);
  });
}

windrow_status windrow_device_get_counters(windrow_device* device, windrow_counters* counters) {
  return guarded(__func__, [&] {
    const Result result(counters, "counters");
    const Counters found = device_from(device).counters();
    result.set({.size = 0,
                .calls = found.calls,
                .flops = found.flops,
                .bytes_moved = found.bytes_moved,
                .bytes_to_device = found.bytes_to_device,
                .bytes_to_host = found.bytes_to_host,
                .seconds = found.seconds});
  });
}

windrow_status windrow_device_reset_counters(windrow_device* device) {
  return guarded(__func__, [&] { device_from(device).reset_counters(); });
}

windrow_status windrow_device_synchronize(windrow_device* device) {
  return guarded(__func__, [&] { device_from(device).synchronize(); });
}

windrow_status windrow_device_release_scratch(windrow_device* device) {
  return guarded(__func__, [&] { device_from(device).release_scratch(); });
}
