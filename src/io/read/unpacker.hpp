#pragma once

#include <archive.h>
#include <zlib.h>

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "io/descriptor.hpp"

namespace windrow::io {

/// Streams the files in a tar archive, or the one file that anything else is, in three stages:
///
///   zlib        gzip, because libarchive does not verify its checksum; other data passes through
///   libarchive  bzip2, xz and zstd
///   libarchive  tar, apart from the stage before so that one can be read past the tar's end
class Unpacker {
 public:
  /// Reads from where `file` stands.
  explicit Unpacker(const Descriptor& file);
  Unpacker(const Unpacker&) = delete;
  Unpacker& operator=(const Unpacker&) = delete;

  /// Moves to the next regular file and returns its path, or nothing at the end.
  std::optional<std::string> next_file();
  /// Known after the first `next_file`.
  bool is_tar() const;
  bool compressed() const;

  /// Fills `buffer` with as much as the current file has left, and returns how much that is.
  std::size_t read(std::span<char> buffer);
  /// Reads what follows the last file, so that every checksum is verified.
  void drain();

 private:
  using Archive = std::unique_ptr<archive, decltype(&archive_read_free)>;
  using Block = std::array<char, std::size_t{1} << 16>;

  // They feed the next stage. As callbacks from C they must not throw, so they note the cause.
  static la_ssize_t pull_from_zlib(archive* reader, void* self, const void** block);
  static la_ssize_t pull_from_filters(archive* reader, void* self, const void** block);

  void note_failure(archive* stage);
  /// Returns a count or a status, unless it or any earlier stage tells of a failure.
  la_ssize_t checked(archive* stage, la_ssize_t result);

  std::unique_ptr<gzFile_s, decltype(&gzclose)> zlib_{nullptr, gzclose};
  Archive filters_{archive_read_new(), archive_read_free};
  Archive files_{archive_read_new(), archive_read_free};
  Block zlib_block_{};
  Block filters_block_{};
  bool empty_ = false;
  bool ended_ = false;
  std::string failure_;
};

}  // namespace windrow::io
