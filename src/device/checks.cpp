#include "device/checks.hpp"

#include "core/fail.hpp"
#include "device/device_state.hpp"

namespace windrow {
namespace {

/// Whether there is anything to read.
bool require_present(const Argument& array) {
  if (array.size < 0 || (array.size > 0 && array.data == nullptr)) {
    fail(ErrorCode::invalid_argument, array.operation, ": ", array.name,
         array.size < 0 ? " has a size of " : " is null, but has a size of ", array.size);
  }
  return array.size > 0;
}

}  // namespace

void require_valid_order(const char* operation, const char* name, StorageOrder order) {
  if (order != StorageOrder::by_rows && order != StorageOrder::by_columns) {
    fail(ErrorCode::invalid_argument, operation, ": ", name, " is ", static_cast<int>(order),
         ", which is neither by_rows nor by_columns");
  }
}

void Argument::require_size(std::int64_t expected, const char* source) const {
  if (size != expected) {
    fail(ErrorCode::invalid_argument, operation, ": ", name, " has ", size, " elements, but needs ",
         expected, " (", source, ")");
  }
}

void Argument::require_on(const Device& device) const {
  if (require_present(*this) && !state_of(device).can_read(memory)) {
    fail(ErrorCode::wrong_memory, operation, ": ", name, " is in ",
         memory == Memory::host ? "host" : "GPU", " memory, but the device is ", device.name());
  }
}

void Argument::require_on_host_or(const Device& device) const {
  if (memory == Memory::host) {
    require_present(*this);
  } else {
    require_on(device);
  }
}

void Argument::require_apart_from(const Argument& other) const {
  if (overlap(data, bytes(), other.data, other.bytes())) {
    fail(ErrorCode::invalid_argument, operation, ": ", name, " overlaps ", other.name);
  }
}

void Argument::require_same_or_apart(const Argument& other) const {
  if (data != other.data && overlap(data, bytes(), other.data, other.bytes())) {
    fail(ErrorCode::invalid_argument, operation, ": ", name, " partly overlaps ", other.name,
         "; they may be the same vector, or apart");
  }
}

}  // namespace windrow
