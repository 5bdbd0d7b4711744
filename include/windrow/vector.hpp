#pragma once

// Vector operations. Each is one pass over its vectors, and gives the same bits on every device.
//
// - A vector whose coefficient is zero does not reach the result, whatever it holds.
// - An output may be an input or another output: each element is treated as if j, and within it k,
//   counted up. Only a linear combination is stricter. Vectors that partly overlap are refused.
// - Results in host memory are there on return. In other memory they arrive in stream order.
// - Lists in braces do not show their value type. Where nothing else does, it is double, unless the
//   last list of vectors is written as `Outputs<float>{a, b}` or `Inputs<float>{a, b}`.

#include <complex>
#include <cstdint>
#include <optional>
#include <type_traits>

#include "windrow/device.hpp"
#include "windrow/export.h"
#include "windrow/lists.hpp"
#include "windrow/view.hpp"

namespace windrow {

/// The type of a norm, a weight or a mask.
template <class T>
using RealPart = decltype(std::real(T{}));

namespace detail {

template <class List>
using ListElement = typename std::remove_cvref_t<List>::value_type::value_type;

/// Every operation has j counting over lists, but in some forms each list is just one vector.
enum class Form { one, list };

template <Value T>
class WINDROW_API VectorOperations {
 public:
  using Real = RealPart<T>;

  static void copy(const Device& device, In<T> x, Out<T> z);
  static void multiply_elements(const Device& device, In<T> x, In<T> y, Out<T> z);
  static void fill(const Device& device, Form form, Scalar<T> c, Outputs<T> Z);
  static void scale(const Device& device, Form form, ScalarList<T> c, Inputs<T> X, Outputs<T> Z);
  static void linear_sum(const Device& device, Form form, Scalar<T> a, Inputs<T> X, Scalar<T> b,
                         Inputs<T> Y, Outputs<T> Z);
  static void combine(const Device& device, Form form, ScalarList<T> c, InputGrid<T> X,
                      Outputs<T> Z);
  static void scale_add(const Device& device, Form form, ScalarList<T> c, Inputs<T> X,
                        InputGrid<T> Y, OutputGrid<T> Z);

  static void dot(const Device& device, Form form, In<T> x, Inputs<T> Y, Out<T> results);
  static void norm(const Device& device, In<T> x, Out<Real> result);
  static void weigh(const Device& device, bool root_mean, Inputs<T> X, Inputs<Real> W,
                    std::optional<In<Real>> mask, Out<Real> results);
};

}  // namespace detail

// Single vectors.

/// z = c.
template <class Z, class T = detail::Element<Z>>
void fill(const Device& device, Coefficient<T> c, Z&& z) {
  detail::VectorOperations<T>::fill(device, detail::Form::one, c, {Out<T>(z)});
}

/// z = x, bit for bit.
template <class Z, class T = detail::Element<Z>>
void copy(const Device& device, In<T> x, Z&& z) {
  detail::VectorOperations<T>::copy(device, x, z);
}

/// z = c x.
template <class Z, class T = detail::Element<Z>>
void scale(const Device& device, Coefficient<T> c, In<T> x, Z&& z) {
  detail::VectorOperations<T>::scale(device, detail::Form::one, c.view(), {x}, {Out<T>(z)});
}

/// z = a x + b y.
template <class Z, class T = detail::Element<Z>>
void linear_sum(const Device& device, Coefficient<T> a, In<T> x, Coefficient<T> b, In<T> y, Z&& z) {
  detail::VectorOperations<T>::linear_sum(device, detail::Form::one, a, {x}, b, {y}, {Out<T>(z)});
}

/// z[i] = x[i] y[i].
template <class Z, class T = detail::Element<Z>>
void multiply_elements(const Device& device, In<T> x, In<T> y, Z&& z) {
  detail::VectorOperations<T>::multiply_elements(device, x, y, z);
}

/// result[0] = the sum of conj(x[i]) y[i].
template <class X, class T = detail::Element<X>>
void dot(const Device& device, const X& x, In<T> y, Out<T> result) {
  detail::VectorOperations<T>::dot(device, detail::Form::one, x, {y}, result);
}

template <class X, class T = detail::Element<X>>
T dot(const Device& device, const X& x, In<T> y) {
  T result{};
  dot(device, x, y, host_view(&result, 1));
  return result;
}

/// result[0] = the 2-norm of x. Nothing overflows or underflows on the way.
template <class X, class T = detail::Element<X>>
void norm(const Device& device, const X& x, Out<RealPart<T>> result) {
  detail::VectorOperations<T>::norm(device, x, result);
}

template <class X, class T = detail::Element<X>>
RealPart<T> norm(const Device& device, const X& x) {
  RealPart<T> result{};
  norm(device, x, host_view(&result, 1));
  return result;
}

// One vector and a list.

/// z = the sum of c[k] X[k]. z may be X[0], but no other term.
template <class Z, class T = detail::Element<Z>>
void linear_combination(const Device& device, Coefficients<T> c, Inputs<T> X, Z&& z) {
  const auto term = [&](std::int64_t k, std::int64_t /*j*/) { return X[k]; };
  detail::VectorOperations<T>::combine(device, detail::Form::one, c, {X.size(), 1, term},
                                       {Out<T>(z)});
}

/// Z[k] = c[k] x + Y[k].
template <class X, class T = detail::Element<X>>
void scale_add_multi(const Device& device, Coefficients<T> c, const X& x, Inputs<T> Y,
                     Outputs<T> Z) {
  const auto y = [&](std::int64_t k, std::int64_t /*j*/) { return Y[k]; };
  const auto z = [&](std::int64_t k, std::int64_t /*j*/) { return Z[k]; };
  detail::VectorOperations<T>::scale_add(device, detail::Form::one, c, {In<T>(x)}, {Y.size(), 1, y},
                                         {Z.size(), 1, z});
}

/// results[j] = dot(x, Y[j]).
template <class X, class T = detail::Element<X>>
void dot_multi(const Device& device, const X& x, Inputs<T> Y, Out<T> results) {
  detail::VectorOperations<T>::dot(device, detail::Form::list, x, Y, results);
}

// Lists of vectors.

/// Z[j] = c.
template <class List = Outputs<double>, class T = detail::ListElement<List>>
void fill_each(const Device& device, Coefficient<T> c, List&& Z) {
  detail::VectorOperations<T>::fill(device, detail::Form::list, c, Z);
}

/// Z[j] = c[j] X[j].
template <class List = Outputs<double>, class T = detail::ListElement<List>>
void scale_each(const Device& device, Coefficients<T> c, Inputs<T> X, List&& Z) {
  detail::VectorOperations<T>::scale(device, detail::Form::list, c, X, Z);
}

/// Z[j] = a X[j] + b Y[j].
template <class List = Outputs<double>, class T = detail::ListElement<List>>
void linear_sum_each(const Device& device, Coefficient<T> a, Inputs<T> X, Coefficient<T> b,
                     Inputs<T> Y, List&& Z) {
  detail::VectorOperations<T>::linear_sum(device, detail::Form::list, a, X, b, Y, Z);
}

/// Z[j] = the sum of c[k] X[k][j]. Z[j] may be X[0][j], but no other term.
template <class List = Outputs<double>, class T = detail::ListElement<List>>
void linear_combination_each(const Device& device, Coefficients<T> c, InputGrid<T> X, List&& Z) {
  detail::VectorOperations<T>::combine(device, detail::Form::list, c, X, Z);
}

/// Z[k][j] = c[k] X[j] + Y[k][j].
template <class List = Inputs<double>, class T = detail::ListElement<List>>
void scale_add_multi_each(const Device& device, Coefficients<T> c, const List& X, InputGrid<T> Y,
                          OutputGrid<T> Z) {
  detail::VectorOperations<T>::scale_add(device, detail::Form::list, c, X, Y, Z);
}

/// results[j] = the sum of |X[j][i] W[j][i]|², over every i or over those where mask[i] > 0.
template <class List = Inputs<double>, class T = detail::ListElement<List>>
void weighted_squares(const Device& device, const List& X, Inputs<RealPart<T>> W,
                      Out<RealPart<T>> results) {
  detail::VectorOperations<T>::weigh(device, false, X, W, {}, results);
}

template <class List = Inputs<double>, class T = detail::ListElement<List>>
void weighted_squares(const Device& device, const List& X, Inputs<RealPart<T>> W,
                      In<RealPart<T>> mask, Out<RealPart<T>> results) {
  detail::VectorOperations<T>::weigh(device, false, X, W, mask, results);
}

/// The square roots of those sums over the whole length, masked or not; 0 for a length of 0.
template <class List = Inputs<double>, class T = detail::ListElement<List>>
void wrms_norms(const Device& device, const List& X, Inputs<RealPart<T>> W,
                Out<RealPart<T>> results) {
  detail::VectorOperations<T>::weigh(device, true, X, W, {}, results);
}

template <class List = Inputs<double>, class T = detail::ListElement<List>>
void wrms_norms(const Device& device, const List& X, Inputs<RealPart<T>> W, In<RealPart<T>> mask,
                Out<RealPart<T>> results) {
  detail::VectorOperations<T>::weigh(device, true, X, W, mask, results);
}

}  // namespace windrow
