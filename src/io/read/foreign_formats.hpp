#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace windrow::io {

/// If a file that begins with `head` is in another known format: which, and what to do about it.
std::optional<std::string> describe_foreign_format(std::string_view head);

}  // namespace windrow::io
