#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <vector>

#include "conformance/format.hpp"
#include "support/test_blocks.hpp"

namespace windrow::test {

/// A test's matrix in some format, ready to multiply.
template <class T>
struct Subject {
  std::function<void(const Device&, Scalar<T>, In<T>, Scalar<T>, Out<T>)> multiply;
  std::function<void(const Device&, In<T>, In<T>, Out<T>)> multiply_add;
};

/// `operand()` gives the matrix, and keeps alive whatever that borrows.
template <class T, class Operand>
Subject<T> subject_of(const Operand& operand) {
  return {[=](const Device& device, Scalar<T> alpha, In<T> x, Scalar<T> beta, Out<T> y) {
            multiply(device, alpha, operand(), x, beta, y);
          },
          [=](const Device& device, In<T> x, In<T> y, Out<T> z) {
            multiply_add(device, operand(), x, y, z);
          }};
}

template <class T>
Subject<T> make_subject(const Device& device, const Format& format, const TestMatrix<T>& A,
                        bool shifted = false);

class Conformance : public testing::TestWithParam<Format> {
 protected:
  const Device device = test_device({.tuning = GetParam().tuning});

  template <class T>
  Subject<T> subject(const TestMatrix<T>& A, bool shifted = false) const {
    return make_subject(device, GetParam(), A, shifted);
  }

  /// The entries that the format holds for A: in blocks, also the zeros that fill them.
  template <class T>
  TestMatrix<T> as_stored(const TestMatrix<T>& A) const {
    return GetParam().block ? blocks_of(A, *GetParam().block).entries() : A;
  }

  /// alpha A x + beta y, from and to the host.
  template <class T>
  std::vector<T> apply(T alpha, const TestMatrix<T>& A, const std::vector<T>& x, T beta,
                       const std::vector<T>& y, bool shifted = false) const {
    Placed<T> result(device, y, shifted);
    subject(A, shifted).multiply(device, alpha, Placed<T>(device, x, shifted), beta, result);
    return result.to_host();
  }

  template <class T>
  std::vector<T> apply(const TestMatrix<T>& A, const std::vector<T>& x) const {
    return apply(T(1), A, x, T(0), std::vector<T>(A.rows, nan<T>));
  }
};

/// The part of the suite that only a GPU has.
class GpuConformance : public Conformance {
 protected:
  void SetUp() override {
    if (device.kind() == DeviceKind::cpu) GTEST_SKIP() << "the device is not a GPU";
  }
};

/// Has narrow slices, wide ones, empty rows and long rows, so that every kernel has work.
template <class T>
TestMatrix<T> mixed_matrix(Random& random, int longest_row = 2500) {
  std::vector<int> lengths(300);
  for (int row = 0; row < 300; ++row) lengths[row] = random.between(0, row / 64 == 2 ? 150 : 9);
  lengths[7] = longest_row;
  lengths[290] = 600;
  return random.matrix<T>(lengths);
}

}  // namespace windrow::test
