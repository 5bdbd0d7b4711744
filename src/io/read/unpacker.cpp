#include "io/read/unpacker.hpp"

#include <archive_entry.h>

#include "io/npy_signature.hpp"
#include "io/read/decompress.hpp"
#include "io/read/limits.hpp"
#include "io/read/read_failure.hpp"

namespace windrow::io {

Unpacker::Unpacker(const Descriptor& file) {
  layers_.push_back(std::make_unique<FileSource>(file, guard_));
  while (std::unique_ptr<ByteSource> layer = decompress(*layers_.back(), guard_)) {
    if (std::ssize(layers_) > max_compression_layers) {
      throw ReadFailure("it has more than the limit of " + std::to_string(max_compression_layers) +
                        " layers of compression; unpack it first");
    }
    layers_.push_back(std::move(layer));
  }
  files_.emplace(*layers_.back());
  const std::string_view head = layers_.back()->peek();
  if (head.starts_with(npy_signature)) {
    content_ = Content::npy;
  } else if (head.starts_with("PK\x03\x04")) {
    content_ = Content::zip;
    archive_read_support_format_zip_streamable(files_->get());
  } else {
    archive_read_support_format_tar(files_->get());
  }
  files_->open();
}

std::optional<std::string> Unpacker::next_file() {
  while (!ended_) {
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(files_->get(), &entry);
    // A warning here is about metadata, such as a name that the locale cannot spell.
    ended_ = files_->checked(status == ARCHIVE_WARN ? ARCHIVE_OK : status) == ARCHIVE_EOF;
    if (ended_ || archive_entry_filetype(entry) != AE_IFREG) continue;
    if (const char* path = archive_entry_pathname(entry)) return path;
  }
  return std::nullopt;
}

bool Unpacker::is_tar() const {
  return (archive_format(files_->get()) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR;
}

std::size_t Unpacker::read(std::span<char> buffer) {
  if (ended_) return 0;
  const la_ssize_t count =
      files_->checked(archive_read_data(files_->get(), buffer.data(), buffer.size()));
  guard_.text_bytes += count;
  return count;
}

void Unpacker::drain() {
  for (std::size_t layer = layers_.size() - 1; layer > 0; --layer) {
    while (!layers_[layer]->take().empty()) continue;
  }
  // Padding, which a tar that is still writing to the pipe must be rid of.
  layers_.front()->take();
}

}  // namespace windrow::io
