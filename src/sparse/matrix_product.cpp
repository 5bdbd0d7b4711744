#include "core/product.hpp"
#include "sparse/matrix_state.hpp"
#include "windrow/multiply.hpp"

namespace windrow {
namespace {

template <class T>
void run_layout(const Device& device, const detail::MatrixState<T>& state,
                const CheckedProduct<T>& checked, const sparse::Layout& layout,
                const Array<Number<T>>& values, bool conjugate) {
  Operands<Number<T>> operands = checked.operands();
  operands.conjugate = conjugate;
  checked.run(
      {layout.entries, layout.bytes_read_by_product() + bytes_of(values)},
      [&] { state.require_finite_values(device, checked.operation()); },
      [&] {
        dispatch<sparse::OnCpu, sparse::OnGpu>(
            device, [&](auto on) { on.multiply(device, layout, values.data(), operands); });
      });
}

}  // namespace

template <Value T>
void detail::run(const Device& device, const Matrix<T>& A, const Product<T>& product) {
  const MatrixState<T>& state = A.state();
  state.require_usable_by(device, product.operation);
  const CheckedProduct<T> checked(device, state.layout.rows, state.layout.cols, product);
  run_layout(device, state, checked, state.layout, state.values, false);
}

template <Value T>
void detail::run(const Device& device, const Transposed<T>& A, const Product<T>& product) {
  MatrixState<T>& state = A.matrix.state();
  state.require_usable_by(device, product.operation);
  const CheckedProduct<T> checked(device, state.layout.cols, state.layout.rows, product);
  if (state.update_was_captured && state.transposed_if_built() == nullptr) {
    fail(ErrorCode::not_prepared, product.operation,
         ": a graph that updates this Matrix would not refresh its transpose; call "
         "windrow::prepare(device, transposed(A)), and then capture the update again");
  }
  const auto& transpose = state.transposed(device);
  run_layout(device, state, checked, transpose.pattern.layout, transpose.values, A.conjugate);
}

template <Value T>
void prepare(const Device& device, const Matrix<T>& A) {
  A.state().require_usable_by(device, "prepare");
  const detail::Current current(device);
  sparse::PieceScratch<Number<T>>(device, A.state().layout);
}

template <Value T>
void prepare(const Device& device, const Transposed<T>& A) {
  A.matrix.state().require_usable_by(device, "prepare");
  const detail::Current current(device);
  sparse::PieceScratch<Number<T>>(device, A.matrix.state().transposed(device).pattern.layout);
}

#define WINDROW_INSTANTIATE(T)                                                               \
  template void detail::run(const Device&, const Matrix<T>&, const detail::Product<T>&);     \
  template void detail::run(const Device&, const Transposed<T>&, const detail::Product<T>&); \
  template void prepare(const Device&, const Matrix<T>&);                                    \
  template void prepare(const Device&, const Transposed<T>&);
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow
