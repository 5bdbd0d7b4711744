#pragma once

#include <fast_float/fast_float.h>

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "io/read/line_reader.hpp"
#include "io/read/text.hpp"

namespace windrow::io {

/// Takes the fields of the current line in turn. `what` names a field in messages.
///
/// The usual spelling of a number is parsed inline. Rare spellings and errors are out of line.
class Fields {
 public:
  explicit Fields(LineReader& lines, std::size_t start = 0)
      : lines_(lines),
        next_(lines.line().data() + start),
        end_(lines.line().data() + lines.line().size()) {}

  /// A whole number from `least` to `most`.
  std::int64_t integer(const char* what, std::int64_t least, std::int64_t most) {
    skip_blanks();
    std::int64_t value = 0;
    const auto [stop, error] = std::from_chars(next_, end_, value);
    if (error != std::errc() || !ends_field(stop) || value < least || value > most) {
      return unusual_integer(what, least, most);
    }
    next_ = stop;
    return value;
  }

  double real(const char* what) {
    skip_blanks();
    double value = 0;
    const auto [stop, error] = fast_float::from_chars(next_, end_, value);
    if (error != std::errc() || !ends_field(stop)) return unusual_real(what);
    next_ = stop;
    return value;
  }

  /// Any field; it must be there.
  std::string_view word(const char* what);

  /// `expected` says what the line should have held.
  void expect_end(const char* expected) {
    skip_blanks();
    if (!at_end()) refuse_extra_field(expected);
  }

 private:
  void skip_blanks() {
    while (next_ != end_ && is_blank(*next_)) ++next_;
  }
  bool at_end() const { return next_ == end_ || starts_comment(*next_); }
  // Only '%' ends a field that it touches, or Windows's "1.#INF" would be read as 1.
  bool ends_field(const char* at) const { return at == end_ || is_blank(*at) || *at == '%'; }

  std::int64_t unusual_integer(const char* what, std::int64_t least, std::int64_t most);
  double unusual_real(const char* what);
  [[noreturn]] void refuse_extra_field(const char* expected);

  LineReader& lines_;
  const char* next_;
  const char* end_;
};

}  // namespace windrow::io
