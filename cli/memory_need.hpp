#pragma once

// The most host memory that each command takes for a matrix of a given size, whatever its pattern.
// tests/cli/memory_test.cpp holds the figures to the measured peaks.

#include "commands.hpp"
#include "windrow/io.hpp"

namespace windrow::cli {

io::MemoryNeed memory_to_describe(const Device& device);
io::MemoryNeed memory_to_multiply(const Device& device, const Request& request,
                                  bool has_complex_vector);
/// With Jacobi and BiCGStab, unless the request names others.
io::MemoryNeed memory_to_solve(const Device& device, const Request& request,
                               bool has_complex_vector);
/// Keeps an automatic solve from choices for which there is no memory.
void fit_choices_to_memory(const Device& device, const io::MatrixSize& A, bool has_complex_vector,
                           Request& request);
io::MemoryNeed memory_to_bench(const Device& device, const Request& request);

}  // namespace windrow::cli
