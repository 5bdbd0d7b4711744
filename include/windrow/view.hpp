#pragma once

#include <complex>
#include <concepts>
#include <cstdint>
#include <ranges>
#include <type_traits>

namespace windrow {

/// The types that matrices and vectors hold.
template <class T>
concept Value = std::same_as<T, float> || std::same_as<T, double> ||
    std::same_as<T, std::complex<float>> || std::same_as<T, std::complex<double>>;

/// Who can read a piece of memory. `both` is managed, pinned or unified memory.
enum class Memory { host, device, both };

/// A borrowed, contiguous vector. It converts from an Array and from any contiguous host range.
template <class T>
class VectorView {
 public:
  using value_type = std::remove_const_t<T>;

  VectorView() = default;
  VectorView(T* data, std::int64_t size, Memory memory)
      : data_(data), size_(size), memory_(memory) {}

  /// From an Array or another view, which knows where its memory is.
  template <class Tagged>
  requires requires(Tagged& tagged) {
    { tagged.data() } -> std::convertible_to<T*>;
    { tagged.memory() } -> std::same_as<Memory>;
  }
  VectorView(Tagged&& tagged) : VectorView(tagged.data(), tagged.size(), tagged.memory()) {}

  /// From std::vector, std::span, a C array and their like.
  template <std::ranges::contiguous_range Range>
  requires std::convertible_to<decltype(std::ranges::data(std::declval<Range&>())), T*> VectorView(
      Range&& range)
      : VectorView(std::ranges::data(range), std::ranges::ssize(range), Memory::host) {}

  T* data() const { return data_; }
  std::int64_t size() const { return size_; }
  Memory memory() const { return memory_; }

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

/// A borrowed vector of 32- or 64-bit signed indices. It converts from whatever VectorView does.
class IndexView {
  template <class Source>
  static constexpr bool is_wide = std::convertible_to<Source&, VectorView<const long>> ||
                                  std::convertible_to<Source&, VectorView<const long long>>;

 public:
  IndexView() = default;

  template <std::convertible_to<VectorView<const std::int32_t>> Source>
  IndexView(Source&& source) : IndexView(VectorView<const std::int32_t>(source), 0) {}

  template <class Source>
  requires is_wide<Source> IndexView(Source&& source)
      : IndexView(
            VectorView<const std::conditional_t<
                std::convertible_to<Source&, VectorView<const long>>, long, long long>>(source),
            0) {}

  const void* data() const { return data_; }
  std::int64_t size() const { return size_; }
  Memory memory() const { return memory_; }
  /// 4 or 8.
  int index_bytes() const { return index_bytes_; }

 private:
  template <class Index>
  IndexView(VectorView<const Index> view, int /*typed*/)
      : data_(view.data()),
        size_(view.size()),
        memory_(view.memory()),
        index_bytes_(sizeof(Index)) {}

  const void* data_ = nullptr;
  std::int64_t size_ = 0;
  Memory memory_ = Memory::both;
  int index_bytes_ = 4;
};

/// A coefficient: a number, or the address of one that is read when the operation runs.
template <class T>
class Scalar {
 public:
  template <class Number>
  requires std::is_arithmetic_v<Number> || std::convertible_to<Number, T> Scalar(Number value) {
    if constexpr (std::is_arithmetic_v<Number>) {
      value_ = T(static_cast<decltype(std::real(T{}))>(value));
    } else {
      value_ = value;
    }
  }

  Scalar(const T* address, Memory memory) : address_(address), memory_(memory), indirect_(true) {}

  bool indirect() const { return indirect_; }
  T value() const { return value_; }
  const T* address() const { return address_; }
  Memory memory() const { return memory_; }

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

namespace detail {

/// The element type of an Array, a view or a host range.
template <class Vector>
struct ElementOf {
  using Type = typename std::remove_cvref_t<Vector>::value_type;
};
template <std::ranges::contiguous_range Vector>
struct ElementOf<Vector> {
  using Type = std::ranges::range_value_t<Vector>;
};
template <class Vector>
using Element = typename ElementOf<Vector>::Type;

}  // namespace detail

/// Parameters that take their value type from the matrix, and so accept what converts to them.
template <class T>
using In = VectorView<const std::type_identity_t<T>>;
template <class T>
using Out = VectorView<std::type_identity_t<T>>;
template <class T>
using Coefficient = Scalar<std::type_identity_t<T>>;

}  // namespace windrow
