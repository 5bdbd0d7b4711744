#pragma once

#include <filesystem>
#include <optional>

namespace windrow::io {

struct MemoryLimit {
  double bytes;
  const char* phrase;  ///< What comes before the size in a message, as in "this machine has".
};

/// The least of the machine's memory, the control group's limit and the process's resource limits.
MemoryLimit memory_limit();

/// The least limit of this process's control group and those above it, in either version.
std::optional<double> control_group_limit(const std::filesystem::path& root = "/");

}  // namespace windrow::io
