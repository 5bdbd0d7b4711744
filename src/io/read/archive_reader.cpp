#include "io/read/archive_reader.hpp"

#include <cerrno>
#include <string>
#include <string_view>

#include "io/read/read_failure.hpp"

namespace windrow::io {

ArchiveReader::ArchiveReader(ByteSource& source) : source_(source) {
  if (!archive_) throw_unpacker_lacks_memory();
  archive_read_support_format_raw(get());
  archive_read_support_format_empty(get());
}

void ArchiveReader::open() {
  checked(archive_read_open(get(), this, nullptr, pull, nullptr));
  // libarchive takes a stream whose first block it cannot unpack for an empty one.
  if (archive_error_string(get()) != nullptr) checked(ARCHIVE_FATAL);
}

la_ssize_t ArchiveReader::pull(archive* /*reader*/, void* self, const void** block) noexcept {
  ArchiveReader& reader = *static_cast<ArchiveReader*>(self);
  if (reader.source_failure_) return ARCHIVE_FATAL;
  try {
    const std::string_view bytes = reader.source_.take();
    *block = bytes.data();
    return std::ssize(bytes);
  } catch (...) {
    reader.source_failure_ = std::current_exception();
    return ARCHIVE_FATAL;
  }
}

la_ssize_t ArchiveReader::checked(la_ssize_t result) const {
  if (source_failure_) std::rethrow_exception(source_failure_);
  if (result >= 0) return result;
  const char* text = archive_error_string(get());
  std::string message = text != nullptr ? text : "unexpected end of file";
  std::erase(message, '\n');
  // Of zstd's errors, libarchive passes on only the text.
  if (archive_errno(get()) == ENOMEM || message.find("memory") != std::string::npos) {
    throw ReadFailure("unpacking it takes too much memory, as for a very large window (" + message +
                      "); unpack it first");
  }
  throw_damaged(message);
}

}  // namespace windrow::io
