#pragma once

// What surrounds the kernel of a product with a matrix of any kind.

#include <cstdint>

#include "core/call.hpp"
#include "core/checks.hpp"
#include "core/epilogue.hpp"
#include "core/numerics.hpp"
#include "windrow/multiply.hpp"

namespace windrow {

/// What a product reads of its matrix, for the counters.
struct MatrixTraffic {
  std::int64_t entries = 0;
  std::int64_t bytes = 0;
};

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
    PendingEpilogue<N>& epilogue = operands_.epilogue;
    epilogue.known.y = as_numbers(product.y.data());
    epilogue.known.z = as_numbers(product.z.data());
    epilogue.alpha_address = resolve(product.alpha, "alpha", epilogue.known.alpha);
    epilogue.beta_address = resolve(product.beta, "beta", epilogue.known.beta);

    if (alpha_is_known_zero() && x.data == nullptr) return;
    x.require_size(cols, "the columns of the matrix as applied");
    x.require_on(device);
    z_.require_apart_from(x);
  }

  const char* operation() const { return z_.operation; }
  const Operands<N>& operands() const { return operands_; }

  bool alpha_is_known_zero() const {
    return operands_.epilogue.alpha_address == nullptr && !operands_.epilogue.known.needs_sums();
  }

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
    count(matrix, call);
  }

 private:
  /// Reads a coefficient now if the host may, or else returns the address for the kernel to read.
  const N* resolve(const Scalar<T>& scalar, const char* name, N& value) const {
    const VectorView<const T> number = scalar.view();
    const Argument address = argument(z_.operation, name, number);
    address.require_on_host_or(device_);
    if (device_.state().is_gpu() && number.memory() != Memory::host) {
      z_.require_apart_from(address);
      return as_numbers(number.data());
    }
    value = *as_numbers(number.data());
    return nullptr;
  }

  N finite_coefficient(const char* name, const N* address, N known) const {
    const N value = address != nullptr ? fetch_number(device_, address) : known;
    if (!is_finite(value)) fail_not_finite(z_.operation, name, value);
    return value;
  }

  /// Looks only at what the product reads, and returns whether that includes the matrix.
  bool check_inputs() const {
    const auto& [known, alpha_address, beta_address] = operands_.epilogue;
    const N alpha = finite_coefficient("alpha", alpha_address, known.alpha);
    const N beta = finite_coefficient("beta", beta_address, known.beta);
    if (!is_zero(alpha)) require_finite(device_, z_.operation, "x", operands_.x, cols_);
    if (!is_zero(beta)) require_finite(device_, z_.operation, "y", known.y, z_.size);
    return !is_zero(alpha);
  }

  /// A coefficient on the GPU is taken not to be zero.
  void count(MatrixTraffic matrix, Call& call) const {
    constexpr auto bytes_each = static_cast<std::int64_t>(sizeof(T));
    const bool reads_y =
        operands_.epilogue.beta_address != nullptr || operands_.epilogue.known.needs_y();
    call.bytes_moved = (reads_y ? 2 : 1) * z_.size * bytes_each;
    if (alpha_is_known_zero()) return;
    call.bytes_moved += matrix.bytes + cols_ * bytes_each;
    call.flops = (is_complex<N> ? 8 : 2) * matrix.entries;
  }

  const Device& device_;
  const Argument z_;
  std::int64_t cols_;
  Operands<N> operands_{};
};

}  // namespace windrow
