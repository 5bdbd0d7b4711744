#include "report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <concepts>
#include <initializer_list>
#include <nlohmann/json.hpp>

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

std::string as_json(const Report& report) {
  using Json = nlohmann::ordered_json;
  Json object;
  for (const Fact& fact : report) {
    std::visit([&](const auto& value) { object[fact.key] = value; }, fact.value);
  }
  // A file's name need not be UTF-8.
  return object.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string as_table(const Report& report) {
  std::size_t width = 0;
  for (const Fact& fact : report) width = std::max(width, fact.label.size());
  std::string table;
  for (const Fact& fact : report) {
    if (fact.label.empty()) continue;
    const std::string plain =
        std::visit([](const auto& value) { return fmt::to_string(value); }, fact.value);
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

void print(const Report& report, bool json) {
  fmt::print("{}", json ? as_json(report) : as_table(report));
}

std::string format_bytes(double bytes) { return with_unit(bytes, {"B", "kB", "MB", "GB", "TB"}); }

std::string format_seconds(double seconds) {
  return with_unit(seconds * 1e9, {"ns", "us", "ms", "s"});
}

}  // namespace windrow::cli
