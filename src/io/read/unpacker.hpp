#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/descriptor.hpp"
#include "io/read/archive_reader.hpp"
#include "io/read/byte_source.hpp"

namespace windrow::io {

/// Streams the files in a tar archive, or the one file that anything else is, with any compression
/// taken off.
class Unpacker {
 public:
  /// Reads from where `file` stands.
  explicit Unpacker(const Descriptor& file);

  /// Moves to the next regular file and returns its path, or nothing at the end.
  std::optional<std::string> next_file();
  /// Known after the first `next_file`.
  bool is_tar() const;
  bool compressed() const { return layers_.size() > 1; }

  /// Fills `buffer` with as much as the current file has left, and returns how much that is.
  std::size_t read(std::span<char> buffer);
  /// Reads what follows the last file, so that every checksum is verified.
  void drain();

 private:
  ExpansionGuard guard_;
  std::vector<std::unique_ptr<ByteSource>> layers_;  ///< The file first. Each feeds the next.
  std::optional<ArchiveReader> files_;
  bool ended_ = false;
};

}  // namespace windrow::io
