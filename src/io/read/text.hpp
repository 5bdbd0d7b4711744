#pragma once

// Small steps on text that ignore the locale.

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace windrow::io {

constexpr bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_ascii(char c) { return (c & 0x80) == 0; }

/// '%' is the format's own, and NumPy and Octave write "# ". A spreadsheet's "#N/A" is no comment,
/// or a value would go missing in silence. `text` is not empty.
constexpr bool is_comment(std::string_view text) {
  return text[0] == '%' || (text[0] == '#' && (text.size() == 1 || is_blank(text[1])));
}

inline std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

/// A piece of a file for a message: short, with look-alike and control bytes spelt out.
inline std::string excerpt(std::string_view text) {
  constexpr std::size_t most_shown = 60;
  constexpr std::string_view hex = "0123456789ABCDEF";
  std::string shown;
  for (const char c : text.substr(0, most_shown)) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte >= ' ' && byte <= '~') {
      shown += c;
    } else {
      shown += {'\\', 'x', hex[byte / 16], hex[byte % 16]};
    }
  }
  return text.size() > most_shown ? shown + "..." : shown;
}

inline std::string quote(std::string_view text) { return '\'' + excerpt(text) + '\''; }

inline constexpr std::size_t most_members_listed = 5;

/// The first files of an archive, for a message.
inline std::string listing(const std::vector<std::string>& members) {
  if (members.empty()) return "no files";
  std::string text = quote(members[0]);
  for (std::size_t i = 1; i < std::min(members.size(), most_members_listed); ++i) {
    text += ", " + quote(members[i]);
  }
  return members.size() > most_members_listed ? text + " and more" : text;
}

}  // namespace windrow::io
