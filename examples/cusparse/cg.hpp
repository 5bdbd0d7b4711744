#pragma once

// One conjugate gradient solver, before and after its port to Windrow.

#include <cuda_runtime.h>

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>

/// A x = b, with A in CSR. Every pointer is to GPU memory, and x holds the initial guess.
struct System {
  int n;
  int entries;
  const int* offsets;
  const int* columns;
  const double* values;
  const double* b;
  double* x;
};

constexpr double rtol = 1e-10;
constexpr int max_iterations = 2000;

// Each returns its iterations.
int cg_with_cusparse(const System& s, cudaStream_t stream);
int cg_with_windrow_calls(const System& s, cudaStream_t stream);
int cg_with_windrow_solver(const System& s, cudaStream_t stream);

/// For a status of the runtime, cuSPARSE or cuBLAS, which all have 0 for success.
inline void check(int status) {
  if (status != 0) throw std::runtime_error("a CUDA call returned " + std::to_string(status));
}

template <class T>
std::shared_ptr<T> gpu_array(std::size_t size) {
  T* data = nullptr;
  check(cudaMalloc(&data, size * sizeof(T)));
  return {data, cudaFree};
}
