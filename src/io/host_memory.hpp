#pragma once

// The limits on size, and allocation that fails with the size asked for.

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "windrow/array.hpp"

namespace windrow::io {

/// The most rows or columns that a matrix can have.
inline constexpr std::int64_t max_dimension = std::numeric_limits<std::int32_t>::max();

/// "needs 80.0 GB, and this machine has 16.0 GB of memory", or nothing if `bytes` fit. It takes a
/// double because a claimed size can overflow any integer.
std::optional<std::string> memory_shortage(double bytes);

/// Faulting in small pages takes a third of the time of reading a file with short lines.
void prefer_huge_pages(void* block, std::size_t bytes);

template <class T>
void reserve(std::vector<T>& vector, std::int64_t count) {
  detail::reserve(vector, count);
  prefer_huge_pages(vector.data(), vector.capacity() * sizeof(T));
}

template <class T>
std::vector<T> zeros(std::int64_t count) {
  std::vector<T> vector;
  reserve(vector, count);
  vector.resize(static_cast<std::size_t>(count));
  return vector;
}

/// The next capacity of a full vector that should end with `declared` elements; 0 means unknown.
/// A file's header may lie, so the result stays within a small multiple of what has arrived.
std::int64_t grown_capacity(std::int64_t size, std::int64_t declared);

template <class T>
inline void append(std::vector<T>& vector, T element, std::int64_t declared = 0) {
  if (vector.size() == vector.capacity()) [[unlikely]] {
    reserve(vector, grown_capacity(std::ssize(vector), declared));
  }
  vector.push_back(element);
}

}  // namespace windrow::io
