#pragma once

#include "conformance/subject.hpp"
#include "encodings/samples.hpp"
#include "support/expect.hpp"
#include "support/reference.hpp"

namespace windrow::test {

/// Devices agree on which results are not finite, but not on their bits.
template <class T>
testing::AssertionResult same_finite_bits(std::vector<T> actual, std::vector<T> expected) {
  const auto is_odd = [](T z) {
    return !std::isfinite(std::real(z)) || !std::isfinite(std::imag(z));
  };
  std::replace_if(actual.begin(), actual.end(), is_odd, nan<T>);
  std::replace_if(expected.begin(), expected.end(), is_odd, nan<T>);
  return same_bits(actual, expected);
}

/// The bits that each kind of product with a matrix must have, worked out once.
template <class T>
class Oracle {
 public:
  explicit Oracle(const TestMatrix<T>& given) {
    const TestMatrix<T> A = given.by_rows();
    Random random(75);
    x_ = random.vector<T>(A.cols);
    y_ = random.vector<T>(A.rows);
    coefficients_ = random.vector<T>(2);
    poisoned_x_ = poisoned(random, A);
    plain_ = exact_product(A, poisoned_x_);
    scaled_ = exact_product(coefficients_[0], A, x_, coefficients_[1], y_);
    added_ = exact_product(T(1), A, x_, T(1), y_);
  }

  void check(const Device& device, const Subject<T>& A) const {
    Placed<T> z(device, std::vector<T>(y_.size(), nan<T>), true);
    A.multiply(device, 1, Placed<T>(device, poisoned_x_, true), 0, z);
    EXPECT_TRUE(same_finite_bits(z.to_host(), plain_)) << "y = A x";

    const Array<T> x(device, x_);
    Array<T> y(device, y_);
    A.multiply_add(device, x, y, z);
    EXPECT_TRUE(same_finite_bits(z.to_host(), added_)) << "z = A x + y";

    const Array<T> on_device(device, std::vector{coefficients_[0], coefficients_[1], T(0)});
    const auto coefficient = [&](int i) {
      return Scalar<T>(on_device.data() + i, device.memory());
    };
    A.multiply(device, coefficient(2), x, 1, y);
    EXPECT_TRUE(same_bits(y.to_host(), y_)) << "y = 0 A x + y";
    A.multiply(device, coefficient(0), x, coefficient(1), y);
    EXPECT_TRUE(same_finite_bits(y.to_host(), scaled_)) << "y = alpha A x + beta y";
  }

 private:
  /// x with Inf or NaN in both ends, in every empty column and in a few others, for the rows that
  /// lack them to ignore. The longest row would hardly lack them all, so its columns are spared.
  std::vector<T> poisoned(Random& random, const TestMatrix<T>& A) const {
    std::vector<T> x(A.cols, nan<T>);
    for (const Triplet<T>& entry : A.entries) x[entry.column] = x_[entry.column];
    for (int column = 0; column < A.cols; column += random.between(1, 50)) x[column] = inf<T>;
    x.back() = nan<T>;

    const std::vector<int> offsets = A.offsets();
    const auto length = [&](int row) { return offsets[row + 1] - offsets[row]; };
    int longest = 0;
    for (int row = 0; row < A.rows; ++row) longest = length(row) > length(longest) ? row : longest;
    for (int e = offsets[longest]; e < offsets[longest + 1]; ++e) {
      x[A.entries[e].column] = x_[A.entries[e].column];
    }
    return x;
  }

  std::vector<T> x_;
  std::vector<T> poisoned_x_;
  std::vector<T> y_;
  std::vector<T> coefficients_;
  std::vector<T> plain_;
  std::vector<T> scaled_;
  std::vector<T> added_;
};

/// Checks A's products with vectors of T.
template <class T, class V>
void expect_products(const Matrix<V>& A, const Oracle<T>& oracle) {
  oracle.check(A.device(), subject_of<T>([&]() -> const Matrix<V>& { return A; }));
}

template <class T, class V>
void expect_transposed_products(const Matrix<V>& A, const TestMatrix<T>& given) {
  for (const bool conjugate : {false, true}) {
    if (conjugate && !is_complex<T>) return;
    SCOPED_TRACE(conjugate ? "conjugate transposed" : "transposed");
    Oracle<T>(given.transposed(conjugate)).check(A.device(), subject_of<T>([&] {
                                                   return Transposed<V>{A, conjugate};
                                                 }));
  }
}

/// Every bit of every value comes back, NaN payloads too.
template <class T>
void expect_entries(const Matrix<T>& A, const TestMatrix<T>& given) {
  const CsrArrays<T> csr = to_csr(A.device(), A);
  EXPECT_TRUE(same_bits(csr.offsets.to_host(), given.offsets()));
  EXPECT_TRUE(same_bits(csr.columns.to_host(), given.columns()));
  EXPECT_TRUE(same_bits(csr.values.to_host(), given.values()));
}

}  // namespace windrow::test
