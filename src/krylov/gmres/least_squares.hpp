#pragma once

// The small problem that ends a cycle of GMRES. It is solved on the host, which has just looked,
// and is faster than one thread of a GPU.

#include <limits>
#include <utility>
#include <vector>

#include "krylov/gmres/steps.hpp"

namespace windrow::krylov::gmres {

template <class N>
class LeastSquares {
  using Real = RealOf<N>;

 public:
  /// `numbers` holds the rotated right-hand side, and from `triangle` on its `columns`.
  LeastSquares(std::vector<N> numbers, int triangle, int columns)
      : numbers_(std::move(numbers)), triangle_(triangle), columns_(columns) {}

  /// The coefficients of the iterate that has the first `count` vectors of the basis.
  std::vector<N> solution(int count) const {
    std::vector<N> y(numbers_.begin(), numbers_.begin() + count);
    for (int j = count - 1; j >= 0; --j) {
      y[j] = over_real(y[j], real_part(column(j)[j]));
      for (int k = 0; k < j; ++k) y[k] = fused(-column(j)[k], y[j], y[k]);
    }
    return y;
  }

  /// The iterate whose residual is least once its rounding errors are added. That is the last one,
  /// unless a nearly singular matrix has made its coefficients huge.
  int most_trusted_count() const {
    Real gain = 0;
    for (int i = 0; i < start_of_column(columns_); ++i)
      gain = larger(gain, rough_modulus(column(0)[i]));
    int best = columns_;
    Real least = std::numeric_limits<Real>::infinity();
    Real residual = 0;
    for (int count = columns_; count > 0; --count) {
      residual = hypotenuse(numbers_[count], residual);
      // A gain of less than that would not repay a second candidate.
      if (residual > Real{0.9} * least) break;
      Real size = 0;
      for (const N coefficient : solution(count)) size = hypotenuse(coefficient, size);
      const Real at_most = fused(Progress<Real>::epsilon * gain, size, residual);
      if (at_most < least) {
        least = at_most;
        best = count;
      }
    }
    return best;
  }

 private:
  const N* column(int j) const { return numbers_.data() + triangle_ + start_of_column(j); }

  std::vector<N> numbers_;
  int triangle_;
  int columns_;
};

}  // namespace windrow::krylov::gmres
