#pragma once

// The limits on size, and allocation that fails with the size asked for.

#include <cstddef>
#include <cstdint>
#include <limits>
#include <new>
#include <optional>
#include <string>
#include <vector>

namespace windrow::io {

/// The most rows or columns that a matrix can have.
inline constexpr std::int64_t max_dimension = std::numeric_limits<std::int32_t>::max();

/// "needs 80.0 GB, and this machine has 16.0 GB of memory", or nothing if `bytes` fit. It takes a
/// double because a claimed size can overflow any integer.
std::optional<std::string> memory_shortage(double bytes);

[[noreturn]] void throw_allocation_failure(std::size_t bytes);

template <class T>
void reserve(std::vector<T>& vector, std::int64_t count) {
  try {
    vector.reserve(static_cast<std::size_t>(count));
  } catch (const std::bad_alloc&) {
    throw_allocation_failure(static_cast<std::size_t>(count) * sizeof(T));
  }
}

template <class T>
std::vector<T> zeros(std::int64_t count) {
  std::vector<T> vector;
  reserve(vector, count);
  vector.resize(static_cast<std::size_t>(count));
  return vector;
}

}  // namespace windrow::io
