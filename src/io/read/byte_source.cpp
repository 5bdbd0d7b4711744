#include "io/read/byte_source.hpp"

#include <string>
#include <utility>

#include "io/read/limits.hpp"
#include "io/read/read_failure.hpp"

namespace windrow::io {

void ExpansionGuard::check(std::int64_t unpacked_bytes) const {
  if (unpacked_bytes - text_bytes <= max_filler_bytes + filler_per_file_byte * file_bytes) return;
  throw ExpansionFailure("the archive expands too far: besides the text to read, it holds over " +
                         std::to_string(max_filler_bytes >> 20) + " MiB and " +
                         std::to_string(filler_per_file_byte) +
                         " times its own size; if that is right, unpack it first");
}

std::string_view ByteSource::peek() {
  if (unread_.empty() && !ended_) {
    guard_.check(total_bytes_);
    unread_ = {block_.data(), fill(block_)};
    total_bytes_ += std::ssize(unread_);
    ended_ = unread_.size() < block_.size();
  }
  return unread_;
}

std::string_view ByteSource::take() {
  peek();
  return std::exchange(unread_, {});
}

std::size_t FileSource::fill(std::span<char> block) {
  std::size_t size = 0;
  while (size < block.size()) {
    const ssize_t count = ::read(file_.number(), block.data() + size, block.size() - size);
    if (count == 0) break;
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw ReadFailure("cannot read it: " + system_cause());
    size += static_cast<std::size_t>(count);
    file_bytes_ += count;
  }
  return size;
}

}  // namespace windrow::io
