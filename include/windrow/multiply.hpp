#pragma once

#include "windrow/device.hpp"
#include "windrow/export.h"
#include "windrow/matrix.hpp"
#include "windrow/packed_view.hpp"
#include "windrow/view.hpp"

namespace windrow {

/// A borrowed Matrix, to be applied transposed.
template <Value T>
struct Transposed {
  using value_type = T;

  const Matrix<T>& matrix;
  bool conjugate;
};

template <Value T>
Transposed<T> transposed(const Matrix<T>& A) {
  return {A, false};
}

template <Value T>
Transposed<T> conjugate_transposed(const Matrix<T>& A) {
  return {A, true};
}

template <Value T>
void transposed(const Matrix<T>&&) = delete;
template <Value T>
void conjugate_transposed(const Matrix<T>&&) = delete;

namespace detail {

/// The one product behind every form: z = alpha A x + beta y.
template <class T>
struct Product {
  const char* operation;
  Scalar<T> alpha;
  VectorView<const T> x;
  Scalar<T> beta;
  VectorView<const T> y;
  VectorView<T> z;
  const char* z_name;
};

template <Value T, Value V>
WINDROW_API void run(const Device& device, const Matrix<V>& A, const Product<T>& product);
template <Value T, Value V>
WINDROW_API void run(const Device& device, const Transposed<V>& A, const Product<T>& product);
template <Value T>
WINDROW_API void run(const Device& device, const CsrView<T>& A, const Product<T>& product);
template <Value T>
WINDROW_API void run(const Device& device, const SellView<T>& A, const Product<T>& product);
template <Value T>
WINDROW_API void run(const Device& device, const BsrView<T>& A, const Product<T>& product);
template <Value T>
WINDROW_API void run(const Device& device, const PackedView<T>& A, const Product<T>& product);

/// Every V is exactly a T, which is another type.
template <class T, class V>
concept Wider = Value<T> && !std::same_as<T, V> &&
                (std::same_as<V, float> || std::same_as<T, std::complex<double>>);

/// A vector that is wider than the values of a Matrix, plain or transposed.
template <class Vector, class Kind, class V = typename Kind::value_type>
concept WiderThan = Wider<Element<Vector>, V> &&
    (std::same_as<Kind, Matrix<V>> || std::same_as<Kind, Transposed<V>>);

}  // namespace detail

/// What `multiply` takes: a Matrix, plain or transposed, or a Csr-, Sell-, Bsr- or PackedView.
template <class Kind>
concept Multipliable = requires(const Device& device, const Kind& A,
                                const detail::Product<typename Kind::value_type>& product) {
  detail::run(device, A, product);
};

/// y = alpha A x + beta y. With beta = 0, y is not read; with alpha = 0, neither A nor x is.
template <Multipliable Kind, class T = typename Kind::value_type>
void multiply(const Device& device, Coefficient<T> alpha, const Kind& A, In<T> x,
              Coefficient<T> beta, Out<T> y) {
  detail::run<T>(device, A, {"multiply", alpha, x, beta, y, y, "y"});
}

/// y = A x.
template <Multipliable Kind, class T = typename Kind::value_type>
void multiply(const Device& device, const Kind& A, In<T> x, Out<T> y) {
  multiply(device, 1, A, x, 0, y);
}

/// z = A x + y. z may be y.
template <Multipliable Kind, class T = typename Kind::value_type>
void multiply_add(const Device& device, const Kind& A, In<T> x, In<T> y, Out<T> z) {
  detail::run<T>(device, A, {"multiply_add", 1, x, 1, y, z, "z"});
}

/// The same three for a Matrix whose values are narrower than the vectors: float with double, or
/// real with complex. The output's type is that of the other vectors, and of every sum.
template <Multipliable Kind, detail::WiderThan<Kind> Output, class T = detail::Element<Output>>
void multiply(const Device& device, Coefficient<T> alpha, const Kind& A, In<T> x,
              Coefficient<T> beta, Output&& y) {
  detail::run<T>(device, A, {"multiply", alpha, x, beta, y, y, "y"});
}

template <Multipliable Kind, detail::WiderThan<Kind> Output, class T = detail::Element<Output>>
void multiply(const Device& device, const Kind& A, In<T> x, Output&& y) {
  multiply(device, 1, A, x, 0, y);
}

template <Multipliable Kind, detail::WiderThan<Kind> Output, class T = detail::Element<Output>>
void multiply_add(const Device& device, const Kind& A, In<T> x, In<T> y, Output&& z) {
  detail::run<T>(device, A, {"multiply_add", 1, x, 1, y, z, "z"});
}

/// Does now what the first product on `device` would do: it builds the transposed layout and takes
/// scratch memory. After it, products allocate nothing and can be captured in a graph.
template <Value T>
WINDROW_API void prepare(const Device& device, const Matrix<T>& A);
template <Value T>
WINDROW_API void prepare(const Device& device, const Transposed<T>& A);

}  // namespace windrow
