#pragma once

#include <concepts>
#include <cstdint>
#include <iterator>
#include <type_traits>

#include "windrow/device.hpp"
#include "windrow/export.h"
#include "windrow/view.hpp"

namespace windrow {

enum class Triangle { upper, lower };

/// A Hermitian matrix, or a real symmetric one, of which one triangle is stored without gaps, as
/// BLAS's hpmv and spmv take it. It borrows its n (n + 1) / 2 values. The imaginary parts of the
/// diagonal are never used.
template <Value T>
struct PackedView {
  using value_type = T;

  std::int64_t n = 0;
  Triangle triangle = Triangle::upper;
  VectorView<const T> values = {};
  StorageOrder order = StorageOrder::by_columns;
};

template <class Values>
PackedView(std::int64_t, Triangle, Values&&, StorageOrder = {})
    -> PackedView<detail::Element<Values>>;

namespace detail {

/// As Element, but const if the vector is.
template <class Vector>
using Pointee = std::remove_pointer_t<decltype(std::data(std::declval<Vector&>()))>;

}  // namespace detail

/// A vector whose elements are `increment` apart, from the start of `array`, which may go on
/// beyond them. As in BLAS, a negative increment takes the same elements in reverse order.
template <class T>
struct SpacedView {
  VectorView<T> array = {};
  std::int64_t increment = 1;

  operator SpacedView<const T>() const { return {array, increment}; }
};

template <class Vector>
SpacedView<detail::Pointee<Vector>> spaced(Vector&& array, std::int64_t increment) {
  return {array, increment};
}

/// A vector or a matrix for each problem of a batch. `strided_batch` and `pointer_batch` make one.
template <class T>
struct BatchView {
  /// Problem p starts at `pointers[p] + offset`, or without them at `array + p stride + offset`.
  VectorView<T> array = {};
  VectorView<T* const> pointers = {};
  std::int64_t stride = 0;
  std::int64_t offset = 0;
  std::int64_t increment = 1;  ///< As in a SpacedView. A matrix's must be 1.

  operator BatchView<const T>() const { return {array, pointers, stride, offset, increment}; }
};

/// With a stride of 0, all problems share one input.
template <class Vector>
BatchView<detail::Pointee<Vector>> strided_batch(Vector&& array, std::int64_t stride,
                                                 std::int64_t increment = 1) {
  return {.array = array, .stride = stride, .increment = increment};
}

/// The pointers, and what they point to, are both where the device can read them.
template <class Pointers>
BatchView<std::remove_pointer_t<detail::Element<Pointers>>> pointer_batch(
    Pointers&& pointers, std::int64_t offset = 0, std::int64_t increment = 1) {
  return {.pointers = pointers, .offset = offset, .increment = increment};
}

/// `count` matrices that are packed alike.
template <Value T>
struct PackedBatch {
  using value_type = T;

  std::int64_t count = 0;
  std::int64_t n = 0;
  Triangle triangle = Triangle::upper;
  BatchView<const T> values = {};
  StorageOrder order = StorageOrder::by_columns;
};

template <class T>
PackedBatch(std::int64_t, std::int64_t, Triangle, BatchView<T>, StorageOrder = {})
    -> PackedBatch<std::remove_const_t<T>>;

namespace detail {

template <class Vector>
concept Spaced = std::same_as<std::remove_cvref_t<Vector>,
                              SpacedView<Pointee<decltype(std::declval<Vector>().array)>>>;

template <class X, class Y>
using IfEitherIsSpaced = std::enable_if_t<Spaced<X> || Spaced<Y>>;

template <class T, class Vector>
SpacedView<T> as_spaced(Vector&& vector) {
  if constexpr (Spaced<Vector>) {
    return vector;
  } else {
    return {vector, 1};
  }
}

template <Value T>
WINDROW_API void multiply_spaced(const Device& device, Scalar<T> alpha, const PackedView<T>& A,
                                 SpacedView<const T> x, Scalar<T> beta, SpacedView<T> y);

}  // namespace detail

/// y = alpha A x + beta y, where x, y or both are `spaced`. Otherwise see windrow/multiply.hpp.
template <Value T, class X, class Y, class = detail::IfEitherIsSpaced<X, Y>>
void multiply(const Device& device, Coefficient<T> alpha, const PackedView<T>& A, X&& x,
              Coefficient<T> beta, Y&& y) {
  detail::multiply_spaced(device, alpha, A, detail::as_spaced<const T>(x), beta,
                          detail::as_spaced<T>(y));
}

template <Value T, class X, class Y, class = detail::IfEitherIsSpaced<X, Y>>
void multiply(const Device& device, const PackedView<T>& A, X&& x, Y&& y) {
  multiply(device, 1, A, x, 0, y);
}

/// The same for each problem of a batch. No y may share an element with anything else.
template <Value T>
WINDROW_API void multiply(const Device& device, Coefficient<T> alpha, const PackedBatch<T>& A,
                          BatchView<const std::type_identity_t<T>> x, Coefficient<T> beta,
                          BatchView<std::type_identity_t<T>> y);

template <Value T>
void multiply(const Device& device, const PackedBatch<T>& A,
              BatchView<const std::type_identity_t<T>> x, BatchView<std::type_identity_t<T>> y) {
  multiply(device, 1, A, x, 0, y);
}

}  // namespace windrow
