#pragma once

// The most host memory that each command takes for a matrix of a given size, whatever its pattern.
// tests/cli/memory_test.cpp holds the figures to the measured peaks.

#include "commands.hpp"
#include "windrow/io.hpp"

namespace windrow::cli {

io::MemoryNeed memory_to_describe(const Device& device);
io::MemoryNeed memory_to_multiply(const Device& device, const Request& request,
                                  bool has_complex_vector);
io::MemoryNeed memory_to_solve(const Device& device, const Request& request, Method method,
                               bool has_complex_vector);
io::MemoryNeed memory_to_bench(const Device& device, const Request& request);

}  // namespace windrow::cli
