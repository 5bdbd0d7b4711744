#include "operands.hpp"

#include <functional>

#include "core/fail.hpp"
#include "windrow/sundials.hpp"

namespace windrow::nvector {

Operands::Operands(N_Vector leader) : length_(content_of(leader).length) {
  if (length_ < 0) fail(ErrorCode::invalid_argument, "a vector has length ", length_);
  if (const BoundContent* bound = bound_content_of(leader)) {
    device_ = &bound->home->device;
    lock_ = std::unique_lock(bound->home->in_use);
    on_gpu_ = bound->on_gpu;
  } else {
    device_ = &thread_device();
  }
}

void Operands::join_gpu_of(N_Vector v) {
  const Device other = device_of(v);
  if (other.kind() != device_->kind() || other.index() != device_->index()) {
    fail(ErrorCode::wrong_memory, "one vector is on ", device_->name(), " and another on ",
         other.name());
  }
  if (other.stream() == device_->stream()) return;
  other.synchronize();
  crosses_streams_ = true;
}

void require_same_or_apart(VectorView<Real> input, VectorView<Real> output) {
  const std::less<> before;
  if (input.data() != output.data() && before(input.data(), output.data() + output.size()) &&
      before(output.data(), input.data() + input.size())) {
    fail(ErrorCode::invalid_argument, "an output partly overlaps another vector");
  }
}

void Operands::refuse(std::int64_t length) const {
  if (length >= length_) fail(ErrorCode::invalid_argument, "a vector has no data");
  fail(ErrorCode::invalid_argument, "one vector has length ", length_, ", but another only ",
       length);
}

}  // namespace windrow::nvector
