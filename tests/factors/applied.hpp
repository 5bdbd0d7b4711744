#pragma once

// What the tests of triangular factors share.

#include "multigrid/gallery.hpp"
#include "support/counting_allocator.hpp"

namespace windrow::test {

template <class T>
std::vector<T> applied(const Device& device, const Preconditioner<T>& M, const std::vector<T>& r) {
  Array<T> z(device, std::vector<T>(r.size(), nan<T>));
  M.apply(device, Array<T>(device, r), z);
  return z.to_host();
}

template <class T>
bool all_finite(const std::vector<T>& z) {
  return std::ranges::all_of(z, [](T element) { return std::isfinite(std::abs(element)); });
}

template <class T>
struct Factored {
  FactorStatistics factors;
  std::vector<T> z;
};

/// Applies what `make(device, A)` returns, and checks that one thread gives the same finite bits.
template <class T, class Make>
Factored<T> applied_everywhere(const TestMatrix<T>& host, const std::vector<T>& r,
                               const Make& make) {
  const auto apply_on = [&](const Device& device) {
    const Preconditioner<T> M = make(device, host.on(device));
    return Factored<T>{M.factors().value_or(FactorStatistics{}), applied(device, M, r)};
  };
  const Factored<T> expected = apply_on(Device::cpu(1, {.tuning = "isa=portable"}));
  // It reuses no memory, so that each array ends where a sanitizer can see it.
  Factored<T> found = apply_on(test_device({.allocator = std::make_shared<CountingAllocator>()}));
  EXPECT_TRUE(all_finite(found.z));
  EXPECT_TRUE(same_bits(found.z, expected.z));
  EXPECT_EQ(found.factors.mended_pivots, expected.factors.mended_pivots);
  return found;
}

template <class T>
Factored<T> factored(const TestMatrix<T>& host, const std::vector<T>& r,
                     const PreconditionerOptions& options = {}) {
  return applied_everywhere(
      host, r, [&](const Device& device, const Matrix<T>& A) { return ilu(device, A, options); });
}

/// Rows of every length that a crew treats differently, with a diagonal that dominates.
template <class T>
TestMatrix<T> random_dominant(Random& random, int rows) {
  std::vector<int> lengths(rows);
  const int usual = random.among({2, 5, 12, 30});
  for (int& length : lengths)
    length = random.between(0, std::min(random.one_in(15) ? rows : usual, rows));
  TestMatrix<T> A = random.matrix<T>(lengths, rows);
  for (int row = 0; row < rows; ++row)
    A.entries.push_back({row, row, static_cast<Real<T>>(40 + 10 * lengths[row])});
  return A.merged();
}

template <class T>
inline constexpr double rounding = 200 * std::numeric_limits<Real<T>>::epsilon();

}  // namespace windrow::test
