#pragma once

#include <optional>

#include "core/several.hpp"
#include "device/checked_dense.hpp"
#include "device/checked_product.hpp"

namespace windrow {

/// As CheckedProduct, for several vectors.
template <class T>
class CheckedDenseProduct {
  using N = Number<T>;

 public:
  CheckedDenseProduct(const Device& device, std::int64_t rows, std::int64_t cols,
                      const detail::DenseProduct<T>& product)
      : device_(device),
        rows_(rows),
        cols_(cols),
        Y_(device, operation(), "Y", product.Y, rows, product.Y.cols),
        operands_{static_cast<int>(product.Y.cols),
                  {nullptr, 1, 0},
                  {nullptr, resolve_coefficients(device, operation(), product.alpha, product.beta),
                   false},
                  Y_.numbers} {
    PendingEpilogue<N>& epilogue = operands_.operands.epilogue;
    require_apart_from_coefficients(operation(), Y_.span, epilogue);
    epilogue.known.y = epilogue.known.z = Y_.numbers.first;
    if (alpha_is_known_zero() && product.X.values.data() == nullptr) return;
    Y_.require_apart_from(X_.emplace(device, operation(), "X", product.X, cols, operands_.count));
    operands_.X = X_->numbers;
  }

  static const char* operation() { return "multiply"; }
  const Several<N>& operands() const { return operands_; }

  bool alpha_is_known_zero() const { return operands_.operands.epilogue.alpha_is_known_zero(); }

  void require_output_apart_from(const Argument& array) const { Y_.span.require_apart_from(array); }

  /// `matrix` is what a product with one vector reads.
  template <class CheckMatrix, class Launch>
  void run(MatrixTraffic matrix, const CheckMatrix& check_matrix, const Launch& launch) const {
    Call call(device_, operation());
    if (Y_.span.size == 0) return;
    const PendingEpilogue<N>& epilogue = operands_.operands.epilogue;
    const bool checking = checks_numerics(device_);
    if (checking) {
      const Epilogue<N> now = finite_coefficients(device_, operation(), epilogue);
      if (now.needs_y()) Y_.require_finite(device_, "Y");
      if (now.needs_sums()) X_->require_finite(device_, "X");
      if (now.needs_sums()) check_matrix();
    }
    launch();
    if (checking) Y_.require_finite(device_, "the result Y");
    const int count = operands_.count;
    count_product(call, epilogue, rows_ * count, cols_ * count,
                  {matrix.entries * count, matrix.bytes});
  }

 private:
  const Device& device_;
  std::int64_t rows_;
  std::int64_t cols_;
  CheckedDense<T> Y_;
  std::optional<CheckedDense<const T>> X_;  ///< It may be null if it is not read.
  Several<N> operands_;
};

}  // namespace windrow
