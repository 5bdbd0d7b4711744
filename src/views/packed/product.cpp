// Checks packed products, and hands them to a device.

#include "device/checked_product.hpp"

#include "exec/executor.hpp"
#include "views/packed/checks.hpp"
#include "views/packed/placement.hpp"
#include "views/packed/product.hpp"

namespace windrow {
namespace packed {
namespace {

template <class T>
auto spread_of(const BatchView<T>& view, const Placement& placement) {
  using N = std::remove_pointer_t<decltype(as_numbers(view.array.data()))>;
  return Spread<N>{as_numbers(view.array.data()), reinterpret_cast<N* const*>(view.pointers.data()),
                   view.stride, placement.offset_of_first(), view.increment};
}

template <class N>
Spread<N> contiguous(N* array) {
  return {array, nullptr, 0, 0, 1};
}

template <class N>
Spread<const N> read_only(const Spread<N>& spread) {
  return {spread.array, spread.pointers, spread.stride, spread.offset, spread.increment};
}

template <class N>
void launch(const Device& device, const Problems<N>& problems) {
  dispatch(device, [&](const auto& exec) { packed::multiply(exec, problems); });
}

/// With alpha = 0 and beta = 1, y keeps its bits, even those of a -0.
template <class N>
bool changes_nothing(const PendingEpilogue<N>& epilogue) {
  return epilogue.alpha_is_known_zero() && epilogue.beta_address == nullptr &&
         is_one(epilogue.known.beta);
}

template <class N>
void require_finite(const Device& device, const char* operation, const char* name,
                    UsedNumbers<N> numbers) {
  const bool is_batch = numbers.count > 1;
  Spread<const N>& spread = numbers.spread;
  if (spread.pointers == nullptr && spread.stride == 0) numbers.count = 1;
  const std::int64_t at =
      dispatch(device, [&](const auto& exec) { return packed::find_not_finite(exec, numbers); });
  const std::int64_t problem = at / numbers.length;
  const std::int64_t index = at % numbers.length;
  if (problem == numbers.count) return;
  const N* start = spread.pointers != nullptr ? fetch_number(device, spread.pointers + problem)
                                              : spread.array + problem * spread.stride;
  fail_not_finite(device, operation,
                  join(name, "[", index, "]", is_batch ? join(" of problem ", problem) : ""),
                  start + spread.offset + index * spread.increment);
}

template <class N>
void require_finite_matrices(const Device& device, const char* operation,
                             const Problems<N>& problems) {
  using Kind = typename UsedNumbers<N>::Kind;
  require_finite<N>(device, operation, "A.values",
                    {problems.A, problems.count, problems.values_each(),
                     problems.upper ? Kind::upper : Kind::lower});
}

/// Runs problems whose operands have been checked, between the checks of numerics if those are on.
template <class N>
void run_batch(const Device& device, const char* operation, const Problems<N>& problems) {
  const auto require_finite_vectors = [&](const char* name, const Spread<const N>& spread) {
    require_finite<N>(device, operation, name,
                      {spread, problems.count, problems.n, UsedNumbers<N>::Kind::vector});
  };
  Call call(device, operation);
  const bool checking = checks_numerics(device);
  if (checking) {
    const Epilogue<N> now = finite_coefficients(device, operation, problems.epilogue);
    if (now.needs_sums()) require_finite_vectors("x", problems.x);
    if (now.needs_y()) require_finite_vectors("y", problems.y);
    if (now.needs_sums()) require_finite_matrices(device, operation, problems);
  }
  launch(device, problems);
  if (checking) require_finite_vectors("the result y", problems.y);

  const auto copies = [&](const Spread<const N>& spread) {
    return spread.pointers == nullptr && spread.stride == 0 ? 1 : problems.count;
  };
  const std::int64_t rows = problems.count * problems.n;
  const std::int64_t values = copies(problems.A) * problems.values_each();
  count_product(call, problems.epilogue, rows, copies(problems.x) * problems.n,
                {rows * problems.n, values * static_cast<std::int64_t>(sizeof(N))});
}

}  // namespace
}  // namespace packed

template <Value T>
void multiply(const Device& device, Coefficient<T> alpha, const PackedBatch<T>& A,
              BatchView<const std::type_identity_t<T>> x, Coefficient<T> beta,
              BatchView<std::type_identity_t<T>> y) {
  const char* const operation = "multiply";
  auto problems = packed::shape_of<Number<T>>(operation, A.count, A);
  const packed::Placement of_values(operation, "A.values", A.values, A.count,
                                    problems.values_each());
  const packed::Placement of_x(operation, "x", x, A.count, A.n);
  const packed::Placement of_y(operation, "y", y, A.count, A.n);
  for (const auto* operand : {&of_values, &of_x, &of_y}) operand->require_valid_spacing();
  if (A.values.increment != 1) {
    fail(ErrorCode::invalid_argument, operation, ": A.values has an increment of ",
         A.values.increment, ", but must be contiguous");
  }
  if (A.count == 0 || A.n == 0) return;

  problems.epilogue = resolve_coefficients<T>(device, operation, alpha, beta);
  if (packed::changes_nothing(problems.epilogue)) return;
  of_y.require_on(device);
  of_y.require_distinct_elements();
  require_apart_from_coefficients(operation, of_y, problems.epilogue);
  problems.z = packed::spread_of(y, of_y);
  problems.y = packed::read_only(problems.z);

  // With alpha = 0, these are not read, and may be null.
  if (!problems.epilogue.alpha_is_known_zero()) {
    for (const auto* input : {&of_values, &of_x}) {
      input->require_on(device);
      of_y.require_apart_from(*input, device);
    }
    problems.A = packed::spread_of(A.values, of_values);
    problems.x = packed::spread_of(x, of_x);
  }
  packed::run_batch(device, operation, problems);
}

template <Value T>
void detail::multiply_spaced(const Device& device, Scalar<T> alpha, const PackedView<T>& A,
                             SpacedView<const T> x, Scalar<T> beta, SpacedView<T> y) {
  packed::shape_of<Number<T>>("multiply", 1, A);
  if (!resolve_coefficients(device, "multiply", alpha, beta).alpha_is_known_zero()) {
    packed::values_of("multiply", A);
  }
  multiply(device, alpha, PackedBatch<T>{1, A.n, A.triangle, strided_batch(A.values, 0), A.order},
           strided_batch(x.array, 0, x.increment), beta, strided_batch(y.array, 0, y.increment));
}

template <Value T>
void detail::run(const Device& device, const PackedView<T>& A, const Product<T>& product) {
  auto problems = packed::shape_of<Number<T>>(product.operation, 1, A);
  const CheckedProduct<T> checked(device, A.n, A.n, product);
  MatrixTraffic traffic;
  if (!checked.alpha_is_known_zero()) {
    const Argument values = packed::values_of(product.operation, A);
    values.require_on(device);
    checked.require_output_apart_from(values);
    traffic = {A.n * A.n, static_cast<std::int64_t>(values.bytes())};
  }
  problems.epilogue = checked.operands().epilogue;
  if (A.n == 0 || packed::changes_nothing(problems.epilogue)) return;

  problems.A = packed::contiguous(as_numbers(A.values.data()));
  problems.x = packed::contiguous(checked.operands().x);
  problems.y = packed::contiguous(problems.epilogue.known.y);
  problems.z = packed::contiguous(problems.epilogue.known.z);
  checked.run(
      traffic, [&] { packed::require_finite_matrices(device, product.operation, problems); },
      [&] { packed::launch(device, problems); });
}

#define WINDROW_INSTANTIATE(T)                                                          \
  template void multiply<T>(const Device&, Coefficient<T>, const PackedBatch<T>&,       \
                            BatchView<const T>, Coefficient<T>, BatchView<T>);          \
  template void detail::multiply_spaced(const Device&, Scalar<T>, const PackedView<T>&, \
                                        SpacedView<const T>, Scalar<T>, SpacedView<T>); \
  template void detail::run(const Device&, const PackedView<T>&, const detail::Product<T>&);
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow
