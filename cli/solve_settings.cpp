#include "solve_settings.hpp"

#include <fmt/format.h>
#include <strings.h>

#include <cmath>
#include <initializer_list>
#include <string>

#include "windrow/error.hpp"

namespace windrow::cli {
namespace {

[[noreturn]] void refuse(const char* option, std::string_view given, std::string_view rule) {
  throw Error(ErrorCode::invalid_argument,
              fmt::format("{} is '{}', but must be {}", option, given, rule));
}

template <class Choice>
Choice parse(const char* option, std::string_view name, std::initializer_list<Choice> choices) {
  std::string known;
  for (const Choice choice : choices) {
    if (strcasecmp(std::string(name).c_str(), name_of(choice)) == 0) return choice;
    known += fmt::format("{}{}", known.empty() ? "" : ", ", name_of(choice));
  }
  refuse(option, name, "one of " + known);
}

void check_tolerance(const char* option, double tolerance) {
  if (std::isfinite(tolerance) && tolerance >= 0) return;
  refuse(option, fmt::to_string(tolerance), "a finite number, 0 or more");
}

}  // namespace

Method parse_method(std::string_view name) {
  return parse("--method", name, {Method::cg, Method::bicgstab, Method::gmres});
}

Preconditioning parse_preconditioning(std::string_view name) {
  using enum Preconditioning;
  return parse("--preconditioner", name, {none, jacobi, block_jacobi});
}

const char* name_of(Method method) {
  if (method == Method::cg) return "cg";
  return method == Method::bicgstab ? "bicgstab" : "gmres";
}

const char* name_of(Preconditioning preconditioning) {
  if (preconditioning == Preconditioning::none) return "none";
  return preconditioning == Preconditioning::jacobi ? "jacobi" : "block-jacobi";
}

const char* name_of(StopReason reason) {
  switch (reason) {
    case StopReason::converged:
      return "converged";
    case StopReason::zero_rhs:
      return "zero_rhs";
    case StopReason::iteration_limit:
      return "iteration_limit";
    case StopReason::stagnated:
      return "stagnated";
    case StopReason::breakdown:
      return "breakdown";
    case StopReason::indefinite:
      return "indefinite";
    case StopReason::not_finite:
      return "not_finite";
    case StopReason::zero_diagonal:
      return "zero_diagonal";
    case StopReason::not_symmetric:
      return "not_symmetric";
    case StopReason::cancelled:
      return "cancelled";
    case StopReason::callback_failed:
      return "callback_failed";
  }
  return "unknown";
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
