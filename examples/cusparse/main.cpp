// Solves one Poisson problem with each version, and checks that they agree.

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "cg.hpp"

namespace {

constexpr int side = 100;
constexpr int unknowns = side * side;

struct Problem {
  std::vector<int> offsets{0};
  std::vector<int> columns;
  std::vector<double> values;
  std::vector<double> b;
};

double exact(int i) { return std::sin(0.01 * i); }

Problem poisson() {
  Problem problem;
  for (int row = 0; row < unknowns; ++row) {
    double sum = 0;
    for (const int column : {row - side, row - 1, row, row + 1, row + side}) {
      const bool wraps = std::abs(column - row) == 1 && column / side != row / side;
      if (column < 0 || column >= unknowns || wraps) continue;
      problem.columns.push_back(column);
      problem.values.push_back(column == row ? 4 : -1);
      sum += problem.values.back() * exact(column);
    }
    problem.offsets.push_back(static_cast<int>(problem.columns.size()));
    problem.b.push_back(sum);
  }
  return problem;
}

template <class T>
std::shared_ptr<T> on_gpu(const std::vector<T>& host) {
  auto array = gpu_array<T>(host.size());
  check(cudaMemcpy(array.get(), host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice));
  return array;
}

struct Solution {
  int iterations;
  std::vector<double> x;
};

Solution solve_with(int (*cg)(const System&, cudaStream_t), const Problem& problem,
                    cudaStream_t stream) {
  const auto offsets = on_gpu(problem.offsets);
  const auto columns = on_gpu(problem.columns);
  const auto values = on_gpu(problem.values);
  const auto b = on_gpu(problem.b);
  const auto x = on_gpu(std::vector(unknowns, 1.0));
  const int iterations = cg({unknowns, problem.offsets.back(), offsets.get(), columns.get(),
                             values.get(), b.get(), x.get()},
                            stream);
  Solution solution{iterations, std::vector<double>(unknowns)};
  check(cudaMemcpy(solution.x.data(), x.get(), unknowns * sizeof(double), cudaMemcpyDeviceToHost));
  return solution;
}

/// The libraries round differently, so an iteration more or less is no fault.
bool agrees(const char* name, const Solution& solution, const Solution& original) {
  constexpr double tolerance = 1e-6;
  int wrong = 0;
  for (int i = 0; i < unknowns; ++i) {
    const double x = solution.x[i];
    if (!(std::abs(x - exact(i)) < tolerance && std::abs(x - original.x[i]) < tolerance)) ++wrong;
  }
  std::printf("%s: %d iterations, %d wrong elements\n", name, solution.iterations, wrong);
  return wrong == 0 && std::abs(solution.iterations - original.iterations) <= 2;
}

}  // namespace

int main() try {
  int gpus = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&gpus); status != cudaSuccess) {
    std::printf("Skipped: the port from cuSPARSE needs a GPU (%s)\n", cudaGetErrorString(status));
    return 77;
  }
  cudaStream_t stream = nullptr;
  check(cudaStreamCreate(&stream));
  const Problem problem = poisson();
  const Solution original = solve_with(cg_with_cusparse, problem, stream);
  bool right = agrees("cuSPARSE and cuBLAS", original, original);
  right &= agrees("Windrow's calls", solve_with(cg_with_windrow_calls, problem, stream), original);
  right &=
      agrees("Windrow's solver", solve_with(cg_with_windrow_solver, problem, stream), original);
  check(cudaStreamDestroy(stream));
  return right ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
