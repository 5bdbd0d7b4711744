#pragma once

#include <optional>
#include <string>

#include "solve_settings.hpp"
#include "windrow/block_view.hpp"
#include "windrow/device.hpp"

namespace windrow::cli {

enum ExitStatus { done = 0, not_converged = 1, bad_input = 2, other_failure = 3 };

/// Which of A, its transpose and its conjugate transpose a product takes.
enum class Form { plain, transposed, conjugate_transposed };

/// What the user asked for. Each command reads the members that it has options for.
struct Request {
  std::string matrix;
  std::optional<std::string> vector;
  std::optional<std::string> guess;
  std::optional<std::string> near_null_space;
  std::optional<std::string> null_space;
  std::optional<std::string> output;
  Form form = Form::plain;
  std::optional<BlockShape> block;
  std::optional<std::string> plot;
  bool json = false;
  SolveSettings solver;
};

ExitStatus run_multiply(const Device& device, const Request& request);
ExitStatus run_solve(const Device& device, const Request& request);
ExitStatus run_info(const Device& device, const Request& request);
ExitStatus run_bench(const Device& device, const Request& request);

}  // namespace windrow::cli
