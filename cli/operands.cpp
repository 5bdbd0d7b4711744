#include "operands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "progress_line.hpp"
#include "windrow/error.hpp"

namespace windrow::cli {
namespace {

io::ReadOptions shown_on(ProgressLine& line, const char* role) {
  if (!ProgressLine::is_wanted()) return {};
  return {.progress = [&line, role](std::int64_t read, std::int64_t total) {
    const std::string amount =
        total > 0 ? fmt::format("{}% of {}", 100 * read / total, total) : std::to_string(read);
    line.show(fmt::format("Reading {}: {} entries", role, amount));
  }};
}

/// No file has that name, and it is a family's name or has the form "word:size", perhaps misspelt.
bool names_problem(const std::string& text) {
  std::error_code ignored;
  if (std::filesystem::exists(text, ignored)) return false;
  const std::string name = text.substr(0, text.find(':'));
  const auto has_name = [&](const io::ProblemFamily& family) {
    return family.usage.starts_with(name + ":");
  };
  return std::ranges::any_of(io::problem_families(), has_name) ||
         (name != text && text.find_first_of("./\\") == std::string::npos);
}

}  // namespace

void check_standard_input(std::initializer_list<Input> inputs) {
  const char* reader = nullptr;
  for (const Input& input : inputs) {
    if (input.name != "-") continue;
    if (reader != nullptr) {
      throw Error(
          ErrorCode::invalid_argument,
          fmt::format("{} and {} cannot both come from standard input", reader, input.role));
    }
    reader = input.role;
  }
}

HostMatrix load_matrix(const std::string& name) {
  if (names_problem(name)) return io::generate(name);
  ProgressLine progress;
  return std::visit([](auto A) -> HostMatrix { return A; },
                    io::read_matrix(name, shown_on(progress, "A")));
}

io::AnyVector load_vector(const char* role, const std::string& name) {
  ProgressLine progress;
  return io::read_vector(name, shown_on(progress, role));
}

AnyMatrix build_matrix(const Device& device, const HostMatrix& host) {
  return std::visit([&](const auto& A) -> AnyMatrix { return Matrix(device, A.view()); }, host);
}

}  // namespace windrow::cli
