#include "operands.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <string_view>

namespace windrow::cli {
namespace {

/// One line on standard error that follows a long read and is then erased. Only a terminal gets it.
class ProgressLine {
 public:
  explicit ProgressLine(std::string_view subject) : subject_(subject) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() {
    if (shown_) std::fputs(erase_line, stderr);
  }

  io::ReadOptions read_options() {
    if (isatty(STDERR_FILENO) == 0) return {};
    return {.progress = [this](std::int64_t done, std::int64_t total) { show(done, total); }};
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds interval{250};
  static constexpr const char* erase_line = "\r\x1b[K";

  void show(std::int64_t done, std::int64_t total) {
    if (Clock::now() < due_) return;
    const std::string amount =
        total > 0 ? fmt::format("{}% of {}", 100 * done / total, total) : std::to_string(done);
    std::fputs(fmt::format("{}Reading {}: {} entries", erase_line, subject_, amount).c_str(),
               stderr);
    shown_ = true;
    due_ = Clock::now() + interval;
  }

  std::string_view subject_;
  Clock::time_point due_ = Clock::now() + interval;
  bool shown_ = false;
};

}  // namespace

HostMatrix load_matrix(const std::string& name) {
  if (io::names_problem(name)) return io::generate(name);
  ProgressLine progress("A");
  return std::visit([](auto A) -> HostMatrix { return A; },
                    io::read_matrix(name, progress.read_options()));
}

io::AnyVector load_vector(const std::string& name) {
  ProgressLine progress("x");
  return io::read_vector(name, progress.read_options());
}

AnyMatrix build_matrix(const Device& device, const HostMatrix& host) {
  return std::visit([&](const auto& A) -> AnyMatrix { return Matrix(device, A.view()); }, host);
}

}  // namespace windrow::cli
