#pragma once

#include <numeric>
#include <vector>

#include "support/expect.hpp"
#include "support/test_matrix.hpp"

namespace windrow::test {

using Indices = std::vector<int>;

inline Indices counting(int first, int count) {
  Indices indices(count);
  std::iota(indices.begin(), indices.end(), first);
  return indices;
}

/// Random vectors on a device, some of them badly aligned, and their twins on the host.
template <class T>
class Pool {
 public:
  Pool(const Device& device, Random& random, int count, int length) {
    for (int i = 0; i < count; ++i) {
      host.push_back(random.vector<T>(length));
      placed_.emplace_back(device, host.back(), random.one_in(2));
    }
  }

  VectorView<T> operator[](int i) { return placed_[i]; }

  std::vector<VectorView<T>> list(const Indices& indices) {
    std::vector<VectorView<T>> views;
    for (const int i : indices) views.push_back((*this)[i]);
    return views;
  }

  std::vector<std::vector<VectorView<T>>> grid(const std::vector<Indices>& rows) {
    std::vector<std::vector<VectorView<T>>> views;
    views.reserve(rows.size());
    for (const Indices& row : rows) views.push_back(list(row));
    return views;
  }

  /// Sets element i of the twin of vector `z` to `value_at(i)`.
  template <class Function>
  void expect(int z, const Function& value_at) {
    for (std::size_t i = 0; i < host[z].size(); ++i) host[z][i] = value_at(i);
  }

  /// Whether every vector, written or not, has the bits of its twin.
  testing::AssertionResult agrees() const {
    for (std::size_t i = 0; i < host.size(); ++i) {
      auto same = same_bits(placed_[i].to_host(), host[i]);
      if (!same) return same << ", in vector " << i;
    }
    return testing::AssertionSuccess();
  }

  std::vector<std::vector<T>> host;

 private:
  std::vector<Placed<T>> placed_;
};

}  // namespace windrow::test
