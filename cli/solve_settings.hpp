#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "windrow/solve.hpp"

namespace windrow::cli {

/// What is left empty is chosen to suit the matrix.
struct SolveSettings {
  std::optional<Method> method;
  std::optional<std::string> preconditioning;
  double rtol = 1e-8;
  double atol = 0;
  std::int64_t max_iterations = SolveOptions().max_iterations;  ///< For all methods together.
  GmresOptions gmres;
};

// These refuse an unknown name as bad usage.
Method parse_method(std::string_view name);
/// Returns the name as the library spells it.
std::string parse_preconditioning(std::string_view name);

/// Refuses, as bad usage, a number that is out of its range.
void check_ranges(const SolveSettings& settings);

}  // namespace windrow::cli
