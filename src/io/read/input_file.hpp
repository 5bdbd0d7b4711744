#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

#include "io/descriptor.hpp"
#include "io/read/unpacker.hpp"

namespace windrow::io {

/// The bytes of a matrix file, with any compression taken off. In a tar archive that file is
/// name/name.mtx, or else the only .mtx file. Failures are thrown as ReadFailure.
class InputFile {
 public:
  /// "-" is standard input.
  explicit InputFile(const std::filesystem::path& path);

  /// The path inside the tar archive; empty if there is none.
  const std::string& member() const { return member_; }
  bool compressed() const { return unpacker_->compressed(); }

  /// Fills `buffer` with as much as is left, and returns how much that is.
  std::size_t read(std::span<char> buffer) { return unpacker_->read(buffer); }

  /// Checks the rest of the archive, for damage and for a second matrix.
  void finish();

 private:
  void reopen_at(const std::string& member);

  Descriptor file_;
  std::unique_ptr<Unpacker> unpacker_;
  std::string member_;
};

}  // namespace windrow::io
