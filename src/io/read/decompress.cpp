#include "io/read/decompress.hpp"

#include <zlib.h>

#include "io/read/archive_reader.hpp"
#include "io/read/read_failure.hpp"

namespace windrow::io {
namespace {

constexpr std::string_view gzip_signature = "\x1F\x8B";

/// By zlib, because libarchive does not verify gzip's checksum.
class GzipSource final : public ByteSource {
 public:
  GzipSource(ByteSource& packed, const ExpansionGuard& guard) : ByteSource(guard), packed_(packed) {
    constexpr int with_gzip_header = 16;
    if (inflateInit2(&stream_, MAX_WBITS + with_gzip_header) != Z_OK) {
      throw_unpacker_lacks_memory();
    }
  }
  ~GzipSource() override { inflateEnd(&stream_); }

 private:
  std::size_t fill(std::span<char> block) override {
    stream_.next_out = reinterpret_cast<Bytef*>(block.data());
    stream_.avail_out = static_cast<uInt>(block.size());
    while (stream_.avail_out > 0) {
      if (stream_.avail_in == 0) take_input();
      if (between_members_) {
        // As for the gzip program, what follows the last member is ignored.
        if (stream_.avail_in == 0 || *stream_.next_in != gzip_signature[0]) break;
        inflateReset(&stream_);
      }
      const int status = inflate(&stream_, Z_NO_FLUSH);
      if (status == Z_MEM_ERROR) throw_unpacker_lacks_memory();
      between_members_ = status == Z_STREAM_END;
      if (status != Z_OK && !between_members_) {
        throw_damaged(stream_.msg != nullptr ? stream_.msg : "unexpected end of file");
      }
    }
    return block.size() - stream_.avail_out;
  }

  void take_input() {
    const std::string_view input = packed_.take();
    stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(input.data()));
    stream_.avail_in = static_cast<uInt>(input.size());
  }

  ByteSource& packed_;
  z_stream stream_{};
  bool between_members_ = false;
};

class FilterSource final : public ByteSource {
 public:
  FilterSource(int filter, ByteSource& packed, const ExpansionGuard& guard)
      : ByteSource(guard), reader_(packed) {
    reader_.checked(archive_read_append_filter(reader_.get(), filter));
    reader_.open();
    archive_entry* entry = nullptr;
    empty_ = reader_.checked(archive_read_next_header(reader_.get(), &entry)) == ARCHIVE_EOF;
  }

 private:
  std::size_t fill(std::span<char> block) override {
    if (empty_) return 0;
    return reader_.checked(archive_read_data(reader_.get(), block.data(), block.size()));
  }

  ArchiveReader reader_;
  bool empty_ = false;
};

/// zstd's parallel compressor begins with a frame that readers skip.
bool is_zstd(std::string_view head) {
  return head.starts_with("\x28\xB5\x2F\xFD") ||
         (head.size() >= 4 && (head[0] & 0xF0) == 0x50 && head.substr(1, 3) == "\x2A\x4D\x18");
}

/// A tar archive begins with a file's name, which the three letters alone could be.
bool is_bzip2(std::string_view head) {
  if (head.size() < 10 || !head.starts_with("BZh")) return false;
  return head.substr(4, 6) == "1AY&SY" || head.substr(4, 6) == "\x17\x72\x45\x38\x50\x90";
}

}  // namespace

std::unique_ptr<ByteSource> decompress(ByteSource& packed, const ExpansionGuard& guard) {
  const auto through = [&](int filter) {
    return std::make_unique<FilterSource>(filter, packed, guard);
  };
  const std::string_view head = packed.peek();
  if (head.starts_with(gzip_signature)) return std::make_unique<GzipSource>(packed, guard);
  if (is_bzip2(head)) return through(ARCHIVE_FILTER_BZIP2);
  if (head.starts_with("\xFD\x37\x7A\x58\x5A")) return through(ARCHIVE_FILTER_XZ);
  if (is_zstd(head)) return through(ARCHIVE_FILTER_ZSTD);
  return nullptr;
}

}  // namespace windrow::io
