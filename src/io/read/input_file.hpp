#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "io/descriptor.hpp"
#include "io/read/unpacker.hpp"

namespace windrow::io {

/// The bytes of a matrix file, with any compression taken off. In a tar archive that file is
/// name/name.mtx, or else the only .mtx file. Failures after the constructor are thrown as
/// ReadFailure.
class InputFile {
 public:
  /// "-" is standard input.
  explicit InputFile(const std::filesystem::path& path);

  Content content() const { return unpacker_->content(); }
  bool compressed() const { return unpacker_->compressed(); }

  /// In a zip archive, moves to the next file and returns its path, or nothing at the end.
  std::optional<std::string> next_member() { return unpacker_->next_file(); }

  /// Fills `buffer` with as much as is left, and returns how much that is.
  std::size_t read(std::span<char> buffer) { return unpacker_->read(buffer); }

  /// Checks the rest of the archive, for damage and for a second matrix.
  void finish();

  /// Throws the Error "file:line: cause". Line 0 stands for the whole file.
  [[noreturn]] void fail(const std::string& cause, std::int64_t line_number = 0) const;

 private:
  void find_matrix();
  void reopen_at(const std::string& member);

  std::string name_;
  Descriptor file_;
  std::unique_ptr<Unpacker> unpacker_;
  std::string member_;  ///< The path inside the tar archive; empty if there is none.
};

}  // namespace windrow::io
