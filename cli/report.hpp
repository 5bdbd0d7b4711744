#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <string>
#include <variant>
#include <vector>

#include "commands.hpp"
#include "operands.hpp"

namespace windrow::cli {

/// One finding, as programs and as people get it.
struct Fact {
  std::string key;  ///< Without one, it is in the table alone.
  std::variant<std::nullptr_t, bool, std::int64_t, double, std::string, std::vector<std::string>,
               std::vector<EncodingShare>, std::vector<SolveReport>>
      value;
  std::string label = {};  ///< Without one, it is in the JSON alone.
  std::string text = {};   ///< Without one, the value is shown as it is.
};

using Report = std::vector<Fact>;

/// What every report begins with: the matrix and the device.
Report describe(const Device& device, const Request& request, const AnyMatrix& matrix);

/// Prints a table of two columns, or one JSON object.
void print(const Report& report, bool json, std::FILE* stream = stdout);

/// As in "12.3 MB", with 1,000 as the step.
std::string format_bytes(double bytes);
/// As in "45.6 us".
std::string format_seconds(double seconds);
/// As in "98.5% diagonals", of so many entries in all.
std::string format_share(const EncodingShare& share, std::int64_t entries);

/// With the replacement character for bytes that are not UTF-8, for control characters, which a
/// terminal would obey, and for U+FFFE and U+FFFF. What is left is valid in XML.
std::string printable(const std::string& text);

}  // namespace windrow::cli
