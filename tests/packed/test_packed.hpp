#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "support/test_matrix.hpp"

namespace windrow::test {

/// A packed matrix on the host.
template <class T>
struct TestPacked {
  int n;
  Triangle triangle;
  StorageOrder order;
  std::vector<T> values;

  /// Every entry of both triangles.
  TestMatrix<T> unpacked() const {
    const bool by_rows = order == StorageOrder::by_rows;
    const bool ends_on_diagonal = (triangle == Triangle::upper) != by_rows;
    TestMatrix<T> A{n, n, {}};
    auto value = values.begin();
    for (int line = 0; line < n; ++line) {
      for (int i = ends_on_diagonal ? 0 : line; i < (ends_on_diagonal ? line + 1 : n); ++i) {
        const int row = by_rows ? line : i;
        const int col = by_rows ? i : line;
        A.entries.push_back({row, col, row == col ? T(std::real(*value)) : *value});
        if (row != col) A.entries.push_back({col, row, conjugate(*value)});
        ++value;
      }
    }
    return A;
  }

  PackedView<T> view(VectorView<const T> placed) const { return {n, triangle, placed, order}; }
};

/// The kernel to force, and the way to store.
struct Packing {
  std::string name;
  std::string tuning;
  Triangle triangle;
  StorageOrder order = StorageOrder::by_columns;
};

void PrintTo(const Packing& packing, std::ostream* out);

/// The promises of every product, and those of packed ones, for each kernel.
class PackedConformance : public testing::TestWithParam<Packing> {
 protected:
  const Device device = test_device({.tuning = GetParam().tuning});
  Random random{1};

  template <class T>
  TestPacked<T> packed(int n, std::vector<T> values) const {
    return {n, GetParam().triangle, GetParam().order, std::move(values)};
  }
  template <class T>
  TestPacked<T> filled(int n, T value) const {
    return packed(n, std::vector<T>(n * (n + 1) / 2, value));
  }
  template <class T>
  TestPacked<T> random_packed(int n) {
    return packed(n, random.vector<T>(n * (n + 1) / 2));
  }
  template <class Values>
  auto batch(std::int64_t count, std::int64_t n, const Values& values) const {
    return PackedBatch{count, n, GetParam().triangle, values, GetParam().order};
  }

  /// alpha A x + beta y, from and to the host.
  template <class T>
  std::vector<T> apply(T alpha, const TestPacked<T>& A, const std::vector<T>& x, T beta,
                       const std::vector<T>& y, bool shifted = false) const {
    Placed<T> result(device, y, shifted);
    multiply(device, alpha, A.view(Placed<T>(device, A.values, shifted)),
             Placed<T>(device, x, shifted), beta, result);
    return result.to_host();
  }
};

class GpuPackedConformance : public PackedConformance {
 protected:
  void SetUp() override {
    if (device.kind() == DeviceKind::cpu) GTEST_SKIP() << "the device is not a GPU";
  }
};

}  // namespace windrow::test
