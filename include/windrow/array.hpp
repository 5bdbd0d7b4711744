#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <new>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "windrow/device.hpp"
#include "windrow/export.h"
#include "windrow/view.hpp"

namespace windrow {

namespace detail {

/// Untyped memory that keeps its Device alive.
class WINDROW_API Buffer {
 public:
  Buffer() = default;
  Buffer(const Device& device, std::int64_t count, std::size_t element_bytes);
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    Buffer(std::move(other)).swap(*this);
    return *this;
  }
  ~Buffer();

  void* data() const { return data_; }
  std::size_t bytes() const { return bytes_; }
  Memory memory() const { return device_ ? device_->memory() : Memory::both; }

  void zero();
  void copy_from(const void* source, std::int64_t count, std::size_t element_bytes, Memory memory);
  void copy_to(void* target, std::int64_t count, std::size_t element_bytes, Memory memory) const;

 private:
  void swap(Buffer& other) noexcept {
    std::swap(device_, other.device_);
    std::swap(data_, other.data_);
    std::swap(bytes_, other.bytes_);
  }

  std::optional<Device> device_;
  void* data_ = nullptr;
  std::size_t bytes_ = 0;
};

[[noreturn]] WINDROW_API void throw_out_of_host_memory(std::size_t bytes);

/// As `vector.reserve`, but a lack of memory is an Error.
template <class T>
void reserve(std::vector<T>& vector, std::int64_t count) {
  try {
    vector.reserve(static_cast<std::size_t>(count));
  } catch (const std::bad_alloc&) {
    throw_out_of_host_memory(static_cast<std::size_t>(count) * sizeof(T));
  }
}

template <class T>
std::vector<T> host_zeros(std::int64_t count) {
  std::vector<T> vector;
  detail::reserve(vector, count);
  vector.resize(static_cast<std::size_t>(count));
  return vector;
}

}  // namespace detail

/// Asks for an Array whose elements the caller will write before reading them.
inline constexpr struct Uninitialized {
} uninitialized;

/// A vector that owns memory on a Device. It moves, and is copied with `Array{device, other}`.
template <class T>
class Array {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  using value_type = T;

  Array() = default;
  Array(const Device& device, std::int64_t size, Uninitialized)
      : buffer_(device, size, sizeof(T)) {}
  /// `size` zeros.
  Array(const Device& device, std::int64_t size) : Array(device, size, uninitialized) {
    buffer_.zero();
  }
  /// A copy of `source`, which is on the host or on this device.
  Array(const Device& device, VectorView<const T> source)
      : Array(device, source.size(), uninitialized) {
    copy_from(source);
  }
  Array(const Device& device, std::initializer_list<T> elements)
      : Array(device, host_view(elements.begin(), std::ssize(elements))) {}

  T* data() { return static_cast<T*>(buffer_.data()); }
  const T* data() const { return static_cast<const T*>(buffer_.data()); }
  std::int64_t size() const { return static_cast<std::int64_t>(buffer_.bytes() / sizeof(T)); }
  Memory memory() const { return buffer_.memory(); }

  VectorView<T> subview(std::int64_t first, std::int64_t count) {
    return VectorView<T>(*this).subview(first, count);
  }
  VectorView<const T> subview(std::int64_t first, std::int64_t count) const {
    return VectorView<const T>(*this).subview(first, count);
  }

  /// Copies are ordered on the Device's stream, and wait only if the other side is on the host.
  void copy_from(VectorView<const T> source) {
    buffer_.copy_from(source.data(), source.size(), sizeof(T), source.memory());
  }
  void copy_to(VectorView<T> target) const {
    buffer_.copy_to(target.data(), target.size(), sizeof(T), target.memory());
  }
  std::vector<T> to_host() const {
    std::vector<T> host = detail::host_zeros<T>(size());
    copy_to(host);
    return host;
  }

 private:
  detail::Buffer buffer_;
};

template <class Vector>
Array(const Device&, Vector&&) -> Array<detail::Element<Vector>>;

}  // namespace windrow
