#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "sparse/backend.hpp"
#include "windrow/matrix.hpp"

namespace windrow::detail {

template <class T>
class MatrixState {
 public:
  using N = Number<T>;

  struct Transpose {
    sparse::TransposedLayout pattern;
    Array<N> values;
  };

  /// For a view whose shapes are checked.
  MatrixState(const Device& on, const sparse::GivenPattern& given,
              VectorView<const T> given_values);

  const Device device;
  sparse::InputMap map;
  sparse::Layout layout;
  Array<N> values;

  /// Refuses a Device that cannot read this matrix.
  void require_usable_by(const Device& user, const char* operation) const;

  /// Builds the transposed layout if no thread has yet, and waits for that.
  const Transpose& transposed(const Device& user);
  Transpose* transposed_if_built() const { return published_.load(std::memory_order_acquire); }

  /// Once a graph changes the values, only an explicit `prepare` may build the transposed layout,
  /// since that graph would not refresh it.
  bool update_was_captured = false;

  /// Takes values that `user` can read, and refreshes the transposed layout.
  void store(const Device& user, const char* operation, const T* given_values);

  /// Fills the arrays of sorted CSR.
  void extract(const Device& user, IndexWriter offsets, std::int32_t* columns, T* csr_values) const;

  /// Names the row and column of the first value that is NaN or Inf.
  void require_finite_values(const Device& user, const char* operation) const;

 private:
  std::mutex building_;
  std::unique_ptr<Transpose> transpose_;
  std::atomic<Transpose*> published_ = nullptr;
};

}  // namespace windrow::detail
