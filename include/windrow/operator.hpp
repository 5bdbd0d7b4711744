#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <type_traits>
#include <utility>

#include "windrow/dense.hpp"
#include "windrow/export.h"

namespace windrow {

/// The caller's y = A x, on memory of the solver's Device. On a GPU it queues its work on `stream`.
/// It fails by returning false, or by throwing.
template <class T>
using Callback = std::function<bool(VectorView<const T> x, VectorView<T> y, void* stream)>;

struct CallbackOptions {
  /// The callback only queues work on the stream that it is given, and the same work throughout a
  /// solve. It is then recorded in the solver's graph, and may be replayed after the last
  /// iteration.
  bool capturable = false;
};

namespace detail {

template <class T>
class LinearMap;

/// A Windrow matrix that can multiply vectors of T.
template <class Kind, class T>
concept AppliesTo = Multipliable<Kind> &&
    (std::same_as<typename Kind::value_type, T> || WiderThan<VectorView<T>, Kind>);

template <class T>
using MapHandle = std::shared_ptr<LinearMap<T>>;

template <Value T, Value V>
WINDROW_API MapHandle<T> borrow(const Matrix<V>& A);
template <Value T, Value V>
WINDROW_API MapHandle<T> borrow(const Transposed<V>& A);
template <Value T>
WINDROW_API MapHandle<T> borrow(const CsrView<T>& A);
template <Value T>
WINDROW_API MapHandle<T> borrow(const SellView<T>& A);
template <Value T>
WINDROW_API MapHandle<T> borrow(const BsrView<T>& A);
template <Value T>
WINDROW_API MapHandle<T> borrow(const PackedView<T>& A);

}  // namespace detail

/// A linear map: a matrix of any kind, which it borrows, a callback, or a Preconditioner. A solver
/// needs a square one.
template <Value T>
class WINDROW_API Operator {
 public:
  using value_type = T;

  template <detail::AppliesTo<T> Kind>
  Operator(const Kind& A) : map_(detail::borrow<T>(A)) {}
  template <Value V>
  Operator(const Matrix<V>&&) = delete;

  /// For vectors of `size` elements.
  Operator(std::int64_t size, Callback<T> apply, const CallbackOptions& options = {});
  /// For an x of `cols` elements and a y of `rows`.
  Operator(std::int64_t rows, std::int64_t cols, Callback<T> apply,
           const CallbackOptions& options = {});

  std::int64_t rows() const;
  std::int64_t cols() const;
  /// The rows of a square one. It throws for any other.
  std::int64_t size() const;

  /// y = A x, which must not overlap. On a GPU it is queued like a product. If a callback returns
  /// false, it throws `callback_failed`.
  void apply(const Device& device, In<T> x, Out<T> y) const;
  /// The same for each column, with the bits that it has alone. For vectors that are stored by
  /// rows, it allocates and waits.
  void apply(const Device& device, const DenseIn<T>& X, const DenseOut<T>& Y) const;

  // Moves copy, so that no Operator is ever empty.
  Operator(const Operator&) = default;
  Operator& operator=(const Operator&) = default;
  ~Operator() = default;

 private:
  friend class detail::LinearMap<T>;

  explicit Operator(detail::MapHandle<T> map) : map_(std::move(map)) {}

  detail::MapHandle<T> map_;
};

template <Multipliable Kind>
Operator(const Kind&) -> Operator<typename Kind::value_type>;

}  // namespace windrow
