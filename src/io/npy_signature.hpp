#pragma once

#include <string_view>

namespace windrow::io {

/// How a file in NumPy's .npy format begins.
inline constexpr std::string_view npy_signature = "\x93NUMPY";

}  // namespace windrow::io
