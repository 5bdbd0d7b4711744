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

}  // namespace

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

HostMatrix load_matrix(const std::string& name, const io::MemoryNeed& memory_need) {
  if (names_problem(name)) return io::generate(name, memory_need);
  ProgressLine progress;
  io::ReadOptions options = shown_on(progress, "A");
  options.memory_need = memory_need;
  return std::visit([](auto A) -> HostMatrix { return A; }, io::read_matrix(name, options));
}

io::AnyVector load_vector(const char* role, const std::string& name) {
  ProgressLine progress;
  return io::read_vector(name, shown_on(progress, role));
}

io::AnyVectors load_vectors(const char* role, const std::string& name) {
  ProgressLine progress;
  io::AnyVectors vectors = io::read_vectors(name, shown_on(progress, role));
  if (vectors.count > 0) return vectors;
  throw Error(ErrorCode::invalid_argument, fmt::format("{} ({}) has no column", role, name));
}

void check_length(const char* role, const std::string& name, const io::AnyVector& vector,
                  std::int64_t needed, const std::string& reason) {
  const auto check = [&](const auto& values) {
    if (std::ssize(values) == needed) return;
    const bool may_have_header = std::ssize(values) == needed + 1 && values.front() == 0.0;
    throw Error(ErrorCode::invalid_argument,
                fmt::format("{} ({}) has length {}, but {}{}", role, name, values.size(), reason,
                            may_have_header ? "; if its first 0 is the header that pandas gives a "
                                              "nameless column, save it with header=False"
                                            : ""));
  };
  std::visit(check, vector);
}

void check_length(const char* role, const std::string& name, const io::AnyVectors& vectors,
                  std::int64_t needed, const std::string& reason) {
  if (vectors.count == 1) return check_length(role, name, vectors.values, needed, reason);
  const std::int64_t rows =
      std::visit([](const auto& all) { return std::ssize(all); }, vectors.values) / vectors.count;
  if (rows == needed) return;
  throw Error(ErrorCode::invalid_argument,
              fmt::format("{} ({}) has {} rows, but {}{}", role, name, rows, reason,
                          vectors.count == needed ? "; save each vector as a column" : ""));
}

AnyMatrix build_matrix(const Device& device, const HostMatrix& host) {
  return std::visit([&](const auto& A) -> AnyMatrix { return Matrix(device, A.view()); }, host);
}

}  // namespace windrow::cli
