#include "io/read/fields.hpp"

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>

namespace windrow::io {
namespace {

std::string_view without_plus(std::string_view field) {
  return field.starts_with('+') && !field.starts_with("+-") ? field.substr(1) : field;
}

bool has_decimal_comma(std::string_view field) {
  std::string text(field);
  std::replace(text.begin(), text.end(), ',', '.');
  return !field.ends_with(',') && text != field && parse_real(text).has_value();
}

}  // namespace

std::optional<double> parse_real(std::string_view field) {
  const auto parse = [](std::string_view text) -> std::optional<double> {
    double value = 0;
    const char* end = text.data() + text.size();
    const auto [stop, error] = fast_float::from_chars(text.data(), end, value);
    // A number out of range has been rounded to zero or infinity, which is wanted.
    if (error == std::errc::invalid_argument || stop != end) return std::nullopt;
    return value;
  };
  if (const std::optional<double> usual = parse(field)) return usual;
  std::string text = lower_case(without_plus(field));
  std::replace(text.begin(), text.end(), 'd', 'e');
  return parse(text);
}

std::string typing_hint(std::string_view field) {
  if (field.find_first_of(",;") != std::string_view::npos) {
    return "; separate fields with spaces or tabs, and leave digits ungrouped";
  }
  if (!std::all_of(field.begin(), field.end(), is_ascii)) {
    return "; it has characters outside ASCII, such as a typographic minus or space";
  }
  return "";
}

std::string_view Fields::word(const char* what) {
  skip_blanks();
  if (at_end()) lines_.fail(std::string("the line ends before the ") + what);
  const char* first = next_;
  while (!ends_field(next_)) ++next_;
  return {first, static_cast<std::size_t>(next_ - first)};
}

std::int64_t Fields::unusual_integer(const char* what, std::int64_t least, std::int64_t most) {
  const std::string_view field = word(what);
  const std::string_view digits = without_plus(field);
  const std::string subject = std::string("the ") + what + " " + quote(field);

  std::int64_t value = 0;
  const char* end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, value);
  if (error == std::errc::invalid_argument || stop != end) {
    lines_.fail(subject + " is not written as a whole number" + typing_hint(field));
  }
  if (error == std::errc() && value == 0 && least == 1) {
    lines_.fail(std::string("the ") + what + " is 0, but Matrix Market counts from 1");
  }
  if (error != std::errc() || value < least || value > most) {
    lines_.fail(subject + " is out of the range " + std::to_string(least) + " to " +
                std::to_string(most));
  }
  return value;
}

double Fields::unusual_real(const char* what) {
  const std::string_view field = word(what);
  if (const std::optional<double> value = parse_real(field)) return *value;
  const std::string subject = std::string("the ") + what + " " + quote(field);
  if (has_decimal_comma(field)) {
    lines_.fail(subject + " seems to have a decimal comma; write a decimal point, and no commas");
  }
  lines_.fail(subject + " is not a number" + typing_hint(field));
}

void Fields::check_text_after_value(const char* expected) {
  const bool has_remark = rest().find_first_not_of(" \t\r,;", 1) != std::string_view::npos;
  if (*next_ == '%' && !has_remark) refuse_percentage();
  expect_end(expected);
}

void Fields::refuse_percentage() {
  lines_.fail(quote(lines_.line()) + " seems to hold a percentage; write 50% as 0.5 or as 50");
}

void Fields::refuse_extra_field(const char* expected) {
  lines_.fail("unexpected " + quote(word("field")) + "; the line should hold only " + expected);
}

}  // namespace windrow::io
