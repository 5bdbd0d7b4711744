#include "sparse/matrix_state.hpp"

#include "core/fail.hpp"
#include "sparse/staged.hpp"

namespace windrow::detail {

template <class T>
MatrixState<T>::MatrixState(const Device& on, const sparse::GivenPattern& given,
                            VectorView<const T> given_values)
    : device(on) {
  const Current current(device);
  device.state().require_not_capturing("build a Matrix");
  // Indices and values from the host are on the GPU one after the other, never together.
  {
    const sparse::StagedPattern staged(device, given);
    sparse::pattern_backend(device).check(device, *staged);
    layout = sparse::pattern_backend(device).analyse(device, *staged, map);
  }
  values = {device, layout.columns.size(), uninitialized};
  Array<T> copy;
  if (!device.state().can_read(given_values.memory())) {
    copy = {device, given_values};
    given_values = copy;
  }
  store(device, given_values.data());
  // Taking the scratch memory now makes the first product a warm one.
  sparse::PieceScratch<N>(device, layout);
  device.synchronize();
}

template <class T>
void MatrixState<T>::require_usable_by(const Device& user, const char* operation) const {
  if (user.state().kind != device.state().kind || user.state().index != device.state().index) {
    fail(ErrorCode::wrong_memory, operation, ": the Matrix is on ", device.name(),
         ", but the device is ", user.name(), "; copy it there with Matrix(device, A)");
  }
}

template <class T>
auto MatrixState<T>::transposed(const Device& user) -> const Transpose& {
  if (const Transpose* built = transposed_if_built()) return *built;
  user.state().require_not_capturing("build the transposed layout");
  const std::lock_guard lock(building_);
  if (!transpose_) {
    auto built = std::make_unique<Transpose>();
    built->pattern = sparse::pattern_backend(user).transpose(user, layout);
    built->values = {user, built->pattern.source_slots.size(), uninitialized};
    sparse::value_backend<T>(user).transpose(user, built->pattern, values.data(),
                                             built->values.data());
    // Another Device's stream may use it next.
    user.synchronize();
    built->pattern.layout.row_offsets = {};
    transpose_ = std::move(built);
    published_.store(transpose_.get(), std::memory_order_release);
  }
  return *transpose_;
}

template <class T>
void MatrixState<T>::store(const Device& user, const T* given_values) {
  const auto& backend = sparse::value_backend<T>(user);
  backend.store(user, layout, map, as_numbers(given_values), values.data());
  if (transpose_) {
    backend.transpose(user, transpose_->pattern, values.data(), transpose_->values.data());
  }
}

#define WINDROW_INSTANTIATE(T) template class MatrixState<T>;
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::detail
