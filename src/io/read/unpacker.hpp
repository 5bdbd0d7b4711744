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

/// What a file holds under its compression. A tar archive counts as text.
enum class Content { text, npy, zip };

/// Streams the files in a tar or zip archive, or the one file that anything else is, with any
/// compression taken off.
class Unpacker {
 public:
  /// Reads from where `file` stands.
  explicit Unpacker(const Descriptor& file);

  /// Moves to the next regular file and returns its path, or nothing at the end.
  std::optional<std::string> next_file();
  /// Known after the first `next_file`.
  bool is_tar() const;
  Content content() const { return content_; }
  bool compressed() const { return layers_.size() > 1; }

  /// Fills `buffer` with as much as the current file has left, and returns how much that is.
  std::size_t read(std::span<char> buffer);
  /// Reads what follows the last file, so that every checksum is verified.
  void drain();

 private:
  ExpansionGuard guard_;
  std::vector<std::unique_ptr<ByteSource>> layers_;  ///< The file first. Each feeds the next.
  std::optional<ArchiveReader> files_;
  Content content_ = Content::text;
  bool ended_ = false;
};

}  // namespace windrow::io
