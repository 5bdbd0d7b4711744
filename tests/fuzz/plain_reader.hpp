#pragma once

// What a text means, given that it is valid. It checks nothing, and shares no code with the reader.

#include <algorithm>
#include <complex>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

namespace windrow::fuzz {

struct PlainEntry {
  std::int64_t row;
  std::int64_t column;
  std::complex<double> value;
};

struct PlainMatrix {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::vector<PlainEntry> entries;  ///< Those listed, and then their mirror images.
};

/// In lower case, without comments and blank lines. A banner loses its "%%MatrixMarket".
struct PlainText {
  std::vector<std::string> lines;
  bool has_banner = false;

  explicit PlainText(std::string text) {
    if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    const char line_end = text.find('\n') == std::string::npos ? '\r' : '\n';
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line, line_end);) {
      line.erase(0, line.find_first_not_of(" \t\r"));
      for (const std::string banner : {"%%matrixmarket", "%matrixmarket", "%% matrixmarket"}) {
        if (!lines.empty() || !line.starts_with(banner)) continue;
        line.erase(0, banner.size());
        has_banner = true;
      }
      const std::string word = line.substr(0, line.find_first_of(" \t\r"));
      if (!line.empty() && line[0] != '%' && word != "#") lines.push_back(line);
    }
  }
};

/// The first word of a cell, if that is a real or a complex number.
inline std::optional<std::complex<double>> number_in(std::string cell) {
  const auto trim_front = [&] { cell.erase(0, cell.find_first_not_of(" \t\r")); };
  trim_front();
  cell.erase(cell.find_last_not_of(",; \t\r") + 1);
  if (cell.starts_with('"')) cell = cell.substr(1, cell.size() - 2);
  trim_front();
  cell = cell.substr(0, cell.find_first_of("% \t\r"));
  if (cell.starts_with('(')) cell = cell.substr(1, cell.size() - 2);
  std::replace(cell.begin(), cell.end(), 'd', 'e');
  char* rest = nullptr;
  const double first = std::strtod(cell.c_str(), &rest);
  if (rest == cell.c_str()) return std::nullopt;
  if (*rest == '\0') return first;
  const bool has_two_parts = *rest == '+' || *rest == '-';
  const double second = has_two_parts ? std::strtod(rest + (*rest == '+' ? 1 : 0), &rest) : 0;
  if (rest != std::string("j") && rest != std::string("i")) return std::nullopt;
  return has_two_parts ? std::complex(first, second) : std::complex(0.0, first);
}

inline PlainMatrix read_column(const std::vector<std::string>& lines) {
  const auto label_length = [](const std::string& line) {
    return line.find_first_of(",;", line[0] == '"' ? line.find('"', 1) : 0);
  };
  const std::string corner = lines.at(0).substr(0, label_length(lines[0]));
  const bool has_labels =
      corner.find_first_not_of("\" \t\r") == std::string::npos && corner != lines[0];
  PlainMatrix A{.cols = 1, .entries = {}};
  for (std::size_t i = has_labels || !number_in(lines[0]) ? 1 : 0; i < lines.size(); ++i) {
    const std::size_t start = has_labels ? label_length(lines[i]) + 1 : 0;
    A.entries.push_back({A.rows++, 0, number_in(lines[i].substr(start)).value()});
  }
  return A;
}

inline PlainMatrix read_plainly(const std::string& bytes) {
  const PlainText text(bytes);
  if (!text.has_banner) return read_column(text.lines);
  std::vector<std::string> words;
  for (const std::string& line : text.lines) {
    std::istringstream fields(line.substr(0, line.find_first_of("%#")));
    for (std::string word; fields >> word;) words.push_back(word);
  }
  std::size_t next = 0;
  const auto real = [&] {
    std::string word = words.at(next++);
    std::replace(word.begin(), word.end(), 'd', 'e');
    return std::strtod(word.c_str(), nullptr);
  };
  const auto integer = [&] { return std::stoll(words.at(next++)); };

  PlainMatrix A;
  const std::string& field = words.at(2);
  const std::string& symmetry = words.at(3);
  const bool skew = symmetry == "skew-symmetric";
  const auto value = [&] {
    return std::complex<double>{field == "pattern" ? 1 : real(), field == "complex" ? real() : 0};
  };
  next = 4;
  A.rows = integer();
  A.cols = integer();
  if (words[1] == "coordinate") {
    for (auto left = integer(); left > 0; --left) {
      A.entries.push_back({integer() - 1, integer() - 1, value()});
    }
  } else {
    for (std::int64_t j = 0; j < A.cols && A.rows > 0; ++j) {
      for (std::int64_t i = symmetry == "general" ? 0 : j; i < A.rows; ++i) {
        A.entries.push_back({i, j, skew && i == j ? 0 : value()});
      }
    }
  }
  if (symmetry == "general") return A;
  for (const auto& [i, j, a] : std::vector(A.entries)) {
    if (i != j) A.entries.push_back({j, i, skew ? -a : symmetry == "hermitian" ? std::conj(a) : a});
  }
  return A;
}

}  // namespace windrow::fuzz
