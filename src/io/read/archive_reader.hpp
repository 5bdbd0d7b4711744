#pragma once

#include <archive.h>

#include <exception>
#include <memory>

#include "io/read/byte_source.hpp"

namespace windrow::io {

/// A libarchive reader that is fed by a ByteSource, and whose failures are thrown.
class ArchiveReader {
 public:
  explicit ArchiveReader(ByteSource& source);
  ArchiveReader(const ArchiveReader&) = delete;
  ArchiveReader& operator=(const ArchiveReader&) = delete;

  archive* get() const { return archive_.get(); }
  /// Call it once the formats and filters are chosen.
  void open();
  /// Returns a count or a status, unless it or the source tells of a failure.
  la_ssize_t checked(la_ssize_t result) const;

 private:
  static la_ssize_t pull(archive* reader, void* self, const void** block) noexcept;

  ByteSource& source_;
  std::exception_ptr source_failure_;  ///< It cannot be thrown through C.
  std::unique_ptr<archive, decltype(&archive_read_free)> archive_{archive_read_new(),
                                                                  archive_read_free};
};

}  // namespace windrow::io
