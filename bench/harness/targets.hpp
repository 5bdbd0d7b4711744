#pragma once

#include <vector>

#include "harness/result.hpp"

namespace windrow::bench {

/// Prints geometric means, and each target that these results bear on, as met or missed.
void print_summary(const std::vector<Result>& results);

}  // namespace windrow::bench
