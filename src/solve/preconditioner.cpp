#include <numeric>
#include <vector>

#include "core/call.hpp"
#include "core/fail.hpp"
#include "solve/backend.hpp"
#include "solve/preconditioner_state.hpp"
#include "windrow/vector.hpp"

namespace windrow {
namespace {

using detail::OperatorState;
using detail::PreconditionerState;

/// One thread inverts a block.
constexpr int highest_block = 128;

template <class T>
Matrix<T> block_diagonal(const Device& device, std::int64_t rows, int height,
                         const Array<T>& blocks) {
  const std::int64_t count = divide_up(rows, height);
  std::vector<std::int32_t> counting = detail::host_zeros<std::int32_t>(count + 1);
  std::iota(counting.begin(), counting.end(), 0);
  const BsrView<T> view{rows,  rows, {height, height}, counting, host_view(counting.data(), count),
                        blocks};
  return {device, view, {.values_change_often = true}};
}

}  // namespace

template <class T>
PreconditionerState<T>::PreconditionerState(const Device& device, const char* operation,
                                            const Operator<T>& A, std::int64_t height) {
  if (height < 1 || height > highest_block) {
    fail(ErrorCode::invalid_argument, operation, ": the block size is ", height,
         ", but must be from 1 to ", highest_block);
  }
  const std::int64_t rows = A.size();
  const std::int64_t values = divide_up(rows, height) * height * height;
  source_ = {device,
             rows,
             static_cast<int>(height),
             {device, values, uninitialized},
             {device, height > 1 ? values : 0},
             {device, rows, uninitialized}};
  if (height == 1) inverse_diagonal_ = {device, rows, uninitialized};
  refresh(operation, A);
}

template <class T>
void PreconditionerState<T>::refresh(const char* operation, const Operator<T>& A) {
  if (!source_) return;
  auto& [device, rows, height, blocks, inverses, pivots] = *source_;
  require_suits(device, operation, A.size());
  const Call call(device, operation);
  state_of(device).require_not_capturing("invert a diagonal");

  OperatorState<T>::of(A).copy_diagonal_blocks(device, operation, height, blocks);
  const std::int64_t singular = solve::backend<T>(device).invert(
      device, {as_numbers(blocks.data()), static_cast<std::int32_t>(rows), height},
      as_numbers(height == 1 ? inverse_diagonal_.data() : inverses.data()), pivots.data());

  // The arrays stay where they are, and so a solver's graphs stay valid.
  if (inverse_blocks_) {
    update_values(device, *inverse_blocks_, inverses);
  } else if (height > 1) {
    general_ = inverse_blocks_.emplace(block_diagonal(device, rows, height, inverses));
  }
  singular_row_ = singular < rows ? std::optional(singular) : std::nullopt;
  // Another Device's stream may use it next.
  device.synchronize();
}

template <class T>
void PreconditionerState<T>::apply(const Device& device, In<T> r, Out<T> z) const {
  if (general_) return general()->apply(device, r, z);
  multiply_elements(device, inverse_diagonal_, r, z);
}

template <class T>
void PreconditionerState<T>::require_suits(const Device& device, const char* operation,
                                           std::int64_t size) const {
  const std::int64_t own_size = source_ ? source_->rows : general_ ? general_->size() : size;
  if (own_size != size) {
    fail(ErrorCode::invalid_argument, operation, ": A has ", size,
         " rows, but the preconditioner has ", own_size);
  }
  if (source_ && source_->device.name() != device.name()) {
    fail(ErrorCode::wrong_memory, operation, ": the preconditioner is on ", source_->device.name(),
         ", but the device is ", device.name());
  }
}

template <Value T>
Preconditioner<T>::Preconditioner() : state_(std::make_shared<PreconditionerState<T>>()) {}

template <Value T>
Preconditioner<T>::Preconditioner(const Operator<T>& inverse)
    : state_(std::make_shared<PreconditionerState<T>>(inverse)) {}

template <Value T>
Preconditioner<T> Preconditioner<T>::jacobi(const Device& device, const Operator<T>& A) {
  Preconditioner M;
  M.state_ = std::make_shared<PreconditionerState<T>>(device, "jacobi", A, 1);
  return M;
}

template <Value T>
Preconditioner<T> Preconditioner<T>::block_jacobi(const Device& device, const Operator<T>& A,
                                                  std::int64_t block_size) {
  Preconditioner M;
  M.state_ = std::make_shared<PreconditionerState<T>>(
      device, "block_jacobi", A,
      block_size != 0 ? block_size : OperatorState<T>::of(A).block_height());
  return M;
}

template <Value T>
void Preconditioner<T>::refresh(const Operator<T>& A) {
  state_->refresh("refresh", A);
}

template <Value T>
std::optional<std::int64_t> Preconditioner<T>::singular_row() const {
  return state_->singular_row();
}

#define WINDROW_INSTANTIATE(T)                   \
  template class detail::PreconditionerState<T>; \
  template class Preconditioner<T>;
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow
