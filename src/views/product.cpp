#include "views/product.hpp"

#include "device/checked_dense_product.hpp"
#include "views/arranged.hpp"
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

template <class T>
const char* operation_of(const detail::Product<T>& product) {
  return product.operation;
}
template <class T>
const char* operation_of(const detail::DenseProduct<T>& /*product*/) {
  return "multiply";
}

/// `Checked` is for one vector or for several.
template <template <class> class Checked, class View, class Product, class Launch>
void run_view(const Device& device, const View& A, const Product& product, const Launch& launch) {
  using T = typename View::value_type;
  const char* const operation = operation_of(product);
  sparse::check_shape_and_base(operation, A.rows, A.cols, A.base);
  const Checked<T> checked(device, A.rows, A.cols, product);
  const auto& operands = checked.operands();
  const auto scale = [&] {
    dispatch(device, [&](const auto& exec) {
      if constexpr (std::is_same_v<Product, detail::Product<T>>) {
        sparse::scale_y(exec, A.rows, operands.epilogue);
      } else {
        scale_dense(exec, A.rows, operands);
      }
    });
  };
  // Then the arrays are not read, and may be null.
  if (checked.alpha_is_known_zero())
    return checked.run(
        {}, [] {}, scale);

  const auto shape = checked_shape(operation, device, A);
  const std::int64_t count = values_in(shape);
  checked.require_output_apart_from(argument(operation, "values", A.values));
  const Number<T>* values = as_numbers(A.values.data());
  const auto check_values = [&] {
    const std::int64_t at = dispatch(
        device, [&](const auto& exec) { return first_entry_not_finite(exec, shape, values); });
    if (at < count) fail_not_finite(device, operation, join("A.values[", at, "]"), values + at);
  };

  const std::int64_t bytes = pattern_bytes(A) + count * static_cast<std::int64_t>(sizeof(T));
  checked.run({count, bytes}, check_values, [&] {
    if (count == 0) return scale();
    dispatch(device, [&](const auto& exec) { launch(exec, shape, values, operands); });
  });
}

/// For a view that has no kernel for several vectors.
template <class View, class T>
void multiply_in_turn(const Device& device, const View& A, std::int64_t rows, std::int64_t cols,
                      const detail::DenseProduct<T>& product) {
  const CheckedDenseProduct<T> checked(device, rows, cols, product);
  checked.require_output_apart_from(argument("multiply", "values", A.values));
  const Call call(device, "multiply");
  const auto multiply_each = [&](const Several<Number<T>>& whole) {
    for (int j = 0; j < whole.count; ++j) {
      const auto* const x = reinterpret_cast<const T*>(whole.X.first + j * whole.X.across);
      auto* const y = reinterpret_cast<T*>(whole.Z.first + j * whole.Z.across);
      multiply(device, product.alpha, A, In<T>(x, cols, device.memory()), product.beta,
               Out<T>(y, rows, device.memory()));
    }
  };
  if (checked.operands().count == 0) return;
  dispatch(device, [&](const auto& exec) {
    with_whole_columns(exec, rows, cols, checked.operands(), multiply_each);
  });
}

}  // namespace

template <Value T>
void detail::run(const Device& device, const CsrView<T>& A, const Product<T>& product) {
  run_view<CheckedProduct>(device, A, product,
                           [](const auto&... arguments) { sparse::multiply_csr(arguments...); });
}

template <Value T>
void detail::run(const Device& device, const SellView<T>& A, const Product<T>& product) {
  run_view<CheckedProduct>(
      device, A, product,
      [&](const auto& exec, const auto& slices, const auto* values, const auto& operands) {
        sparse::multiply_sell(exec, slices, A.widest_slice, values, operands);
      });
}

template <Value T>
void detail::run(const Device& device, const BsrView<T>& A, const Product<T>& product) {
  run_view<CheckedProduct>(device, A, product,
                           [](const auto&... arguments) { block::multiply(arguments...); });
}

template <Value T>
void detail::run(const Device& device, const CsrView<T>& A, const DenseProduct<T>& product) {
  const auto launch = [&](const auto& exec, const auto& csr, const auto* values, auto given) {
    with_chunks(exec, A.cols, given, [&](const auto& chunked) {
      sparse::multiply_csr_several(exec, csr, values, chunked);
    });
  };
  run_view<CheckedDenseProduct>(device, A, product, launch);
}

template <Value T>
void detail::run(const Device& device, const BsrView<T>& A, const DenseProduct<T>& product) {
  const auto launch = [&]<class Executor>(const Executor& exec, const auto& blocks,
                                          const auto* values, auto given) {
    const auto multiply = [&](const auto& arranged) {
      block::multiply_several(exec, blocks, values, arranged);
    };
    if constexpr (is_cpu<Executor>) {
      with_whole_columns(exec, A.rows, A.cols, given, multiply);
    } else {
      with_chunks(exec, A.cols, given, multiply);
    }
  };
  run_view<CheckedDenseProduct>(device, A, product, launch);
}

template <Value T>
void detail::run(const Device& device, const SellView<T>& A, const DenseProduct<T>& product) {
  multiply_in_turn(device, A, A.rows, A.cols, product);
}

template <Value T>
void detail::run(const Device& device, const PackedView<T>& A, const DenseProduct<T>& product) {
  multiply_in_turn(device, A, A.n, A.n, product);
}

#define WINDROW_INSTANTIATE_WITH(Kind, T)                                              \
  template void detail::run(const Device&, const Kind<T>&, const detail::Product<T>&); \
  template void detail::run(const Device&, const Kind<T>&, const detail::DenseProduct<T>&);
#define WINDROW_INSTANTIATE(T)          \
  WINDROW_INSTANTIATE_WITH(CsrView, T)  \
  WINDROW_INSTANTIATE_WITH(SellView, T) \
  WINDROW_INSTANTIATE_WITH(BsrView, T)  \
  template void detail::run(const Device&, const PackedView<T>&, const detail::DenseProduct<T>&);
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow
