#include "report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <concepts>
#include <initializer_list>
#include <nlohmann/json.hpp>
#include <string_view>

namespace windrow::cli {
namespace {

template <class T>
Report describe_matrix(const std::string& name, const Matrix<T>& A) {
  return {{"matrix", name, "Matrix"},
          {"rows", A.rows(), "Rows"},
          {"cols", A.cols(), "Columns"},
          {"entries", A.entries(), "Entries"},
          {"field", std::string(std::same_as<T, Complex> ? "complex" : "real"), "Field"}};
}

using Json = nlohmann::ordered_json;

Json json_of(const std::vector<EncodingShare>& shares) {
  Json list = Json::array();
  for (const EncodingShare& share : shares) {
    list.push_back({{"name", share.name}, {"rows", share.rows}, {"entries", share.entries}});
  }
  return list;
}

Json json_of(const std::vector<SolveReport>& reports) {
  Json list = Json::array();
  for (const SolveReport& report : reports) {
    list.push_back({{"converged", report.converged()},
                    {"reason", reason_name(report.reason)},
                    {"iterations", report.iterations},
                    {"residual", report.residual},
                    {"relative_residual", report.relative_residual}});
  }
  return list;
}

template <class Plain>
Json json_of(const Plain& value) {
  return value;
}

Json json_of(const Fact& fact) {
  return std::visit([](const auto& value) { return json_of(value); }, fact.value);
}

/// A file's name need not be UTF-8.
std::string dump(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace);
}

std::string as_json(const Report& report) {
  Json object;
  for (const Fact& fact : report) {
    if (!fact.key.empty()) object[fact.key] = json_of(fact);
  }
  return dump(object) + "\n";
}

std::string as_table(const Report& report) {
  std::size_t width = 0;
  for (const Fact& fact : report) width = std::max(width, fact.label.size());
  std::string table;
  for (const Fact& fact : report) {
    if (fact.label.empty()) continue;
    const auto* string = std::get_if<std::string>(&fact.value);
    const std::string plain = string != nullptr ? printable(*string) : dump(json_of(fact));
    table += fmt::format("{:{}}  {}\n", fact.label, width, fact.text.empty() ? plain : fact.text);
  }
  return table;
}

/// Three digits of an amount in the first unit. Each unit is 1,000 times the one before.
std::string with_unit(double amount, std::initializer_list<const char*> units) {
  const auto* unit = units.begin();
  for (; amount >= 999.5 && unit + 1 != units.end(); ++unit) amount /= 1000;
  return fmt::format("{:.3g} {}", amount, *unit);
}

}  // namespace

Report describe(const Device& device, const Request& request, const AnyMatrix& matrix) {
  Report report =
      std::visit([&](const auto& A) { return describe_matrix(request.matrix, A); }, matrix);
  report.push_back({"device", device.name()});
  report.push_back({"device_description", device.description(), "Device"});
  return report;
}

void print(const Report& report, bool json, std::FILE* stream) {
  fmt::print(stream, "{}", json ? as_json(report) : as_table(report));
}

std::string format_bytes(double bytes) { return with_unit(bytes, {"B", "kB", "MB", "GB", "TB"}); }

std::string format_seconds(double seconds) {
  return with_unit(seconds * 1e9, {"ns", "us", "ms", "s"});
}

std::string format_share(const EncodingShare& share, std::int64_t entries) {
  const double percent = 100 * static_cast<double>(share.entries) / static_cast<double>(entries);
  return fmt::format("{}% {}", percent < 0.05 ? "<0.1" : fmt::format("{:.1f}", percent),
                     share.name);
}

std::string printable(const std::string& text) {
  std::string valid = Json::parse(dump(text)).get<std::string>();
  constexpr std::string_view replacement = "\uFFFD";
  for (std::size_t at = 0; at < valid.size(); ++at) {
    const std::string_view rest = std::string_view(valid).substr(at);
    // UTF-8 sorts as its code points do.
    if (rest < " " || rest[0] == '\x7F')
      valid.replace(at, 1, replacement);
    else if (rest >= "\xC2\x80" && rest < "\u00A0")
      valid.replace(at, 2, replacement);
    else if (rest >= "\xEF\xBF\xBE" && rest < "\xF0")
      valid.replace(at, 3, replacement);
  }
  return valid;
}

}  // namespace windrow::cli
