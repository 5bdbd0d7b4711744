#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/contender.hpp"
#include "windrow/windrow.hpp"

namespace windrow::bench {

/// y = A x for `count` packed matrices, which lie one after another on the device.
template <class T>
class ResidentPacked {
 public:
  ResidentPacked(const Device& on, int order, std::int64_t problems);

  std::int64_t values_each() const { return n * (n + 1LL) / 2; }
  /// The matrices, x and y, each moved once.
  std::int64_t floor_bytes() const { return (values.size() + 2 * y.size()) * sizeof(T); }

  /// Throws unless y is written everywhere, and right in every row or, in a large case, in a sample
  /// of them.
  void check(const std::string& contender) const;

  const Device& device;
  const int n;
  const std::int64_t count;
  Triangle triangle = Triangle::upper;
  Array<T> values;
  Array<T> x;
  Array<T> y;

 private:
  T entry(std::int64_t problem, std::int64_t row, std::int64_t col) const;

  std::vector<T> period_;  ///< The values repeat it, so that the host need not hold them all.
  std::vector<T> host_x_;
};

/// It takes one problem.
template <class T>
Contender cublas_packed_peer(ResidentPacked<T>& on);
/// OpenBLAS and MKL, where the build found them. For a batch they are called in a loop.
template <class T>
std::vector<Contender> blas_packed_peers(ResidentPacked<T>& on);

}  // namespace windrow::bench
