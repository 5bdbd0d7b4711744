#include "core/product_checks.hpp"
#include "sparse/matrix_state.hpp"
#include "windrow/multiply.hpp"

namespace windrow {
namespace {

template <class N>
void multiply_layout(const Device& device, const sparse::Layout& layout, const Array<N>& values,
                     const Operands<N>& operands) {
  sparse::dispatch(device, [&](auto on) { on.multiply(device, layout, values.data(), operands); });
}

}  // namespace

template <Value T>
void detail::run(const Device& device, const Matrix<T>& A, const Product<T>& product) {
  const MatrixState<T>& state = A.state();
  state.require_usable_by(device, product.operation);
  const auto operands = check_product(device, state.layout.rows, state.layout.cols, product);
  const Current current(device);
  multiply_layout(device, state.layout, state.values, operands);
}

template <Value T>
void detail::run(const Device& device, const Transposed<T>& A, const Product<T>& product) {
  MatrixState<T>& state = A.matrix.state();
  state.require_usable_by(device, product.operation);
  auto operands = check_product(device, state.layout.cols, state.layout.rows, product);
  operands.conjugate = A.conjugate;
  const Current current(device);
  const auto& transpose = state.transposed(device);
  multiply_layout(device, transpose.pattern.layout, transpose.values, operands);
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
