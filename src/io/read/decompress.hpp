#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "io/read/byte_source.hpp"

namespace windrow::io {

enum class Compression { gzip, bzip2, xz, zstd };

/// That of data which begins with `head`.
std::optional<Compression> compression_of(std::string_view head);

/// Takes off exactly one layer. libarchive alone would take off every layer that it finds, and
/// could spend any time between them, where no guard sees it.
std::unique_ptr<ByteSource> decompress(Compression compression, ByteSource& packed,
                                       const ExpansionGuard& guard);

}  // namespace windrow::io
