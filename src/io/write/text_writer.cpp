#include "io/write/text_writer.hpp"

#include <archive_entry.h>

#include <array>
#include <charconv>

#include "io/write/file_name.hpp"

namespace windrow::io {
namespace {

/// For a double, to_chars gives the fewest digits that read back exactly.
template <class Number>
void append_number(std::string& text, Number number) {
  std::array<char, 32> digits{};
  text.append(digits.data(),
              std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
  text += ' ';
}

}  // namespace

TextWriter::TextWriter(const std::filesystem::path& path)
    : destination_(path), stream_(archive_write_new(), archive_write_free) {
  const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(),
                                                                            archive_entry_free);
  if (!stream_ || !entry) destination_.fail(system_cause(ENOMEM));
  archive_entry_set_filetype(entry.get(), AE_IFREG);

  check(archive_write_set_format_raw(stream_.get()));
  check(archive_write_add_filter(stream_.get(), filter_for(path)));
  // Otherwise the end would be padded with zeros, as for a tape.
  check(archive_write_set_bytes_in_last_block(stream_.get(), 1));
  check(archive_write_open_fd(stream_.get(), destination_.descriptor()));
  check(archive_write_header(stream_.get(), entry.get()));
}

void TextWriter::append(std::string_view bytes) {
  for (std::size_t done = 0; done < bytes.size(); done += flush_bytes) {
    pending_ += bytes.substr(done, flush_bytes);
    flush();
  }
}

void TextWriter::commit() {
  flush();
  check(archive_write_close(stream_.get()));
  destination_.commit();
}

void TextWriter::field(std::string_view word) { pending_.append(word) += ' '; }

void TextWriter::field(std::int64_t number) { append_number(pending_, number); }

void TextWriter::field(double number) { append_number(pending_, number); }

void TextWriter::field(std::complex<double> number) {
  field(number.real());
  field(number.imag());
}

void TextWriter::flush() {
  check(archive_write_data(stream_.get(), pending_.data(), pending_.size()));
  pending_.clear();
}

void TextWriter::check(la_ssize_t result) const {
  if (result >= 0) return;
  const int error = archive_errno(stream_.get());
  const char* message = archive_error_string(stream_.get());
  destination_.fail(error > 0 || message == nullptr ? system_cause(error) : message);
}

}  // namespace windrow::io
