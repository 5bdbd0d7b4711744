#pragma once

// What keeps the time of a read in proportion to the file and its entries. docs/files.md states it.

#include <cstddef>
#include <cstdint>

namespace windrow::io {

inline constexpr std::size_t max_line_bytes = std::size_t{1} << 20;
inline constexpr std::size_t max_npy_header_bytes = 10000;  ///< As in numpy.load.

/// Of comments and blanks in one place, and of whatever an archive holds besides the text.
inline constexpr std::int64_t max_filler_bytes = std::int64_t{64} << 20;
/// Text beyond this for each entry counts as filler.
inline constexpr std::int64_t text_bytes_per_entry = 256;
/// An archive may hold this much more filler for each of its own bytes. That is more than one
/// layer of gzip can give, so a .tar.gz opens whatever else it holds.
inline constexpr std::int64_t filler_per_file_byte = 1100;

/// Browsers sometimes wrap a download in a second gzip.
inline constexpr int max_compression_layers = 2;

}  // namespace windrow::io
