// Takes the place of this folder in a build without a GPU.

#include "core/fail.hpp"
#include "windrow/device.hpp"

namespace windrow {

Device Device::cuda(int index, Stream /*stream*/, const DeviceOptions& /*options*/) {
  fail(ErrorCode::device_unavailable, "cannot use cuda:", index,
       ": Windrow was built without -DWINDROW_CUDA=ON");
}

Device Device::hip(int index, Stream /*stream*/, const DeviceOptions& /*options*/) {
  fail(ErrorCode::device_unavailable, "cannot use hip:", index,
       ": Windrow was built without -DWINDROW_HIP=ON");
}

int Device::count(DeviceKind kind) { return kind == DeviceKind::cpu ? 1 : 0; }

}  // namespace windrow
