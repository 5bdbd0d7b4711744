#include "io/read/unpacker.hpp"

#include <archive_entry.h>
#include <fcntl.h>

#include <string_view>

#include "io/read/read_failure.hpp"

namespace windrow::io {
namespace {

std::string damaged(std::string_view detail) {
  return "the archive is damaged or cut short (" + std::string(detail) + ")";
}

/// zlib's last message, without the "<fd:N>: " that it begins with.
std::string_view without_descriptor(std::string_view message) {
  const std::size_t colon = message.find(": ");
  return colon == std::string_view::npos ? message : message.substr(colon + 2);
}

}  // namespace

Unpacker::Unpacker(const Descriptor& file) {
  Descriptor copy(fcntl(file.number(), F_DUPFD_CLOEXEC, 0));
  if (!copy.is_open()) throw ReadFailure("cannot read it: " + system_cause());
  zlib_.reset(gzdopen(copy.number(), "rb"));
  if (zlib_) copy.release();
  if (!zlib_ || !filters_ || !files_) throw ReadFailure("cannot read it: " + system_cause(ENOMEM));
  gzbuffer(zlib_.get(), sizeof(Block) / 2);

  // Browsers sometimes wrap a download in a second gzip.
  archive_read_support_filter_gzip(filters_.get());
  archive_read_support_filter_bzip2(filters_.get());
  archive_read_support_filter_xz(filters_.get());
  archive_read_support_filter_zstd(filters_.get());
  archive_read_support_format_raw(filters_.get());
  archive_read_support_format_empty(filters_.get());
  checked(filters_.get(),
          archive_read_open(filters_.get(), this, nullptr, pull_from_zlib, nullptr));
  archive_entry* entry = nullptr;
  empty_ = checked(filters_.get(), archive_read_next_header(filters_.get(), &entry)) == ARCHIVE_EOF;

  archive_read_support_format_tar(files_.get());
  archive_read_support_format_raw(files_.get());
  archive_read_support_format_empty(files_.get());
  checked(files_.get(), archive_read_open(files_.get(), this, nullptr, pull_from_filters, nullptr));
}

std::optional<std::string> Unpacker::next_file() {
  while (!ended_) {
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(files_.get(), &entry);
    // A warning here is about metadata, such as a name that the locale cannot spell.
    ended_ = checked(files_.get(), status == ARCHIVE_WARN ? ARCHIVE_OK : status) == ARCHIVE_EOF;
    if (ended_ || archive_entry_filetype(entry) != AE_IFREG) continue;
    if (const char* path = archive_entry_pathname(entry)) return path;
  }
  return std::nullopt;
}

bool Unpacker::is_tar() const {
  return (archive_format(files_.get()) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR;
}

bool Unpacker::compressed() const {
  return gzdirect(zlib_.get()) == 0 || archive_filter_count(filters_.get()) > 1;
}

std::size_t Unpacker::read(std::span<char> buffer) {
  if (ended_) return 0;
  return checked(files_.get(), archive_read_data(files_.get(), buffer.data(), buffer.size()));
}

void Unpacker::drain() {
  const void* block = nullptr;
  while (checked(filters_.get(), pull_from_filters(nullptr, this, &block)) > 0) continue;
  while (checked(filters_.get(), pull_from_zlib(nullptr, this, &block)) > 0) continue;
}

la_ssize_t Unpacker::pull_from_zlib(archive* /*reader*/, void* self, const void** block) {
  Unpacker& unpacker = *static_cast<Unpacker*>(self);
  *block = unpacker.zlib_block_.data();
  const int count = gzread(unpacker.zlib_.get(), unpacker.zlib_block_.data(), sizeof(Block));
  // A stream that is cut short shows in the status alone.
  int status = Z_OK;
  const std::string_view message = without_descriptor(gzerror(unpacker.zlib_.get(), &status));
  if (status == Z_OK) return count;
  unpacker.failure_ =
      status == Z_ERRNO ? "cannot read it: " + std::string(message) : damaged(message);
  return ARCHIVE_FATAL;
}

la_ssize_t Unpacker::pull_from_filters(archive* /*reader*/, void* self, const void** block) {
  Unpacker& unpacker = *static_cast<Unpacker*>(self);
  if (unpacker.empty_) return 0;
  *block = unpacker.filters_block_.data();
  const la_ssize_t count =
      archive_read_data(unpacker.filters_.get(), unpacker.filters_block_.data(), sizeof(Block));
  if (count < 0) unpacker.note_failure(unpacker.filters_.get());
  return count;
}

void Unpacker::note_failure(archive* stage) {
  // The earliest stage to fail knows the cause.
  if (!failure_.empty()) return;
  const char* message = archive_error_string(stage);
  failure_ = damaged(message != nullptr ? message : "unexpected end of file");
}

la_ssize_t Unpacker::checked(archive* stage, la_ssize_t result) {
  if (result < 0) note_failure(stage);
  if (!failure_.empty()) throw ReadFailure(failure_);
  return result;
}

}  // namespace windrow::io
