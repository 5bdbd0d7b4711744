#pragma once

// The null space that the caller has given for one solve, as an orthonormal basis.

#include <cmath>
#include <cstdint>
#include <limits>

#include "krylov/elementwise.hpp"
#include "operator/copy_vectors.hpp"
#include "windrow/vector.hpp"

namespace windrow::krylov {

template <class T>
class NullSpace {
  using N = Number<T>;

 public:
  NullSpace() = default;

  NullSpace(const Device& device, const char* operation, const AnyVectorView& given,
            std::int64_t length)
      : length_(length),
        basis_(copy_vectors<N>(device, operation, "null_space", given, length, length)) {
    if (basis_.size() == 0) return;
    coefficients_ = {device, 1 + basis_.size() / length, uninitialized};
    fill(device, 1, coefficients_);
    // Gram and Schmidt's method is accurate if it is run twice.
    for (; count_ * length < basis_.size(); ++count_) {
      const Out<T> next = vector(count_);
      const double before = norm(device, next);
      project(device, next);
      project(device, next);
      const RealOf<T> after = norm(device, next);
      if (!(after > rounding * before) || !std::isfinite(1 / after)) {
        fail(ErrorCode::invalid_argument, operation, ": vector ", count_,
             " of null_space is zero, or a combination of those before it");
      }
      scale(device, 1 / after, next, next);
    }
  }

  bool is_empty() const { return count_ == 0; }

  /// Takes it out of v. It only queues work.
  void project(const Device& device, Out<T> v) {
    if (is_empty()) return;
    const Out<T> along = find_coefficients(device, v);
    for_each_element<N>(device, count_, NegateConjugate<N>{as_numbers(along.data())});
    const auto term = [&](std::int64_t k) -> In<T> { return k == 0 ? v : vector(k - 1); };
    linear_combination(device, coefficients_.subview(0, 1 + count_), {1 + count_, term}, v);
  }

  /// Whether the product of A with a random vector is orthogonal to it. That is so if A is
  /// Hermitian, and then only the rest of b can be solved for.
  bool is_outside_range(const Device& device, In<T> image) {
    const double usual_element = norm(device, image) / std::sqrt(static_cast<double>(length_));
    return norm(device, find_coefficients(device, image)) <= std::sqrt(rounding) * usual_element;
  }

  /// A projection leaves up to this share of a vector that it should remove whole.
  static constexpr double rounding = 32 * std::numeric_limits<RealOf<T>>::epsilon();

 private:
  Out<T> vector(std::int64_t k) {
    return {reinterpret_cast<T*>(basis_.data()) + k * length_, length_, basis_.memory()};
  }

  /// Their conjugates.
  Out<T> find_coefficients(const Device& device, In<T> v) {
    const Out<T> along = coefficients_.subview(1, count_);
    const auto basis = [&](std::int64_t k) -> In<T> { return vector(k); };
    dot_multi(device, v, {count_, basis}, along);
    return along;
  }

  std::int64_t length_ = 0;
  std::int64_t count_ = 0;
  Array<N> basis_;
  Array<T> coefficients_;  ///< A 1, and then one for each vector.
};

}  // namespace windrow::krylov
