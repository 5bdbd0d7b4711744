#include "io/read/line_reader.hpp"

#include <cstring>
#include <span>

#include "io/read/foreign_formats.hpp"
#include "io/read/read_failure.hpp"
#include "windrow/array.hpp"

namespace windrow::io {

/// Clearing the whole buffer would take longer than reading such a file.
constexpr std::size_t small_file_bytes = 1 << 14;

LineReader::LineReader(InputFile& file) : file_(file), buffer_(small_file_bytes) {
  refill();
  if (!file_ended_) {
    detail::reserve(buffer_, max_line_bytes + 1);
    buffer_.resize(max_line_bytes + 1);
    unread_ = {buffer_.data(), small_file_bytes};
    refill();
  }
  if (const auto format = describe_foreign_format(unread_)) fail_at(1, *format);
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (unread_.starts_with(byte_order_mark)) unread_.remove_prefix(byte_order_mark.size());
  // Some spreadsheets on macOS end lines with CR alone. Elsewhere CR is a blank.
  if (unread_.find('\n') == std::string_view::npos &&
      unread_.find('\r') != std::string_view::npos) {
    line_end_ = '\r';
  }
}

void LineReader::refill() {
  if (text_allowed_ < 0) {
    refuse("comments and blanks go on for more than the limit of " +
           std::to_string(max_filler_bytes >> 20) + " MiB");
  }
  const std::size_t kept = unread_.size();
  if (kept > 0) std::memmove(buffer_.data(), unread_.data(), kept);
  try {
    const std::size_t size = kept + file_.read(std::span(buffer_).subspan(kept));
    unread_ = {buffer_.data(), size};
    file_ended_ = size < buffer_.size();
    text_allowed_ =
        std::min(text_allowed_, max_filler_bytes) - static_cast<std::int64_t>(size - kept);
  } catch (const ReadFailure& failure) {
    file_.fail(failure.what(), line_number_ + 1);
  }
}

bool LineReader::refill_and_take_line() {
  if (!file_ended_) refill();
  if (unread_.empty()) return false;
  const std::size_t length = std::min(unread_.find(line_end_), unread_.size());
  if (length > max_line_bytes) {
    file_.fail("the line is longer than the limit of " + std::to_string(max_line_bytes) + " bytes",
               line_number_ + 1);
  }
  take_line(length);
  return true;
}

void LineReader::finish() {
  try {
    file_.finish();
  } catch (const ReadFailure& failure) {
    file_.fail(failure.what(), line_number_);
  }
}

void LineReader::fail_at(std::int64_t line_number, const std::string& cause) {
  // A damaged stream can give nonsense long before its checksum fails. Then damage is the cause.
  try {
    if (file_.compressed()) file_.finish();
  } catch (const ExpansionFailure&) {
    file_.fail(cause, line_number);
  } catch (const ReadFailure& failure) {
    file_.fail(failure.what(), line_number_);
  }
  file_.fail(cause, line_number);
}

}  // namespace windrow::io
