#pragma once

#include <cstdint>
#include <optional>

#include "solve/operator_state.hpp"
#include "windrow/preconditioner.hpp"

namespace windrow::detail {

/// It is the identity, an inverse diagonal, or else an Operator.
template <class T>
class PreconditionerState {
 public:
  static const PreconditionerState& of(const Preconditioner<T>& M) { return *M.state_; }

  PreconditionerState() = default;
  explicit PreconditionerState(const Operator<T>& inverse) : general_(inverse) {}
  /// Jacobi, with blocks of this height.
  PreconditionerState(const Device& device, const char* operation, const Operator<T>& A,
                      std::int64_t height);

  void refresh(const char* operation, const Operator<T>& A);

  void require_suits(const Device& device, const char* operation, std::int64_t size) const;

  /// z = M r, unless it is the identity.
  void apply(const Device& device, In<T> r, Out<T> z) const;

  const Array<T>& inverse_diagonal() const { return inverse_diagonal_; }
  const OperatorState<T>* general() const {
    return general_ ? &OperatorState<T>::of(*general_) : nullptr;
  }
  std::optional<std::int64_t> singular_row() const { return singular_row_; }

 private:
  /// What Jacobi needs for a refresh.
  struct Source {
    Device device;
    std::int64_t rows;
    int height;
    Array<T> blocks;
    Array<T> inverses;  ///< Of blocks higher than 1.
    Array<std::uint8_t> pivots;
  };

  std::optional<Source> source_;
  Array<T> inverse_diagonal_;
  /// As a Matrix, its products have the same bits everywhere.
  std::optional<Matrix<T>> inverse_blocks_;
  std::optional<Operator<T>> general_;
  std::optional<std::int64_t> singular_row_;
};

}  // namespace windrow::detail
