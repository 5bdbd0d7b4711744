#pragma once

// What a text means, given that it is valid. It checks nothing, and shares no code with the reader.

#include <algorithm>
#include <complex>
#include <cstdint>
#include <cstdlib>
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

/// The words in lower case, without comments. The banner's are there, but for "%%MatrixMarket".
inline std::vector<std::string> words_of(std::string text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  const char line_end = text.find('\n') == std::string::npos ? '\r' : '\n';
  std::vector<std::string> words;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line, line_end);) {
    line.erase(0, line.find_first_not_of(" \t\r"));
    for (const std::string banner : {"%%matrixmarket", "%matrixmarket", "%% matrixmarket"}) {
      if (words.empty() && line.starts_with(banner)) line.erase(0, banner.size());
    }
    line = line.substr(0, line.find_first_of("%#"));
    std::replace_if(
        line.begin(), line.end(), [](char c) { return c == '"' || c == ',' || c == ';'; }, ' ');
    std::istringstream fields(line);
    for (std::string word; fields >> word;) words.push_back(word);
  }
  return words;
}

inline PlainMatrix read_plainly(const std::string& text) {
  const std::vector<std::string> words = words_of(text);
  std::size_t next = 0;
  const auto real = [&] {
    std::string word = words.at(next++);
    std::replace(word.begin(), word.end(), 'd', 'e');
    return std::strtod(word.c_str(), nullptr);
  };
  const auto integer = [&] { return std::stoll(words.at(next++)); };

  PlainMatrix A;
  if (words.at(0) != "matrix") {
    for (A.cols = 1; next < words.size(); ++A.rows) A.entries.push_back({A.rows, 0, real()});
    return A;
  }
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
