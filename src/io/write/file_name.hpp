#pragma once

// What the name of an output promises about its content.

#include <filesystem>
#include <string>

namespace windrow::io {

/// libarchive's code for the compression.
int filter_for(const std::filesystem::path& path);

/// The extension before any of compression, in lower case: ".npy" for x.npy.gz.
std::string format_extension(const std::filesystem::path& path);

}  // namespace windrow::io
