#include "io/write/file_name.hpp"

#include <archive.h>

#include "io/read/text.hpp"

namespace windrow::io {

int filter_for(const std::filesystem::path& path) {
  const std::filesystem::path extension = path.extension();
  if (extension == ".gz") return ARCHIVE_FILTER_GZIP;
  if (extension == ".bz2") return ARCHIVE_FILTER_BZIP2;
  if (extension == ".xz") return ARCHIVE_FILTER_XZ;
  if (extension == ".zst") return ARCHIVE_FILTER_ZSTD;
  return ARCHIVE_FILTER_NONE;
}

std::string format_extension(const std::filesystem::path& path) {
  const bool is_compressed = filter_for(path) != ARCHIVE_FILTER_NONE;
  return lower_case((is_compressed ? path.stem() : path).extension().native());
}

}  // namespace windrow::io
