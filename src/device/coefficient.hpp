#pragma once

// The alpha and beta of a product.

#include "core/epilogue.hpp"
#include "device/checks.hpp"
#include "device/numerics.hpp"

namespace windrow {

/// An epilogue that has no vectors yet. It holds each coefficient that the host may read now, and
/// the address of any other, for the kernel to read.
template <class T, class N = Number<T>>
PendingEpilogue<N> resolve_coefficients(const Device& device, const char* operation,
                                        const Scalar<T>& alpha, const Scalar<T>& beta) {
  const auto resolve = [&](const char* name, VectorView<const T> number, N& value) -> const N* {
    argument(operation, name, number).require_on_host_or(device);
    if (state_of(device).is_gpu() && number.memory() != Memory::host)
      return as_numbers(number.data());
    value = *as_numbers(number.data());
    return nullptr;
  };
  PendingEpilogue<N> epilogue{};
  epilogue.alpha_address = resolve("alpha", alpha.view(), epilogue.known.alpha);
  epilogue.beta_address = resolve("beta", beta.view(), epilogue.known.beta);
  return epilogue;
}

template <class Output, class N>
void require_apart_from_coefficients(const char* operation, const Output& output,
                                     const PendingEpilogue<N>& epilogue) {
  const auto check = [&](const char* name, const N* address) {
    if (address != nullptr)
      output.require_apart_from(argument(operation, name, device_view(address, 1)));
  };
  check("alpha", epilogue.alpha_address);
  check("beta", epilogue.beta_address);
}

/// For the check of numerics: fetches both, and throws unless they are finite.
template <class N>
Epilogue<N> finite_coefficients(const Device& device, const char* operation,
                                const PendingEpilogue<N>& epilogue) {
  const auto fetch = [&](const char* name, const N* address, N& value) {
    if (address != nullptr) value = fetch_number(device, address);
    if (!is_finite(value)) fail_not_finite(operation, name, value);
  };
  Epilogue<N> now = epilogue.known;
  fetch("alpha", epilogue.alpha_address, now.alpha);
  fetch("beta", epilogue.beta_address, now.beta);
  return now;
}

}  // namespace windrow
