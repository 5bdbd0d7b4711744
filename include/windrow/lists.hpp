#pragma once

// Parameters for several vectors or coefficients. They borrow even the list, so a braced one lasts
// only for the call in which it is written.

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <ranges>
#include <type_traits>

#include "windrow/view.hpp"

namespace windrow {

namespace detail {

template <class Range, class Item>
concept RangeOf = std::ranges::random_access_range<Range> && std::ranges::sized_range<Range> &&
    std::convertible_to<std::ranges::range_reference_t<Range>, Item>;

template <class Range>
void* erased(Range& range) {
  return const_cast<std::remove_const_t<Range>*>(std::addressof(range));
}

}  // namespace detail

/// Vectors X[j] of one length: `{x, y}`, or any range of what converts to a VectorView.
template <class T>
class VectorList {
 public:
  using value_type = VectorView<T>;

  VectorList(const std::initializer_list<VectorView<T>>& vectors) { borrow(vectors); }

  template <detail::RangeOf<VectorView<T>> Range>
  VectorList(Range&& vectors) {
    borrow(vectors);
  }

  /// X[j] is `vector_at(j)`.
  template <std::invocable<std::int64_t> Function>
  VectorList(std::int64_t size, const Function& vector_at)
      : source_(detail::erased(vector_at)), size_(size) {
    at_ = [](void* source, std::int64_t j) -> VectorView<T> {
      return (*static_cast<const Function*>(source))(j);
    };
  }

  std::int64_t size() const { return size_; }
  VectorView<T> operator[](std::int64_t j) const { return at_(source_, j); }

 private:
  template <class Range>
  void borrow(Range& vectors) {
    source_ = detail::erased(vectors);
    size_ = std::ranges::ssize(vectors);
    at_ = [](void* source, std::int64_t j) -> VectorView<T> {
      return std::ranges::begin(*static_cast<Range*>(source))[j];
    };
  }

  void* source_ = nullptr;
  std::int64_t size_ = 0;
  VectorView<T> (*at_)(void*, std::int64_t) = nullptr;
};

/// Vectors X[k][j] of one length: `{{a, b}, {c, d}}`, or any range of what converts to a
/// VectorList.
template <class T>
class VectorGrid {
 public:
  VectorGrid(const std::initializer_list<VectorList<T>>& rows) { borrow(rows); }

  template <detail::RangeOf<VectorList<T>> Range>
  VectorGrid(Range&& rows) {
    borrow(rows);
  }

  /// X[k][j] is `vector_at(k, j)`.
  template <std::invocable<std::int64_t, std::int64_t> Function>
  VectorGrid(std::int64_t rows, std::int64_t row_size, const Function& vector_at)
      : source_(detail::erased(vector_at)), rows_(rows), common_size_(row_size) {
    at_ = [](void* source, std::int64_t k, std::int64_t j) -> VectorView<T> {
      return (*static_cast<const Function*>(source))(k, j);
    };
  }

  std::int64_t rows() const { return rows_; }
  std::int64_t row_size(std::int64_t k) const {
    return size_at_ != nullptr ? size_at_(source_, k) : common_size_;
  }
  VectorView<T> operator()(std::int64_t k, std::int64_t j) const { return at_(source_, k, j); }

 private:
  template <class Range>
  void borrow(Range& rows) {
    source_ = detail::erased(rows);
    rows_ = std::ranges::ssize(rows);
    size_at_ = [](void* source, std::int64_t k) {
      return VectorList<T>(std::ranges::begin(*static_cast<Range*>(source))[k]).size();
    };
    at_ = [](void* source, std::int64_t k, std::int64_t j) {
      return VectorList<T>(std::ranges::begin(*static_cast<Range*>(source))[k])[j];
    };
  }

  void* source_ = nullptr;
  std::int64_t rows_ = 0;
  std::int64_t common_size_ = 0;
  std::int64_t (*size_at_)(void*, std::int64_t) = nullptr;
  VectorView<T> (*at_)(void*, std::int64_t, std::int64_t) = nullptr;
};

/// Coefficients c[j]: `{1, -0.5}`, or what converts to a VectorView. A GPU reads them in stream
/// order, unless they are in host memory, which is read at the call.
template <class T>
class ScalarList : public VectorView<const T> {
 public:
  using VectorView<const T>::VectorView;
  ScalarList(const std::initializer_list<T>& numbers)
      : VectorView<const T>(std::data(numbers), std::ssize(numbers), Memory::host) {}
  ScalarList(VectorView<const T> numbers) : VectorView<const T>(numbers) {}
};

/// Like In and Out, these take their value type from another argument.
template <class T>
using Inputs = VectorList<const std::type_identity_t<T>>;
template <class T>
using Outputs = VectorList<std::type_identity_t<T>>;
template <class T>
using InputGrid = VectorGrid<const std::type_identity_t<T>>;
template <class T>
using OutputGrid = VectorGrid<std::type_identity_t<T>>;
template <class T>
using Coefficients = ScalarList<std::type_identity_t<T>>;

}  // namespace windrow
