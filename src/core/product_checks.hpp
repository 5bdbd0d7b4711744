#pragma once

#include <bit>
#include <cstdint>

#include "core/checks.hpp"
#include "core/device_state.hpp"
#include "core/epilogue.hpp"
#include "core/fail.hpp"
#include "windrow/multiply.hpp"

namespace windrow {

/// Reads a coefficient now if the host may, or else returns the address for the kernel to read.
template <class T>
const Number<T>* resolve(const Device& device, const Scalar<T>& scalar, const char* name,
                         const Argument& output, Number<T>& value) {
  if (!scalar.indirect()) {
    value = std::bit_cast<Number<T>>(scalar.value());
    return nullptr;
  }
  const Argument address{output.operation, name, scalar.address(), 1, sizeof(T), scalar.memory()};
  address.require_on_host_or(device);
  if (device.state().is_gpu() && scalar.memory() != Memory::host) {
    output.require_apart_from(address);
    return as_numbers(scalar.address());
  }
  value = *as_numbers(scalar.address());
  return nullptr;
}

/// Checks the vectors and coefficients of a product with a matrix of any kind.
template <class T>
Operands<Number<T>> check_product(const Device& device, std::int64_t rows, std::int64_t cols,
                                  const detail::Product<T>& product) {
  const Argument x = argument(product.operation, "x", product.x);
  const Argument y = argument(product.operation, "y", product.y);
  const Argument z = argument(product.operation, product.z_name, product.z);
  for (const Argument* vector : {&y, &z}) {
    vector->require_size(rows, "the rows of the matrix as applied");
    vector->require_on(device);
  }
  z.require_same_or_apart(y);

  PendingEpilogue<Number<T>> epilogue{};
  epilogue.known.y = as_numbers(product.y.data());
  epilogue.known.z = as_numbers(product.z.data());
  epilogue.alpha_address = resolve(device, product.alpha, "alpha", z, epilogue.known.alpha);
  epilogue.beta_address = resolve(device, product.beta, "beta", z, epilogue.known.beta);

  const bool x_is_unused = epilogue.alpha_address == nullptr && !epilogue.known.needs_sums();
  if (!x_is_unused || x.data != nullptr) {
    x.require_size(cols, "the columns of the matrix as applied");
    x.require_on(device);
    z.require_apart_from(x);
  }
  return {as_numbers(product.x.data()), epilogue, false};
}

}  // namespace windrow
