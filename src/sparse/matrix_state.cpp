#include "sparse/matrix_state.hpp"

#include "core/call.hpp"
#include "core/numerics.hpp"
#include "sparse/allocate_csr.hpp"
#include "sparse/check_indices.hpp"
#include "sparse/staged.hpp"

namespace windrow::detail {
namespace {

template <class T>
void require_finite_slots(const Device& user, const char* operation, const sparse::Layout& layout,
                          const Array<Number<T>>& slots) {
  if (first_not_finite(user, slots.data(), slots.size()) == slots.size()) return;
  auto csr = sparse::allocate_csr<T, std::int64_t>(user, layout.rows, layout.cols, layout.entries);
  Number<T>* numbers = as_numbers(csr.values.data());
  sparse::pattern_backend(user).extract(user, layout, writer_of(csr.offsets), csr.columns.data());
  sparse::value_backend<T>(user).extract(user, layout, slots.data(), numbers);
  const std::int64_t entry = first_not_finite(user, numbers, layout.entries);
  const std::int64_t row = partition_point(layout.rows, [&](std::int64_t r) {
    return sparse::fetch(user, csr.offsets, r + 1) <= entry;
  });
  fail_not_finite(user, operation,
                  join("A(", row, ", ", sparse::fetch(user, csr.columns, entry), ")"),
                  numbers + entry);
}

}  // namespace

template <class T>
MatrixState<T>::MatrixState(const Device& on, const sparse::GivenPattern& given,
                            VectorView<const T> given_values)
    : device(on) {
  const Call call(device, "Matrix");
  device.state().require_not_capturing("build a Matrix");
  // Indices and values from the host are on the GPU one after the other, never together.
  {
    const sparse::StagedPattern staged(device, given);
    sparse::pattern_backend(device).check(device, *staged);
    layout = sparse::pattern_backend(device).analyse(device, *staged, map);
  }
  values = {device, layout.stored_values(), uninitialized};
  Array<T> copy;
  if (!device.state().can_read(given_values.memory())) {
    copy = {device, given_values};
    given_values = copy;
  }
  store(device, "Matrix", given_values.data());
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
  const Call call(user, "transpose");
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
void MatrixState<T>::store(const Device& user, const char* operation, const T* given_values) {
  const auto& backend = sparse::value_backend<T>(user);
  if (checks_numerics(user)) {
    if (layout.rows % layout.block.rows == 0 && layout.cols % layout.block.cols == 0) {
      require_finite(user, operation, "values", as_numbers(given_values), map.given);
    } else {
      // What lies beyond the matrix may be anything, and only storing the values leaves it out.
      Array<N> trial(user, values.size(), uninitialized);
      backend.store(user, layout, map, as_numbers(given_values), trial.data());
      require_finite_slots<T>(user, operation, layout, trial);
    }
  }
  backend.store(user, layout, map, as_numbers(given_values), values.data());
  if (transpose_) {
    backend.transpose(user, transpose_->pattern, values.data(), transpose_->values.data());
  }
}

template <class T>
void MatrixState<T>::require_finite_values(const Device& user, const char* operation) const {
  require_finite_slots<T>(user, operation, layout, values);
}

template <class T>
void MatrixState<T>::extract(const Device& user, IndexWriter offsets, std::int32_t* columns,
                             T* csr_values) const {
  sparse::pattern_backend(user).extract(user, layout, offsets, columns);
  sparse::value_backend<T>(user).extract(user, layout, values.data(), as_numbers(csr_values));
}

#define WINDROW_INSTANTIATE(T) template class MatrixState<T>;
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::detail
