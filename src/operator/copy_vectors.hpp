#pragma once

#include <cstddef>
#include <cstdint>

#include "device/checks.hpp"
#include "device/numerics.hpp"
#include "operator/entries.hpp"

namespace windrow {

/// Checks up to `most` vectors of `length`, which follow each other, and copies them to `device`
/// as numbers of type N.
template <class N>
Array<N> copy_vectors(const Device& device, const char* operation, const char* name,
                      const AnyVectorView& vectors, std::int64_t length, std::int64_t most) {
  const std::size_t bytes_each = (vectors.is_single() ? 4 : 8) * (vectors.is_complex() ? 2 : 1);
  const Argument given{operation,      name,       vectors.data(),
                       vectors.size(), bytes_each, vectors.memory()};
  if (given.size == 0) return {};
  if (given.size < 0 || length == 0 || given.size % length != 0 || given.size / length > most) {
    fail(ErrorCode::invalid_argument, operation, ": ", name, " has ", given.size,
         " elements, but must hold up to ", most, " vectors of ", length);
  }
  given.require_on_host_or(device);
  if (vectors.is_complex() && !is_complex<N>)
    fail(ErrorCode::invalid_argument, operation, ": ", name, " is complex, but A is real");

  const auto bytes = static_cast<std::int64_t>(given.bytes());
  const Array<std::byte> parts(
      device, VectorView(static_cast<const std::byte*>(given.data), bytes, vectors.memory()));
  Array<N> copy(device, given.size, uninitialized);
  dispatch(device, [&](const auto& exec) {
    sparse::convert_parts(exec, given.size, parts.data(), vectors.is_single(), vectors.is_complex(),
                          copy.data());
  });
  require_finite(device, operation, name, copy.data(), copy.size());
  return copy;
}

}  // namespace windrow
