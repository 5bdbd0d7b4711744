#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "windrow/solve.hpp"

namespace windrow::cli {

struct SolveSettings {
  AutoOptions choices;
  double rtol = 1e-8;
  double atol = 0;
  std::int64_t max_iterations = SolveOptions().max_iterations;  ///< For all attempts together.
  std::optional<bool> renumbers;
  std::int64_t columns = 1;  ///< Of b.
  std::int64_t columns_together = 8;
};

/// With "auto" in front.
std::vector<std::string> or_auto(std::vector<std::string> names);

// These refuse an unknown name as bad usage, and return nothing for "auto".
std::optional<Method> parse_method(std::string_view name);
/// Returns the name as the library spells it.
std::optional<std::string> parse_preconditioning(std::string_view name);

/// Refuses, as bad usage, a number that is out of its range.
void check_ranges(const SolveSettings& settings);

}  // namespace windrow::cli
