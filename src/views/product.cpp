#include "views/product.hpp"
#include "device/checked_product.hpp"
#include "views/checks.hpp"
#include "windrow/multiply.hpp"

namespace windrow {
namespace {

using sparse::Slices;

template <class T>
std::int64_t pattern_bytes(const CsrView<T>& A) {
  return bytes_of(A.offsets) + bytes_of(A.columns);
}

template <class T>
std::int64_t pattern_bytes(const SellView<T>& A) {
  return bytes_of(A.slice_offsets) + bytes_of(A.columns) + bytes_of(A.row_lengths);
}

template <class T, class View, class Launch>
void run_view(const Device& device, const View& A, const detail::Product<T>& product,
              const Launch& launch) {
  sparse::check_shape_and_base(product.operation, A.rows, A.cols, A.base);
  const CheckedProduct<T> checked(device, A.rows, A.cols, product);
  const Operands<Number<T>>& operands = checked.operands();
  const auto scale = [&] {
    dispatch(device, [&](const auto& exec) { sparse::scale_y(exec, A.rows, operands.epilogue); });
  };
  // Then the arrays are not read, and may be null.
  if (checked.alpha_is_known_zero())
    return checked.run(
        {}, [] {}, scale);

  const Slices slices = sparse::checked_slices(product.operation, device, A);
  checked.require_output_apart_from(argument(product.operation, "values", A.values));
  const Number<T>* values = as_numbers(A.values.data());
  const auto check_values = [&] {
    const std::int64_t slot = dispatch(device, [&](const auto& exec) {
      return sparse::first_entry_not_finite(exec, slices, values);
    });
    if (slot < slices.slots) {
      fail_not_finite(device, product.operation, join("A.values[", slot, "]"), values + slot);
    }
  };
  const std::int64_t bytes = pattern_bytes(A) + slices.slots * static_cast<std::int64_t>(sizeof(T));
  checked.run({slices.slots, bytes}, check_values, [&] {
    if (slices.slots == 0) return scale();
    dispatch(device, [&](const auto& exec) { launch(exec, slices, values, operands); });
  });
}

}  // namespace

template <Value T>
void detail::run(const Device& device, const CsrView<T>& A, const Product<T>& product) {
  run_view(device, A, product,
           [&](const auto& exec, const Slices& csr, const auto* values, const auto& operands) {
             sparse::multiply_csr(exec, csr, values, operands);
           });
}

template <Value T>
void detail::run(const Device& device, const SellView<T>& A, const Product<T>& product) {
  run_view(device, A, product,
           [&](const auto& exec, const Slices& slices, const auto* values, const auto& operands) {
             sparse::multiply_sell(exec, slices, A.widest_slice, values, operands);
           });
}

#define WINDROW_INSTANTIATE(T)                                                            \
  template void detail::run(const Device&, const CsrView<T>&, const detail::Product<T>&); \
  template void detail::run(const Device&, const SellView<T>&, const detail::Product<T>&);
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow
