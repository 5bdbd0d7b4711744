#pragma once

#include <complex>
#include <concepts>
#include <cstdint>
#include <iterator>
#include <ranges>
#include <type_traits>

#include "windrow/export.h"

namespace windrow {

/// The types that matrices and vectors hold.
template <class T>
concept Value = std::same_as<T, float> || std::same_as<T, double> ||
    std::same_as<T, std::complex<float>> || std::same_as<T, std::complex<double>>;

/// Who can read a piece of memory. `both` is managed, pinned or unified memory.
enum class Memory { host, device, both };

/// How the values of a block or of a packed triangle follow each other.
enum class StorageOrder { by_rows, by_columns };

namespace detail {

/// An Array or a view, which knows where its memory is.
template <class Vector, class T>
concept TaggedVectorOf = requires(Vector& vector) {
  { vector.data() } -> std::convertible_to<T*>;
  { vector.memory() } -> std::same_as<Memory>;
};

template <class Range, class T>
concept HostRangeOf = std::ranges::contiguous_range<Range> && !TaggedVectorOf<Range, T> &&
                      std::convertible_to<decltype(std::ranges::data(std::declval<Range&>())), T*>;

template <class Vector, class T>
concept VectorOf = TaggedVectorOf<Vector, const T> || HostRangeOf<Vector, const T>;

template <class Vector>
concept IndexVector =
    VectorOf<Vector, int> || VectorOf<Vector, long> || VectorOf<Vector, long long>;

template <class Number, class T>
concept NumberFor = std::is_arithmetic_v<Number> || std::convertible_to<Number, T>;

/// The element type of an Array, a view or a host range.
template <class Vector>
using Element = std::remove_cvref_t<decltype(*std::data(std::declval<Vector&>()))>;

[[noreturn]] WINDROW_API void throw_outside(std::int64_t first, std::int64_t count,
                                            std::int64_t size);

}  // namespace detail

/// A borrowed, contiguous vector. It converts from an Array and from any contiguous host range.
template <class T>
class VectorView {
 public:
  using value_type = std::remove_const_t<T>;

  VectorView() = default;
  VectorView(T* data, std::int64_t size, Memory memory)
      : data_(data), size_(size), memory_(memory) {}

  template <detail::TaggedVectorOf<T> Tagged>
  VectorView(Tagged&& tagged) : VectorView(tagged.data(), tagged.size(), tagged.memory()) {}

  /// From std::vector, std::span, a C array and their like.
  template <detail::HostRangeOf<T> Range>
  VectorView(Range&& range)
      : VectorView(std::ranges::data(range), std::ranges::ssize(range), Memory::host) {}

  T* data() const { return data_; }
  std::int64_t size() const { return size_; }
  Memory memory() const { return memory_; }

  /// The `count` elements from `first` on, which must all be there.
  VectorView subview(std::int64_t first, std::int64_t count) const {
    if (first < 0 || count < 0 || first > size_ || count > size_ - first) {
      detail::throw_outside(first, count, size_);
    }
    return {data_ + first, count, memory_};
  }

 private:
  T* data_ = nullptr;
  std::int64_t size_ = 0;
  Memory memory_ = Memory::both;
};

template <class T>
VectorView<T> host_view(T* data, std::int64_t size) {
  return {data, size, Memory::host};
}

template <class T>
VectorView<T> device_view(T* data, std::int64_t size) {
  return {data, size, Memory::device};
}

/// A borrowed vector of any value type. It converts from whatever VectorView does.
class AnyVectorView {
 public:
  AnyVectorView() = default;

  template <class Source, Value T = detail::Element<Source>>
  AnyVectorView(Source&& source)
      : is_single_(sizeof(std::real(T{})) == sizeof(float)), is_complex_(!std::is_arithmetic_v<T>) {
    const VectorView<const T> view(source);
    data_ = view.data();
    size_ = view.size();
    memory_ = view.memory();
  }

  const void* data() const { return data_; }
  std::int64_t size() const { return size_; }
  Memory memory() const { return memory_; }
  bool is_single() const { return is_single_; }
  bool is_complex() const { return is_complex_; }

 private:
  const void* data_ = nullptr;
  std::int64_t size_ = 0;
  Memory memory_ = Memory::both;
  bool is_single_ = false;
  bool is_complex_ = false;
};

/// A borrowed vector of 32- or 64-bit signed indices. It converts from whatever VectorView does.
class IndexView {
 public:
  IndexView() = default;

  template <detail::IndexVector Source>
  IndexView(Source&& source) : index_bytes_(sizeof(detail::Element<Source>)) {
    const VectorView<const detail::Element<Source>> view(source);
    data_ = view.data();
    size_ = view.size();
    memory_ = view.memory();
  }

  const void* data() const { return data_; }
  std::int64_t size() const { return size_; }
  Memory memory() const { return memory_; }
  /// 4 or 8.
  int index_bytes() const { return index_bytes_; }

 private:
  const void* data_ = nullptr;
  std::int64_t size_ = 0;
  Memory memory_ = Memory::both;
  int index_bytes_ = 4;
};

/// A coefficient: a number, or the address of one. A GPU reads it in stream order, unless it is in
/// host memory, which is read at the call.
template <class T>
class Scalar {
 public:
  template <detail::NumberFor<T> Number>
  Scalar(Number value) {
    if constexpr (std::is_arithmetic_v<Number>) {
      value_ = T(static_cast<decltype(std::real(T{}))>(value));
    } else {
      value_ = value;
    }
  }

  Scalar(const T* address, Memory memory) : address_(address), memory_(memory), indirect_(true) {}

  /// The number, which may be inside this object.
  VectorView<const T> view() const { return {indirect_ ? address_ : &value_, 1, memory_}; }

 private:
  T value_{};
  const T* address_ = nullptr;
  Memory memory_ = Memory::host;
  bool indirect_ = false;
};

/// A coefficient in GPU memory, read in stream order.
template <class T>
Scalar<T> device_scalar(const T* address) {
  return {address, Memory::device};
}

/// The coefficient that `vector[index]` holds, on any device: a result of `dot`, for example.
template <class Vector, class T = detail::Element<Vector>>
Scalar<T> scalar_at(const Vector& vector, std::int64_t index = 0) {
  const VectorView<const T> element = VectorView<const T>(vector).subview(index, 1);
  return {element.data(), element.memory()};
}

/// Parameters that take their value type from the matrix, and so accept what converts to them.
template <class T>
using In = VectorView<const std::type_identity_t<T>>;
template <class T>
using Out = VectorView<std::type_identity_t<T>>;
template <class T>
using Coefficient = Scalar<std::type_identity_t<T>>;

}  // namespace windrow
