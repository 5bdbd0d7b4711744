#include "solve_settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <strings.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "windrow/error.hpp"

namespace windrow::cli {
namespace {

[[noreturn]] void refuse(const char* option, std::string_view given, std::string_view rule) {
  throw Error(ErrorCode::invalid_argument,
              fmt::format("{} is '{}', but must be {}", option, given, rule));
}

std::optional<std::string> parse(const char* option, std::string_view name,
                                 const std::vector<std::string>& names) {
  std::string spelt(name);
  std::ranges::replace(spelt, '_', '-');
  const std::vector<std::string> choices = or_auto(names);
  for (const std::string& choice : choices) {
    if (strcasecmp(spelt.c_str(), choice.c_str()) == 0)
      return choice == "auto" ? std::nullopt : std::optional(choice);
  }
  refuse(option, name, fmt::format("one of {}", fmt::join(choices, ", ")));
}

void check_tolerance(const char* option, double tolerance) {
  if (std::isfinite(tolerance) && tolerance >= 0) return;
  refuse(option, fmt::to_string(tolerance), "a finite number, 0 or more");
}

}  // namespace

std::vector<std::string> or_auto(std::vector<std::string> names) {
  names.insert(names.begin(), "auto");
  return names;
}

std::optional<Method> parse_method(std::string_view name) {
  const std::optional<std::string> spelt = parse("--method", name, method_names());
  return spelt ? std::optional(method_named(*spelt)) : std::nullopt;
}

std::optional<std::string> parse_preconditioning(std::string_view name) {
  return parse("--preconditioner", name, preconditioner_names());
}

void check_ranges(const SolveSettings& settings) {
  check_tolerance("--rtol", settings.rtol);
  check_tolerance("--atol", settings.atol);
  check_tolerance("--drop-tolerance",
                  settings.choices.preconditioner_options.drop_tolerance.value_or(0));
  if (settings.max_iterations < 0) {
    refuse("--max-iterations", std::to_string(settings.max_iterations), "0 or more");
  }
  if (settings.choices.gmres.restart < 1 ||
      settings.choices.gmres.restart > GmresOptions::longest_restart) {
    refuse("--restart", std::to_string(settings.choices.gmres.restart),
           fmt::format("from 1 to {}", GmresOptions::longest_restart));
  }
}

}  // namespace windrow::cli
