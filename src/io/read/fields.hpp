#pragma once

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "io/read/line_reader.hpp"
#include "io/read/text.hpp"

namespace windrow::io {

/// Takes a leading '+' and Fortran's 'D' for an exponent too.
std::optional<double> parse_real(std::string_view field);

/// For the end of a message about a field that makes no sense: what a person probably did, if that
/// shows.
std::string typing_hint(std::string_view field);

/// Takes the fields of the current line in turn. `what` names a field in messages.
///
/// The usual spelling of a number is parsed inline. Rare spellings and errors are out of line.
class Fields {
 public:
  explicit Fields(LineReader& lines) : Fields(lines, lines.line()) {}
  /// Only those in `part` of the line.
  Fields(LineReader& lines, std::string_view part)
      : lines_(lines), next_(part.data()), end_(part.data() + part.size()) {}

  /// A whole number from `least` to `most`.
  std::int64_t integer(const char* what, std::int64_t least, std::int64_t most) {
    skip_blanks();
    // So few digits cannot overflow, which makes this faster than from_chars.
    const char* const limit = next_ + std::min<std::ptrdiff_t>(end_ - next_, 18);
    const char* stop = next_;
    std::int64_t value = 0;
    for (; stop != limit && is_digit(*stop); ++stop) value = 10 * value + (*stop - '0');
    if (stop == next_ || !ends_field(stop) || value < least || value > most) {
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

  /// The same after a value, where a '%' with no remark after it is a unit, and not a comment.
  void expect_end_of_value(const char* expected) {
    skip_blanks();
    if (next_ != end_) check_text_after_value(expected);
  }

  /// What has not been taken.
  std::string_view rest() const { return {next_, end_}; }
  [[noreturn]] void refuse_percentage();

 private:
  void skip_blanks() {
    while (next_ != end_ && is_blank(*next_)) ++next_;
  }
  bool at_end() const { return next_ == end_ || is_comment(rest()); }
  bool ends_field(const char* at) const { return at == end_ || is_blank(*at) || *at == '%'; }

  std::int64_t unusual_integer(const char* what, std::int64_t least, std::int64_t most);
  double unusual_real(const char* what);
  void check_text_after_value(const char* expected);
  [[noreturn]] void refuse_extra_field(const char* expected);

  LineReader& lines_;
  const char* next_;
  const char* end_;
};

}  // namespace windrow::io
