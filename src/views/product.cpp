#include "views/product.hpp"

#include "device/checked_product.hpp"
#include "views/bsr/checks.hpp"
#include "views/bsr/product.hpp"
#include "views/bsr/setup.hpp"
#include "views/checks.hpp"
#include "windrow/multiply.hpp"

namespace windrow {
namespace {

template <class T>
std::int64_t pattern_bytes(const SellView<T>& A) {
  return bytes_of(A.slice_offsets) + bytes_of(A.columns) + bytes_of(A.row_lengths);
}
template <class CsrOrBsr>
std::int64_t pattern_bytes(const CsrOrBsr& A) {
  return bytes_of(A.offsets) + bytes_of(A.columns);
}

template <class T>
block::Blocks checked_shape(const char* operation, const Device& device, const BsrView<T>& A) {
  return block::checked_blocks(operation, device, A);
}
template <class CsrOrSell>
sparse::Slices checked_shape(const char* operation, const Device& device, const CsrOrSell& A) {
  return sparse::checked_slices(operation, device, A);
}

std::int64_t values_in(const block::Blocks& blocks) { return blocks.count * blocks.size(); }
std::int64_t values_in(const sparse::Slices& slices) { return slices.slots; }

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

  const auto shape = checked_shape(product.operation, device, A);
  const std::int64_t count = values_in(shape);
  checked.require_output_apart_from(argument(product.operation, "values", A.values));
  const Number<T>* values = as_numbers(A.values.data());
  const auto check_values = [&] {
    const std::int64_t at = dispatch(
        device, [&](const auto& exec) { return first_entry_not_finite(exec, shape, values); });
    if (at < count)
      fail_not_finite(device, product.operation, join("A.values[", at, "]"), values + at);
  };

  const std::int64_t bytes = pattern_bytes(A) + count * static_cast<std::int64_t>(sizeof(T));
  checked.run({count, bytes}, check_values, [&] {
    if (count == 0) return scale();
    dispatch(device, [&](const auto& exec) { launch(exec, shape, values, operands); });
  });
}

}  // namespace

template <Value T>
void detail::run(const Device& device, const CsrView<T>& A, const Product<T>& product) {
  run_view(device, A, product,
           [](const auto&... arguments) { sparse::multiply_csr(arguments...); });
}

template <Value T>
void detail::run(const Device& device, const SellView<T>& A, const Product<T>& product) {
  run_view(device, A, product,
           [&](const auto& exec, const auto& slices, const auto* values, const auto& operands) {
             sparse::multiply_sell(exec, slices, A.widest_slice, values, operands);
           });
}

template <Value T>
void detail::run(const Device& device, const BsrView<T>& A, const Product<T>& product) {
  run_view(device, A, product, [](const auto&... arguments) { block::multiply(arguments...); });
}

#define WINDROW_INSTANTIATE(T)                                                             \
  template void detail::run(const Device&, const CsrView<T>&, const detail::Product<T>&);  \
  template void detail::run(const Device&, const SellView<T>&, const detail::Product<T>&); \
  template void detail::run(const Device&, const BsrView<T>&, const detail::Product<T>&);
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow
