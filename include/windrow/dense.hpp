#pragma once

// Products with several vectors at once.

#include <cstdint>
#include <type_traits>

#include "windrow/export.h"
#include "windrow/multiply.hpp"

namespace windrow {

/// Borrowed vectors, as the columns of a dense matrix. Products are fastest if it is stored by
/// rows.
template <class T>
struct DenseView {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  StorageOrder order = StorageOrder::by_columns;
  VectorView<T> values = {};  ///< There may be more than it needs.
  /// The leading dimension: from one stored row or column to the next. With 0 there is no gap.
  std::int64_t leading = 0;

  template <std::same_as<const T> Constant>
  operator DenseView<Constant>() const {
    return {rows, cols, order, values, leading};
  }
};

template <class Values>
DenseView(std::int64_t, std::int64_t, StorageOrder, Values&& values, std::int64_t = 0)
    -> DenseView<std::remove_pointer_t<decltype(std::data(values))>>;

template <class T>
using DenseIn = DenseView<const std::type_identity_t<T>>;
template <class T>
using DenseOut = DenseView<std::type_identity_t<T>>;

namespace detail {

template <class T>
struct DenseProduct {
  Scalar<T> alpha;
  DenseView<const T> X;
  Scalar<T> beta;
  DenseView<T> Y;
};

template <Value T>
WINDROW_API void run(const Device& device, const Matrix<T>& A, const DenseProduct<T>& product);
template <Value T>
WINDROW_API void run(const Device& device, const Transposed<T>& A, const DenseProduct<T>& product);
template <Value T>
WINDROW_API void run(const Device& device, const CsrView<T>& A, const DenseProduct<T>& product);
template <Value T>
WINDROW_API void run(const Device& device, const SellView<T>& A, const DenseProduct<T>& product);
template <Value T>
WINDROW_API void run(const Device& device, const BsrView<T>& A, const DenseProduct<T>& product);
template <Value T>
WINDROW_API void run(const Device& device, const PackedView<T>& A, const DenseProduct<T>& product);

}  // namespace detail

/// Y = alpha A X + beta Y. Each column has the bits of the product with that vector alone. A
/// Matrix, a CsrView or a BsrView is read once for all of them.
template <Multipliable Kind, class T = typename Kind::value_type>
void multiply(const Device& device, Coefficient<T> alpha, const Kind& A, const DenseIn<T>& X,
              Coefficient<T> beta, const DenseOut<T>& Y) {
  detail::run(device, A, detail::DenseProduct<T>{alpha, X, beta, Y});
}

/// Y = A X.
template <Multipliable Kind, class T = typename Kind::value_type>
void multiply(const Device& device, const Kind& A, const DenseIn<T>& X, const DenseOut<T>& Y) {
  multiply(device, 1, A, X, 0, Y);
}

}  // namespace windrow
