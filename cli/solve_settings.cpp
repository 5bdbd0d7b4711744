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

std::string parse(const char* option, std::string_view name,
                  const std::vector<std::string>& choices) {
  std::string spelt(name);
  std::ranges::replace(spelt, '_', '-');
  for (const std::string& choice : choices) {
    if (strcasecmp(spelt.c_str(), choice.c_str()) == 0) return choice;
  }
  refuse(option, name, fmt::format("one of {}", fmt::join(choices, ", ")));
}

void check_tolerance(const char* option, double tolerance) {
  if (std::isfinite(tolerance) && tolerance >= 0) return;
  refuse(option, fmt::to_string(tolerance), "a finite number, 0 or more");
}

}  // namespace

Method parse_method(std::string_view name) {
  return method_named(parse("--method", name, method_names()));
}

std::string parse_preconditioning(std::string_view name) {
  return parse("--preconditioner", name, preconditioner_names());
}

void check_ranges(const SolveSettings& settings) {
  check_tolerance("--rtol", settings.rtol);
  check_tolerance("--atol", settings.atol);
  if (settings.max_iterations < 0) {
    refuse("--max-iterations", std::to_string(settings.max_iterations), "0 or more");
  }
  if (settings.gmres.restart < 1 || settings.gmres.restart > GmresOptions::longest_restart) {
    refuse("--restart", std::to_string(settings.gmres.restart),
           fmt::format("from 1 to {}", GmresOptions::longest_restart));
  }
}

}  // namespace windrow::cli
