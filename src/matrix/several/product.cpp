// Checks a product with several vectors.

#include "matrix/product.hpp"
#include "core/scalars.hpp"
#include "device/checked_dense_product.hpp"
#include "matrix/several/several.hpp"
#include "matrix/state.hpp"

namespace windrow {
namespace {

template <class T>
void run_several(const Device& device, const detail::MatrixState<T>& state,
                 const CheckedDenseProduct<T>& checked,
                 const typename detail::MatrixState<T>::Operand& A) {
  using N = Number<T>;
  Several<N> product = checked.operands();
  product.operands.conjugate = A.conjugate;
  const auto multiply = [&](const auto& exec) {
    if (checked.alpha_is_known_zero()) return scale_dense(exec, A.layout.rows, product);
    if (product.X.down != 1 || product.Z.down != 1 ||
        (product.count > 2 && sparse::repays_interleaving<N>(A.layout, A.values)))
      return sparse::multiply_several(exec, A.layout, A.values, product);
    for (int j = 0; j < product.count; ++j) {
      Operands<N> column = product.operands;
      column.x = product.X.first + j * product.X.across;
      column.epilogue.known.y = column.epilogue.known.z = product.Z.first + j * product.Z.across;
      sparse::multiply<N, N>(exec, A.layout, A.values, column, {});
    }
  };
  checked.run(
      {A.layout.entries,
       A.layout.bytes_read_by_product() + A.values.bytes_read_by_product(sizeof(T))},
      [&] { state.require_finite_values(device, checked.operation()); },
      [&] { dispatch(device, multiply); });
}

}  // namespace

template <Value T>
void detail::run(const Device& device, const Matrix<T>& A, const DenseProduct<T>& product) {
  const MatrixState<T>& state = state_of(A);
  state.require_usable_by(device, "multiply");
  run_several(device, state, {device, A.rows(), A.cols(), product},
              {state.layout, state.values, false});
}

template <Value T>
void detail::run(const Device& device, const Transposed<T>& A, const DenseProduct<T>& product) {
  MatrixState<T>& state = state_of(A.matrix);
  state.require_usable_by(device, "multiply");
  const CheckedDenseProduct<T> checked(device, state.layout.cols, state.layout.rows, product);
  run_several(device, state, checked, state.transposed_for(device, "multiply", A.conjugate));
}

template <Value T>
void sparse::multiply_dense(const Device& device, const Matrix<T>& A, int count,
                            Dense<const Number<T>> X, const Epilogue<Number<T>>& epilogue,
                            Dense<Number<T>> Z, const Number<T>* addend) {
  const Several<Number<T>> product{
      count, X, {nullptr, {epilogue, nullptr, nullptr}, false, addend}, Z};
  dispatch(device, [&](const auto& exec) {
    multiply_several(exec, state_of(A).layout, state_of(A).values, product);
  });
}

template <Value T>
void sparse::multiply_listed(const Device& device, const Matrix<T>& A, int count,
                             const Number<T>* const* x, Number<T>* const* y) {
  state_of(A).require_usable_by(device, "multiply");
  const ListedColumns<Number<T>> listed(device, count, x, y);
  const Epilogue<Number<T>> epilogue{from_real<Number<T>>(1), {}, nullptr, y[0]};
  multiply_dense(device, A, count, listed.X, epilogue, listed.Y, nullptr);
}

#define WINDROW_INSTANTIATE(T)                                                                \
  template void detail::run(const Device&, const Matrix<T>&, const detail::DenseProduct<T>&); \
  template void detail::run(const Device&, const Transposed<T>&, const detail::DenseProduct<T>&);
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

WINDROW_COMPILE_FUNCTION(sparse::multiply_dense)
WINDROW_COMPILE_FUNCTION(sparse::multiply_listed)

}  // namespace windrow
