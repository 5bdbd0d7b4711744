#include "suites/solve_problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace windrow::bench {
namespace {

double& entry(Problem<double>& A, std::int32_t row, std::int32_t column) {
  const auto columns = A.columns.begin();
  return A.values[std::lower_bound(columns + A.offsets[row], columns + A.offsets[row + 1], column) -
                  columns];
}

std::vector<double> product(const Problem<double>& A, const std::vector<double>& x) {
  std::vector<double> y(A.rows);
#pragma omp parallel for
  for (std::int32_t row = 0; row < A.rows; ++row) {
    for (std::int32_t e = A.offsets[row]; e < A.offsets[row + 1]; ++e) {
      y[row] += A.values[e] * x[A.columns[e]];
    }
  }
  return y;
}

double relative_distance(const std::vector<double>& found, const std::vector<double>& expected) {
  double error = 0;
  double size = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    error += (found[i] - expected[i]) * (found[i] - expected[i]);
    size += expected[i] * expected[i];
  }
  return std::sqrt(error / size);
}

}  // namespace

void make_definite(Problem<double>& problem) {
  for (std::int32_t row = 0; row < problem.rows; ++row) {
    double weight = 0;
    for (std::int32_t e = problem.offsets[row]; e < problem.offsets[row + 1]; ++e) {
      const std::int32_t column = problem.columns[e];
      if (column == row) continue;
      problem.values[e] = -std::abs(column < row ? entry(problem, column, row) : problem.values[e]);
      weight -= problem.values[e];
    }
    entry(problem, row, row) = 1.001 * weight;
  }
}

void SolutionCheck::operator()(const std::string& contender, const std::vector<double>& x) {
  const double residual = relative_distance(product(problem_, x), problem_.x);
  if (first_x_.empty()) {
    first_x_ = x;
    first_residual_ = residual;
  }
  const auto require = [&](const char* what, double found, double most) {
    if (found <= most) return;
    throw std::runtime_error(
        fmt::format("{} is wrong: {} is {:.3g}, above {:.3g}", contender, what, found, most));
  };
  // CG magnifies differences in rounding, so these are far wider than one product's would be.
  require("its relative residual", residual, 0.1);
  require("the relative distance of its x from Windrow's", relative_distance(x, first_x_), 1e-3);
  require("the gap between its relative residual and Windrow's",
          std::abs(residual - first_residual_), 0.01 * first_residual_ + 1e-9);
}

}  // namespace windrow::bench
