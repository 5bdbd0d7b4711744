#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "io/descriptor.hpp"
#include "windrow/array.hpp"

namespace windrow::io {

/// Stops an archive that expands to far more than the text that is taken from it.
struct ExpansionGuard {
  std::int64_t file_bytes = 0;
  std::int64_t text_bytes = 0;

  /// Throws ExpansionFailure if one layer's output is too much.
  void check(std::int64_t unpacked_bytes) const;
};

/// A file, or what a layer of compression holds. Failures are thrown as ReadFailure.
class ByteSource {
 public:
  explicit ByteSource(const ExpansionGuard& guard) : guard_(guard) {}
  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;
  virtual ~ByteSource() = default;

  /// The next block, which is empty only at the end. It is valid until the one after is asked for.
  std::string_view take();
  /// What `take` will return.
  std::string_view peek();

 private:
  /// Fills `block` with as much as is left, and returns how much that is.
  virtual std::size_t fill(std::span<char> block) = 0;

  const ExpansionGuard& guard_;
  std::vector<char> block_ = detail::host_zeros<char>(1 << 16);
  std::string_view unread_;
  std::int64_t total_bytes_ = 0;
  bool ended_ = false;
};

/// Reads from where `file` stands.
class FileSource final : public ByteSource {
 public:
  FileSource(const Descriptor& file, ExpansionGuard& guard)
      : ByteSource(guard), file_(file), file_bytes_(guard.file_bytes) {}

 private:
  std::size_t fill(std::span<char> block) override;

  const Descriptor& file_;
  std::int64_t& file_bytes_;
};

}  // namespace windrow::io
