#include "matrix/product.hpp"

#include "device/checked_product.hpp"
#include "matrix/state.hpp"
#include "windrow/multiply.hpp"

namespace windrow {
namespace {

template <class T, class V>
void run_layout(const Device& device, const detail::MatrixState<V>& state,
                const CheckedProduct<T>& checked, const typename detail::MatrixState<V>::Operand& A,
                const vector::TileDots<Number<T>>& dots = {}) {
  Operands<Number<T>> operands = checked.operands();
  operands.conjugate = A.conjugate;
  checked.run(
      {A.layout.entries,
       A.layout.bytes_read_by_product() + A.values.bytes_read_by_product(sizeof(V))},
      [&] { state.require_finite_values(device, checked.operation()); },
      [&] {
        dispatch(device, [&](const auto& exec) {
          sparse::multiply<Number<T>, Number<V>>(exec, A.layout, A.values, operands, dots);
        });
      });
}

}  // namespace

template <Value T, Value V>
void detail::run(const Device& device, const Matrix<V>& A, const Product<T>& product) {
  const MatrixState<V>& state = state_of(A);
  state.require_usable_by(device, product.operation);
  const CheckedProduct<T> checked(device, state.layout.rows, state.layout.cols, product);
  run_layout(device, state, checked, {state.layout, state.values, false});
}

template <Value T, Value V>
void detail::run(const Device& device, const Transposed<V>& A, const Product<T>& product) {
  MatrixState<V>& state = state_of(A.matrix);
  state.require_usable_by(device, product.operation);
  const CheckedProduct<T> checked(device, state.layout.cols, state.layout.rows, product);
  run_layout(device, state, checked, state.transposed_for(device, product.operation, A.conjugate));
}

template <Value T>
bool sparse::multiply_with_dots(const Device& device, const Matrix<T>& A, In<T> x, Out<T> y,
                                const vector::TileDots<Number<T>>& dots) {
  const detail::MatrixState<T>& state = state_of(A);
  if (!keeps_tiles_together(state.layout, state_of(device).is_gpu()) ||
      !state_of(device).tuning.fuses_dots.value_or(true))
    return false;
  const detail::Product<T> product{"multiply", 1, x, 0, y, y, "y"};
  state.require_usable_by(device, product.operation);
  const CheckedProduct<T> checked(device, state.layout.rows, state.layout.cols, product);
  run_layout(device, state, checked, {state.layout, state.values, false}, dots);
  return true;
}

template <Value T>
void sparse::multiply_own(const Device& device, const Matrix<T>& A, const Number<T>* x,
                          const Epilogue<Number<T>>& epilogue, const Number<T>* addend) {
  using N = Number<T>;
  const Operands<N> operands{x, {epilogue, nullptr, nullptr}, false, addend};
  dispatch(device, [&](const auto& exec) {
    multiply<N, N>(exec, state_of(A).layout, state_of(A).values, operands, {});
  });
}

template <Value T>
void prepare(const Device& device, const Matrix<T>& A) {
  state_of(A).require_usable_by(device, "prepare");
  const detail::Current current(device);
  sparse::ProductScratch<Number<T>>(device, state_of(A).layout);
}

template <Value T>
void prepare(const Device& device, const Transposed<T>& A) {
  state_of(A.matrix).require_usable_by(device, "prepare");
  const detail::Current current(device);
  sparse::ProductScratch<Number<T>>(device, state_of(A.matrix).transposed(device).layout);
}

#define WINDROW_INSTANTIATE_PRODUCT(T, V)                                                \
  template void detail::run(const Device&, const Matrix<V>&, const detail::Product<T>&); \
  template void detail::run(const Device&, const Transposed<V>&, const detail::Product<T>&);
WINDROW_FOR_MATRIX_PRODUCTS(WINDROW_INSTANTIATE_PRODUCT)

#define WINDROW_INSTANTIATE(T)                                                             \
  template bool sparse::multiply_with_dots(const Device&, const Matrix<T>&, In<T>, Out<T>, \
                                           const vector::TileDots<Number<T>>&);            \
  WINDROW_COMPILE(sparse::multiply_own<T>)                                                 \
  template void prepare(const Device&, const Matrix<T>&);                                  \
  template void prepare(const Device&, const Transposed<T>&);
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow
