#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "windrow/export.h"
#include "windrow/operator.hpp"

namespace windrow {

struct PreconditionerOptions {
  /// For block Jacobi. With 0, the blocks are as high as those that A was given in.
  std::int64_t block_size = 0;
};

/// What Preconditioner::named takes: "none", "jacobi", "block-jacobi".
WINDROW_API std::vector<std::string> preconditioner_names();

/// An approximate inverse of a matrix. Copies share one, so a Solver sees every refresh.
template <Value T>
class WINDROW_API Preconditioner {
 public:
  /// None.
  Preconditioner() = default;
  /// The caller's: `inverse` takes a residual r to z ≈ A⁻¹ r.
  explicit Preconditioner(const Operator<T>& inverse) : inverse_(inverse) {}

  /// The one of `preconditioner_names()` for A. Letters may be of either case, and _ may stand for
  /// -.
  static Preconditioner named(const Device& device, std::string_view name, const Operator<T>& A,
                              const PreconditionerOptions& options = {});
  /// The inverse of the diagonal.
  static Preconditioner jacobi(const Device& device, const Operator<T>& A);
  /// The inverses of the square blocks on the diagonal, of up to 128 rows. With a size of 0 they
  /// are as high as the blocks that A was given in.
  static Preconditioner block_jacobi(const Device& device, const Operator<T>& A,
                                     std::int64_t block_size = 0);

  /// z = M r, as Operator::apply. With none, z = r. It throws if there is a `singular_row`.
  void apply(const Device& device, In<T> r, Out<T> z) const;
  /// The same map, which sees every refresh. It is empty for none, which has no size.
  const std::optional<Operator<T>>& as_operator() const { return inverse_; }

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
  std::optional<Operator<T>> inverse_;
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
