#include "views/bsr/product.hpp"
#include "device/checked_product.hpp"
#include "views/bsr/checks.hpp"
#include "views/bsr/setup.hpp"
#include "views/sell/setup.hpp"
#include "windrow/multiply.hpp"

namespace windrow {

template <Value T>
void detail::run(const Device& device, const BsrView<T>& A, const Product<T>& product) {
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

  const block::Blocks blocks = block::checked_blocks(product.operation, device, A);
  const Argument given = argument(product.operation, "values", A.values);
  checked.require_output_apart_from(given);
  const Number<T>* values = as_numbers(A.values.data());
  const auto check_values = [&] {
    const std::int64_t at = dispatch(device, [&](const auto& exec) {
      return block::first_entry_not_finite(exec, blocks, values);
    });
    if (at < given.size) {
      fail_not_finite(device, product.operation, join("A.values[", at, "]"), values + at);
    }
  };
  const auto bytes =
      static_cast<std::int64_t>(given.bytes()) + bytes_of(A.offsets) + bytes_of(A.columns);
  checked.run({given.size, bytes}, check_values, [&] {
    if (blocks.count == 0) return scale();
    dispatch(device, [&](const auto& exec) { block::multiply(exec, blocks, values, operands); });
  });
}

#define WINDROW_INSTANTIATE(T) \
  template void detail::run(const Device&, const BsrView<T>&, const detail::Product<T>&);
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow
