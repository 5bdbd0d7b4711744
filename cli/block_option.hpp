#pragma once

#include <string_view>

#include "windrow/block_view.hpp"

namespace windrow::cli {

/// Reads the RxC of --block. The sign may also be X or ×.
BlockShape parse_block(std::string_view text);

}  // namespace windrow::cli
