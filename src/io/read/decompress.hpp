#pragma once

#include <memory>

#include "io/read/byte_source.hpp"

namespace windrow::io {

/// Takes off exactly one layer of compression, or returns null if `packed` has none. libarchive
/// alone would take off every layer that it finds, and could spend any time between them, where no
/// guard sees it.
std::unique_ptr<ByteSource> decompress(ByteSource& packed, const ExpansionGuard& guard);

}  // namespace windrow::io
