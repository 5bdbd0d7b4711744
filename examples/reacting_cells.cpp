// Backward Euler steps for many cells of Robertson's stiff reactions, each at its own temperature:
//
//   A → B (slow),   B + B → B + C (very fast),   B + C → A + C (fast).
//
// Each Newton iteration solves one small system for each cell, all in one call.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <span>
#include <vector>
#include <windrow/windrow.hpp>

namespace wr = windrow;

namespace {

constexpr std::size_t cells = 10'000;
constexpr int species = 3;
const std::vector<int> offsets{0, 3, 6, 8};
const std::vector<int> columns{0, 1, 2, 0, 1, 2, 1, 2};

/// Sets the residual of y − old = h f(y), and its Jacobian in the order of `columns`.
void linearise(double h, const double* old, const double* y, double* residual, double* jacobian) {
  const double k1 = 0.04 * h;
  const double k2 = 3e7 * h;
  const double k3 = 1e4 * h;
  const double to_a = k3 * y[1] * y[2] - k1 * y[0];
  const double to_c = k2 * y[1] * y[1];
  std::ranges::copy(
      std::array{y[0] - old[0] - to_a, y[1] - old[1] + to_a + to_c, y[2] - old[2] - to_c},
      residual);
  std::ranges::copy(std::array{1 + k1, -k3 * y[2], -k3 * y[1], -k1, 1 + k3 * y[2] + 2 * k2 * y[1],
                               k3 * y[1], -2 * k2 * y[1], 1.0},
                    jacobian);
}

}  // namespace

int main() {
  const auto device = wr::Device::best();
  std::vector<double> y(cells * species);
  for (std::size_t cell = 0; cell < cells; ++cell) y[cell * species] = 1;

  std::vector<double> residuals(y.size());
  std::vector<double> jacobians(cells * columns.size());
  wr::BatchMatrix J{device, cells, wr::CsrView{species, species, offsets, columns, jacobians}};
  wr::BatchSolver solver{device, J};
  wr::Array<double> b{device, std::ssize(y)};
  wr::Array<double> x{device, std::ssize(y)};

  const auto take_step = [&](double h) {
    const std::vector<double> old = y;
    for (int iteration = 0; iteration < 20; ++iteration) {
      for (std::size_t cell = 0; cell < cells; ++cell) {
        const double speed =
            std::exp2(3.0 * static_cast<double>(cell) / cells);  // Hotter is faster.
        const std::size_t first = cell * species;
        linearise(speed * h, &old[first], &y[first], &residuals[first],
                  &jacobians[cell * columns.size()]);
      }
      wr::update_values(device, J, jacobians);
      b.copy_from(residuals);
      if (solver.solve(b, x, {.start_from_zero = true}) > 0) return false;

      const std::vector<double> corrections = x.to_host();
      double largest = 0;
      for (std::size_t i = 0; i < y.size(); ++i) {
        y[i] -= corrections[i];
        largest = std::max(largest, std::abs(corrections[i]));
      }
      if (largest < 1e-10) return true;
    }
    return false;
  };

  constexpr double end = 40;
  for (double time = 0; time < end;) {
    const double h = std::min(std::clamp(time / 4, 1e-5, 0.25), end - time);
    if (!take_step(h)) {
      std::printf("Newton's method has failed at t = %g\n", time);
      return 1;
    }
    time += h;
  }
  std::printf("At t = %g, the first cell: %.4f %.3e %.4f\n", end, y[0], y[1], y[2]);
}
