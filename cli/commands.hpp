#pragma once

#include <optional>
#include <string>

#include "windrow/block_view.hpp"
#include "windrow/device.hpp"

namespace windrow::cli {

/// Which of A, its transpose and its conjugate transpose a product takes.
enum class Form { plain, transposed, conjugate_transposed };

/// What the user asked for. Each command reads the members that it has options for.
struct Request {
  std::string matrix;
  std::optional<std::string> vector;
  std::string output = "-";
  Form form = Form::plain;
  std::optional<BlockShape> block;
  std::optional<std::string> plot;
  bool json = false;
};

void run_multiply(const Device& device, const Request& request);
void run_info(const Device& device, const Request& request);
void run_bench(const Device& device, const Request& request);

}  // namespace windrow::cli
