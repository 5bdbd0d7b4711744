#pragma once

#include <string>
#include <vector>

#include "harness/problem.hpp"

namespace windrow::bench {

/// Makes a matrix with a symmetric pattern and a full diagonal positive definite, as the generated
/// `-sym` problems are: below zero off the diagonal, and 1.001 times the absolute sum on it.
void make_definite(Problem<double>& problem);

/// Holds the contenders of one race to the result of the first, whose b is `problem.x`.
class SolutionCheck {
 public:
  explicit SolutionCheck(const Problem<double>& problem) : problem_(problem) {}

  /// Throws unless `x` has cut the residual, and agrees with the first x as far as rounding allows.
  void operator()(const std::string& contender, const std::vector<double>& x);

 private:
  const Problem<double>& problem_;
  std::vector<double> first_x_;
  double first_residual_ = 0;
};

}  // namespace windrow::bench
