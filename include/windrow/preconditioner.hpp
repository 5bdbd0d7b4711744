#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "windrow/export.h"
#include "windrow/operator.hpp"

namespace windrow {

namespace detail {
template <class T>
class PreconditionerState;
}

/// An approximate inverse of a matrix. Copies share one, so a Solver sees every refresh.
template <Value T>
class WINDROW_API Preconditioner {
 public:
  /// None.
  Preconditioner();
  /// The caller's: `inverse` takes a residual r to z ≈ A⁻¹ r.
  explicit Preconditioner(const Operator<T>& inverse);

  /// The inverse of the diagonal.
  static Preconditioner jacobi(const Device& device, const Operator<T>& A);
  /// The inverses of the square blocks on the diagonal, of up to 128 rows. With a size of 0 they
  /// are as high as the blocks that A was given in.
  static Preconditioner block_jacobi(const Device& device, const Operator<T>& A,
                                     std::int64_t block_size = 0);

  /// Takes the present values of A, on the Device that built this. Until then it keeps the old
  /// ones. It does nothing to the caller's own preconditioner.
  void refresh(const Operator<T>& A);

  /// The first row with a zero on the diagonal, or the first row of the first singular block.
  std::optional<std::int64_t> singular_row() const;

  // Moves copy, so that no Preconditioner is ever empty.
  Preconditioner(const Preconditioner&) = default;
  Preconditioner& operator=(const Preconditioner&) = default;
  ~Preconditioner() = default;

 private:
  friend class detail::PreconditionerState<T>;

  std::shared_ptr<detail::PreconditionerState<T>> state_;
};

/// `jacobi` and `block_jacobi` for vectors of the matrix's own type.
template <Multipliable Kind, class T = typename Kind::value_type>
Preconditioner<T> jacobi(const Device& device, const Kind& A) {
  return Preconditioner<T>::jacobi(device, A);
}

template <Multipliable Kind, class T = typename Kind::value_type>
Preconditioner<T> block_jacobi(const Device& device, const Kind& A, std::int64_t block_size = 0) {
  return Preconditioner<T>::block_jacobi(device, A, block_size);
}

}  // namespace windrow
