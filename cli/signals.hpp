#pragma once

#include <filesystem>
#include <vector>

namespace windrow::cli {

/// A signal from a terminal or a job manager then removes these files, and ends the program as it
/// would have. Call it once.
void remove_on_signal(std::vector<std::filesystem::path> files);

}  // namespace windrow::cli
