#include <limits>

#include "core/fail.hpp"
#include "device/checks.hpp"
#include "device/device_state.hpp"
#include "windrow/array.hpp"

namespace windrow::detail {

Buffer::Buffer(const Device& device, std::int64_t count, std::size_t element_bytes)
    : device_(device) {
  if (count < 0) fail(ErrorCode::invalid_argument, "Array: size is ", count);
  if (count > std::numeric_limits<std::int64_t>::max() / static_cast<std::int64_t>(element_bytes)) {
    fail(ErrorCode::out_of_memory, "out of memory on ", device.name(), ": asked for ", count,
         " elements of ", element_bytes, " bytes");
  }
  bytes_ = static_cast<std::size_t>(count) * element_bytes;
  if (bytes_ > 0) data_ = state_of(device).allocate(bytes_);
}

Buffer::~Buffer() {
  if (data_ != nullptr) state_of(*device_).deallocate(data_, bytes_);
}

void Buffer::zero() {
  if (bytes_ == 0) return;
  const Current current(*device_);
  state_of(*device_).zero(data_, bytes_);
}

void Buffer::copy_from(const void* source, std::int64_t count, std::size_t element_bytes,
                       Memory memory) {
  const Argument argument{"Array::copy_from", "source", source, count, element_bytes, memory};
  argument.require_size(static_cast<std::int64_t>(bytes_ / element_bytes), "the Array's size");
  if (bytes_ == 0) return;
  argument.require_on_host_or(*device_);
  const Current current(*device_);
  state_of(*device_).copy(data_, device_->memory(), source, memory, bytes_);
}

void Buffer::copy_to(void* target, std::int64_t count, std::size_t element_bytes,
                     Memory memory) const {
  const Argument argument{"Array::copy_to", "target", target, count, element_bytes, memory};
  argument.require_size(static_cast<std::int64_t>(bytes_ / element_bytes), "the Array's size");
  if (bytes_ == 0) return;
  argument.require_on_host_or(*device_);
  const Current current(*device_);
  state_of(*device_).copy(target, memory, data_, device_->memory(), bytes_);
}

}  // namespace windrow::detail
