#include "io/read/plain_vector.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "io/host_memory.hpp"
#include "io/read/fields.hpp"
#include "io/read/progress.hpp"

namespace windrow::io {
namespace {

constexpr std::string_view separators = ",;";

/// A column saved as CSV may have a separator after each cell, and quotes around it.
std::string_view bare_cell(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r"), text.size()));
  text = text.substr(0, text.find_last_not_of(",; \t\r") + 1);
  const bool quoted = text.size() > 1 && text.starts_with('"') && text.ends_with('"');
  return quoted ? text.substr(1, text.size() - 2) : text;
}

/// Where the first cell of a line ends, or npos if no separator follows it.
std::size_t first_separator(std::string_view line) {
  return line.find_first_of(separators, line.starts_with('"') ? line.find('"', 1) : 0);
}

/// As in "(1+2j)", "-2j" or "1+2i". Older versions of NumPy write "(1+-2j)".
std::optional<std::complex<double>> parse_complex(std::string_view text) {
  if (text.starts_with('(') && text.ends_with(')')) text = text.substr(1, text.size() - 2);
  if (!text.ends_with('j') && !text.ends_with('i')) return std::nullopt;
  text.remove_suffix(1);
  std::size_t sign = text.find_first_of("+-", 1);
  if (sign != std::string_view::npos && (text[sign - 1] == 'e' || text[sign - 1] == 'E')) {
    sign = text.find_first_of("+-", sign + 1);
  }
  const bool has_real_part = sign != std::string_view::npos;
  const auto real = has_real_part ? parse_real(text.substr(0, sign)) : 0.0;
  if (has_real_part) text.remove_prefix(text[sign] == '+' ? sign + 1 : sign);
  const auto imaginary = parse_real(text);
  if (!real || !imaginary) return std::nullopt;
  return std::complex(*real, *imaginary);
}

/// A mistyped or missing first value must not pass for a name, or it would be dropped in silence.
bool is_column_name(std::string_view cell) {
  constexpr std::array values{"na", "n/a", "null", "none", "missing", "true", "false", "∞"};
  const std::string word = lower_case(cell.substr(0, cell.find_first_of(" \t\r%")));
  if (word.empty() || parse_real(word) || parse_complex(word)) return false;
  if (std::find(values.begin(), values.end(), word) != values.end()) return false;
  // Outside ASCII it may be a letter, or a typographic minus or a currency before a number.
  if (!is_ascii(word[0])) return std::none_of(cell.begin(), cell.end(), is_digit);
  return (word[0] >= 'a' && word[0] <= 'z') || word[0] == '_';
}

enum class Heading { none, name, labels_and_name };

Heading heading_of(LineReader& lines) {
  const std::string_view line = lines.line();
  const std::size_t end = std::min(first_separator(line), line.size());
  const std::string_view first = bare_cell(line.substr(0, end));
  const std::string_view rest = bare_cell(line.substr(std::min(end + 1, line.size())));
  if (is_column_name(first)) {
    if (rest.empty()) return Heading::name;
    lines.fail("the header " + quote(line) + " names several columns; save only the values");
  }
  // pandas and R leave the cell above their row labels empty. pandas calls a nameless column 0.
  const bool has_labels = first.empty() && (rest == "0" || is_column_name(rest));
  return has_labels ? Heading::labels_and_name : Heading::none;
}

std::string_view after_label(LineReader& lines) {
  const std::size_t end = first_separator(lines.line());
  if (end == std::string_view::npos) {
    lines.fail("the header has a column of row labels, but this line has only one column");
  }
  return lines.line().substr(end + 1);
}

[[noreturn]] void refuse_value(LineReader& lines, std::string_view word) {
  if (word.find_first_of(separators) == std::string_view::npos) {
    lines.fail("the value " + quote(word) + " is not a number" + typing_hint(word));
  }
  lines.fail(quote(word) + " holds several columns, a decimal comma or grouped digits; " +
             "save one number a line, with a decimal point and without row labels");
}

/// With no declared size to check, the limits apply as the numbers arrive.
template <class T>
void append_within_limits(std::vector<T>& x, T value, const LineReader& lines) {
  if (std::ssize(x) == max_dimension) {
    lines.refuse("there are more numbers than the limit of " + std::to_string(max_dimension));
  }
  if (x.size() == x.capacity()) {
    const std::int64_t while_copying = std::ssize(x) + grown_capacity(std::ssize(x), 0);
    if (const auto shortage = memory_shortage(static_cast<double>(while_copying) * sizeof(T))) {
      lines.refuse("reading more than " + std::to_string(x.size()) + " numbers " + *shortage);
    }
  }
  append(x, value);
}

/// Real until a complex number arrives.
class Numbers {
 public:
  void add(std::string_view word, LineReader& lines) {
    if (const std::optional<double> real = parse_real(word)) {
      if (complex_.empty()) return append_within_limits(real_, *real, lines);
      return append_within_limits(complex_, {*real, 0}, lines);
    }
    const std::optional<std::complex<double>> value = parse_complex(word);
    if (!value) refuse_value(lines, word);
    for (const double real : std::exchange(real_, {})) {
      append_within_limits(complex_, {real, 0}, lines);
    }
    append_within_limits(complex_, *value, lines);
  }

  std::int64_t size() const { return std::ssize(real_) + std::ssize(complex_); }

  AnyVector take() {
    if (complex_.empty()) return std::move(real_);
    return std::move(complex_);
  }

 private:
  std::vector<double> real_;
  std::vector<std::complex<double>> complex_;
};

}  // namespace

AnyVector read_plain_vector(LineReader& lines, const ReadOptions& options) {
  const Heading heading = heading_of(lines);
  if (heading != Heading::none && !lines.next_data_line()) {
    lines.fail("the file holds a column's name, but no numbers");
  }
  Numbers numbers;
  do {
    const bool has_label = heading == Heading::labels_and_name;
    Fields fields(lines, bare_cell(has_label ? after_label(lines) : lines.line()));
    numbers.add(fields.word("value"), lines);
    // Such a file is not bound by Matrix Market, where "50% more" is 50 and a comment.
    if (fields.rest().starts_with('%')) fields.refuse_percentage();
    fields.expect_end_of_value(
        "one number, and no row label, since the file has no %%MatrixMarket banner");
    report_progress(options, numbers.size(), 0);
  } while (lines.next_data_line());
  lines.finish();
  return numbers.take();
}

}  // namespace windrow::io
