#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "core/fail.hpp"
#include "matrix/product.hpp"
#include "matrix/setup.hpp"
#include "windrow/matrix.hpp"

namespace windrow::detail {

template <class T>
class MatrixState {
 public:
  using N = Number<T>;

  struct Transpose {
    sparse::TransposedLayout pattern;
    sparse::StoredValues values;
  };

  /// What a product reads.
  struct Operand {
    const sparse::Layout& layout;
    const sparse::StoredValues& values;
    bool conjugate;
  };

  static MatrixState& of(const Matrix<T>& A) {
    if (!A.state_) fail(ErrorCode::invalid_argument, "the Matrix has been moved from");
    return *A.state_;
  }

  static Matrix<T> as_matrix(std::unique_ptr<MatrixState> state) {
    return Matrix<T>(std::move(state));
  }

  /// For a view whose shapes are checked.
  MatrixState(const Device& on, const sparse::GivenPattern& given, VectorView<const T> given_values,
              const MatrixOptions& chosen);

  const Device device;
  const MatrixOptions options;
  sparse::InputMap map;
  sparse::Layout layout;
  sparse::StoredValues values;

  /// No other Matrix has it, and it changes whenever graphs of products would no longer be valid.
  std::int64_t revision;
  /// The same, but it changes whenever the host has the values changed.
  std::int64_t edition;

  /// Refuses a Device that cannot read this matrix.
  void require_usable_by(const Device& user, const char* operation) const;

  /// The matrix itself if it is its own transpose, and else a second layout. If no thread has found
  /// that out or built it yet, this one does, and waits for that.
  Operand transposed(const Device& user);
  /// The same for a product, which may not be the one to build it once a graph changes the values.
  Operand transposed_for(const Device& user, const char* operation, bool conjugate);
  bool knows_transpose() const { return knows_transpose_.load(std::memory_order_acquire); }
  Transpose* transposed_if_built() const { return knows_transpose() ? transpose_.get() : nullptr; }

  /// Once a graph changes the values, only an explicit `prepare` may build the transposed layout,
  /// since that graph would not refresh it.
  bool update_was_captured = false;

  /// Takes values that `user` can read, and refreshes the transposed layout.
  void update(const Device& user, const char* operation, const T* given_values);

  void zero(const Device& user);

  /// Fills the arrays of sorted CSR.
  void extract(const Device& user, IndexWriter offsets, std::int32_t* columns, T* csr_values) const;

  /// Names the row and column of the first value that is NaN or Inf.
  void require_finite_values(const Device& user, const char* operation) const;

 private:
  /// Whether an encoding may be chosen that suits only the present values.
  bool may_fit() const { return !options.values_change_often && !update_was_captured; }

  sparse::GivenValues<N> as_given(const T* given_values) const;
  void require_finite_input(const Device& user, const char* operation, const T* given_values) const;
  void require_declared_symmetry(const Device& user, const char* operation,
                                 const T* given_values) const;
  Symmetry find_symmetry(const Device& user) const;
  void build_transpose(const Device& user);

  std::mutex building_;
  std::unique_ptr<Transpose> transpose_;
  Symmetry symmetry_;
  std::atomic<bool> knows_transpose_;  ///< It publishes the two above.
};

}  // namespace windrow::detail

namespace windrow {

template <class T>
detail::MatrixState<T>& state_of(const Matrix<T>& A) {
  return detail::MatrixState<T>::of(A);
}

}  // namespace windrow
