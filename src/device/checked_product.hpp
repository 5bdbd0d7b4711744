#pragma once

// What surrounds the kernel of a product with a matrix of any kind.

#include <cstdint>

#include "device/call.hpp"
#include "device/checks.hpp"
#include "device/coefficient.hpp"
#include "windrow/multiply.hpp"

namespace windrow {

/// What a product reads of its matrix, for the counters.
struct MatrixTraffic {
  std::int64_t entries = 0;
  std::int64_t bytes = 0;
};

/// A coefficient on the GPU is taken not to be zero.
template <class N>
void count_product(Call& call, const PendingEpilogue<N>& epilogue, std::int64_t rows,
                   std::int64_t cols, MatrixTraffic matrix) {
  constexpr auto bytes_each = static_cast<std::int64_t>(sizeof(N));
  const bool reads_y = epilogue.beta_address != nullptr || epilogue.known.needs_y();
  call.bytes_moved = (reads_y ? 2 : 1) * rows * bytes_each;
  if (epilogue.alpha_is_known_zero()) return;
  call.bytes_moved += matrix.bytes + cols * bytes_each;
  call.flops = (is_complex<N> ? 8 : 2) * matrix.entries;
}

/// A product whose vectors and coefficients have been checked.
template <class T>
class CheckedProduct {
  using N = Number<T>;

 public:
  CheckedProduct(const Device& device, std::int64_t rows, std::int64_t cols,
                 const detail::Product<T>& product)
      : device_(device), z_(argument(product.operation, product.z_name, product.z)), cols_(cols) {
    const Argument x = argument(product.operation, "x", product.x);
    const Argument y = argument(product.operation, "y", product.y);
    for (const Argument* vector : {&y, &z_}) {
      vector->require_size(rows, "the rows of the matrix as applied");
      vector->require_on(device);
    }
    z_.require_same_or_apart(y);

    operands_.x = as_numbers(product.x.data());
    operands_.epilogue =
        resolve_coefficients(device, product.operation, product.alpha, product.beta);
    require_apart_from_coefficients(product.operation, z_, operands_.epilogue);
    operands_.epilogue.known.y = as_numbers(product.y.data());
    operands_.epilogue.known.z = as_numbers(product.z.data());

    if (alpha_is_known_zero() && x.data == nullptr) return;
    x.require_size(cols, "the columns of the matrix as applied");
    x.require_on(device);
    z_.require_apart_from(x);
  }

  const char* operation() const { return z_.operation; }
  const Operands<N>& operands() const { return operands_; }

  bool alpha_is_known_zero() const { return operands_.epilogue.alpha_is_known_zero(); }

  void require_output_apart_from(const Argument& array) const { z_.require_apart_from(array); }

  /// Runs `launch`, between the checks of numerics if those are on.
  template <class CheckMatrix, class Launch>
  void run(MatrixTraffic matrix, const CheckMatrix& check_matrix, const Launch& launch) const {
    Call call(device_, z_.operation);
    const bool checking = checks_numerics(device_);
    if (checking && check_inputs()) check_matrix();
    launch();
    if (checking) {
      require_finite(device_, z_.operation, join("the result ", z_.name).c_str(),
                     operands_.epilogue.known.z, z_.size);
    }
    count_product(call, operands_.epilogue, z_.size, cols_, matrix);
  }

 private:
  /// Looks only at what the product reads, and returns whether that includes the matrix.
  bool check_inputs() const {
    const Epilogue<N> now = finite_coefficients(device_, z_.operation, operands_.epilogue);
    if (now.needs_sums()) require_finite(device_, z_.operation, "x", operands_.x, cols_);
    if (now.needs_y()) require_finite(device_, z_.operation, "y", now.y, z_.size);
    return now.needs_sums();
  }

  const Device& device_;
  const Argument z_;
  std::int64_t cols_;
  Operands<N> operands_{};
};

}  // namespace windrow
