#pragma once

#include <cstdlib>
#include <iostream>
#include <string_view>

namespace windrow::fuzz {

/// libFuzzer takes an abort for a finding, and saves the input.
inline void require(bool condition, std::string_view promise, std::string_view detail = {}) {
  if (condition) return;
  std::cerr << "Broken: " << promise << '\n' << detail << '\n';
  std::abort();
}

}  // namespace windrow::fuzz
