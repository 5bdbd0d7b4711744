#pragma once

#include <cstddef>
#include <cstdint>

#include "windrow/device.hpp"
#include "windrow/view.hpp"

namespace windrow {

inline bool overlap(const void* a, std::size_t a_bytes, const void* b, std::size_t b_bytes) {
  const auto at = [](const void* address) { return reinterpret_cast<std::uintptr_t>(address); };
  return a_bytes > 0 && b_bytes > 0 && at(a) < at(b) + b_bytes && at(b) < at(a) + a_bytes;
}

/// An array that the caller passed, with the names that an error about it needs.
struct Argument {
  const char* operation;
  const char* name;
  const void* data;
  std::int64_t size;
  std::size_t element_bytes;
  Memory memory;

  std::size_t bytes() const { return static_cast<std::size_t>(size) * element_bytes; }

  /// `source` says where the expected size comes from, as in "the matrix's columns".
  void require_size(std::int64_t expected, const char* source) const;
  /// Unless it is empty, it is not null and `device` can read it.
  void require_on(const Device& device) const;
  /// The same, for what may be copied from the host first.
  void require_on_host_or(const Device& device) const;

  void require_apart_from(const Argument& other) const;
  void require_same_or_apart(const Argument& other) const;
};

/// A cast may have made it from another library's constant.
void require_valid_order(const char* operation, const char* name, StorageOrder order);

template <class T>
Argument argument(const char* operation, const char* name, VectorView<T> view) {
  return {operation, name, view.data(), view.size(), sizeof(T), view.memory()};
}

inline Argument argument(const char* operation, const char* name, IndexView view) {
  const auto bytes = static_cast<std::size_t>(view.index_bytes());
  return {operation, name, view.data(), view.size(), bytes, view.memory()};
}

}  // namespace windrow
