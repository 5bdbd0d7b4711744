#pragma once

// Makes compressed files and tar archives in memory.

#include <archive.h>
#include <archive_entry.h>

#include <array>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace windrow::test {

using Members = std::vector<std::pair<std::string, std::string>>;

inline constexpr std::array filters = {ARCHIVE_FILTER_GZIP, ARCHIVE_FILTER_BZIP2, ARCHIVE_FILTER_XZ,
                                       ARCHIVE_FILTER_ZSTD};

inline std::string pack(int format, int filter, const Members& members) {
  std::string bytes;
  const auto append = [](archive*, void* target, const void* block, std::size_t size) {
    static_cast<std::string*>(target)->append(static_cast<const char*>(block), size);
    return static_cast<la_ssize_t>(size);
  };
  archive* writer = archive_write_new();
  archive_write_set_format(writer, format);
  archive_write_add_filter(writer, filter);
  archive_write_set_filter_option(writer, "xz", "compression-level", "0");
  archive_write_set_bytes_in_last_block(writer, 1);
  archive_write_open(writer, &bytes, nullptr, append, nullptr);
  for (const auto& [path, text] : members) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, path.c_str());
    archive_entry_set_filetype(entry, path.ends_with('/') ? AE_IFDIR : AE_IFREG);
    archive_entry_set_size(entry, std::ssize(text));
    archive_write_header(writer, entry);
    archive_write_data(writer, text.data(), text.size());
    archive_entry_free(entry);
  }
  if (archive_write_free(writer) != ARCHIVE_OK) throw std::runtime_error("cannot pack an archive");
  return bytes;
}

inline std::string compress(int filter, const std::string& text) {
  return pack(ARCHIVE_FORMAT_RAW, filter, {{"data", text}});
}

inline std::string tar(const Members& members, int filter = ARCHIVE_FILTER_GZIP) {
  return pack(ARCHIVE_FORMAT_TAR_PAX_RESTRICTED, filter, members);
}

}  // namespace windrow::test
