#pragma once

// The opt-in check for NaN and Inf.

#include <cmath>
#include <string>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/fail.hpp"
#include "device/device_state.hpp"
#include "windrow/array.hpp"

namespace windrow {

template <class N>
std::vector<N> fetch_numbers(const Device& device, const N* first, std::int64_t count) {
  std::vector<N> values = detail::host_zeros<N>(count);
  if (count > 0) {
    state_of(device).copy(values.data(), Memory::host, first, device.memory(), count * sizeof(N));
  }
  return values;
}

template <class N>
N fetch_number(const Device& device, const N* address) {
  return fetch_numbers(device, address, 1).front();
}

template <class N>
[[noreturn]] void fail_not_finite(const char* operation, const std::string& what, N value) {
  bool is_nan = false;
  if constexpr (is_complex<N>) {
    is_nan = std::isnan(value.re) || std::isnan(value.im);
  } else {
    is_nan = std::isnan(value);
  }
  fail(ErrorCode::not_finite, operation, ": ", what, " is ", is_nan ? "NaN" : "Inf");
}

template <class N>
[[noreturn]] void fail_not_finite(const Device& device, const char* operation,
                                  const std::string& what, const N* address) {
  fail_not_finite(operation, what, fetch_number(device, address));
}

/// The index of the first number that is not finite, or `count`. `device` can read them.
template <class N>
std::int64_t first_not_finite(const Device& device, const N* numbers, std::int64_t count) {
  constexpr int parts = is_complex<N> ? 2 : 1;
  const auto* reals = reinterpret_cast<const RealOf<N>*>(numbers);
  return detail::DeviceState::first_not_finite(device, reals, count * parts) / parts;
}

template <class N>
void require_finite(const Device& device, const char* operation, const char* name, const N* numbers,
                    std::int64_t count) {
  const std::int64_t index = first_not_finite(device, numbers, count);
  if (index < count)
    fail_not_finite(device, operation, join(name, "[", index, "]"), numbers + index);
}

/// Whether the Device was asked to check, which it cannot do during a capture.
inline bool checks_numerics(const Device& device) {
  if (!state_of(device).checks_numerics) return false;
  if (state_of(device).capturing()) {
    fail(ErrorCode::not_prepared,
         "check_numerics waits for the GPU, so use a Device without it to capture a graph");
  }
  return true;
}

}  // namespace windrow
