#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/read/input_file.hpp"
#include "io/read/limits.hpp"
#include "io/read/text.hpp"

namespace windrow::io {

/// Streams the lines of a text file through a fixed buffer, and reports errors at them.
class LineReader {
 public:
  /// Refuses a file that is in another known format.
  explicit LineReader(InputFile& file);

  /// Moves to the next line that is not blank, and returns whether there is one.
  bool next_line() {
    while (next_raw_line()) {
      while (!line_.empty() && is_blank(line_.front())) line_.remove_prefix(1);
      if (!line_.empty()) return true;
    }
    return false;
  }

  /// The same, and it passes over comments too.
  bool next_data_line() {
    while (next_line()) {
      if (is_comment(line_)) continue;
      text_allowed_ += text_bytes_per_entry;
      return true;
    }
    return false;
  }

  /// Without its leading blanks. It is valid until the next move.
  std::string_view line() const { return line_; }
  std::int64_t line_number() const { return line_number_; }

  /// Call it after the last line, to check the archive around the text.
  void finish();

  /// Throws "file:line: cause". Line 0 stands for the whole file.
  [[noreturn]] void fail_at(std::int64_t line_number, const std::string& cause);
  [[noreturn]] void fail(const std::string& cause) { fail_at(line_number_, cause); }
  /// The same for a limit, at once: it does not look for damage further on.
  [[noreturn]] void refuse(const std::string& cause) const { file_.fail(cause, line_number_); }

 private:
  bool next_raw_line() {
    const std::size_t end = unread_.find(line_end_);
    if (end == std::string_view::npos) return refill_and_take_line();
    take_line(end);
    return true;
  }

  void take_line(std::size_t length) {
    line_ = unread_.substr(0, length);
    unread_.remove_prefix(std::min(length + 1, unread_.size()));
    ++line_number_;
  }

  bool refill_and_take_line();
  void refill();

  InputFile& file_;
  std::vector<char> buffer_;
  std::string_view unread_;
  std::string_view line_;
  std::int64_t line_number_ = 0;
  std::int64_t text_allowed_ = max_filler_bytes;  ///< Reading spends it, and entries earn it.
  char line_end_ = '\n';
  bool file_ended_ = false;
};

}  // namespace windrow::io
