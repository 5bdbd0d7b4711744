// windrow solve: x from A x = b, and how the solve went.

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "block_option.hpp"
#include "commands.hpp"
#include "convergence_plot.hpp"
#include "report.hpp"
#include "solution.hpp"
#include "svg.hpp"
#include "windrow/error.hpp"

namespace windrow::cli {
namespace {

[[noreturn]] void refuse(const std::string& cause) {
  throw Error(ErrorCode::invalid_argument, cause);
}

/// Without -o, x goes to standard output, unless a person or the JSON is there.
std::optional<std::string> destination_of_x(const Request& request) {
  if (request.output || request.json || isatty(STDOUT_FILENO) != 0) return request.output;
  return "-";
}

bool is_standard_output(const std::string& path) {
  struct stat file {};
  struct stat output {};
  return path == "-" || (stat(path.c_str(), &file) == 0 && fstat(STDOUT_FILENO, &output) == 0 &&
                         file.st_dev == output.st_dev && file.st_ino == output.st_ino);
}

bool is_same_place(const std::string& first, const std::string& second) {
  const auto resolved = [](const std::string& path) {
    std::error_code error;
    const auto place = std::filesystem::weakly_canonical("." / std::filesystem::path(path), error);
    return error ? std::filesystem::path(path) : place;
  };
  return resolved(first) == resolved(second);
}

void check_usage(const Request& request) {
  if (request.output && request.plot && is_same_place(*request.output, *request.plot)) {
    refuse("-o and --plot both name " + *request.plot + ", so the plot would replace x");
  }
  check_ranges(request.solver);
  if (request.solver.preconditioning == Preconditioning::block_jacobi && !request.block) {
    refuse("--preconditioner block-jacobi needs the size of its blocks, as in --block 3x3");
  }
  check_standard_input(
      {{"A", request.matrix}, {"b", request.vector}, {"the guess", request.guess}});
}

/// The matrix comes last, so that a mistake elsewhere does not wait for a long read.
LinearSystem load_system(const Device& device, const Request& request) {
  std::optional<io::AnyVector> b;
  std::optional<io::AnyVector> guess;
  if (request.vector) b = load_vector("b", *request.vector);
  if (request.guess) guess = load_vector("the guess", *request.guess);
  AnyMatrix A = build_matrix(device, load_matrix(request.matrix));

  const VectorLengths lengths =
      std::visit([](const auto& given) { return vector_lengths(given, Form::plain); }, A);
  const std::string shape = fmt::format("A ({}) is {} x {}", request.matrix, lengths.y, lengths.x);
  if (lengths.x != lengths.y) refuse(shape + ", but a solve needs a square matrix");
  const auto check_length = [&](const char* role, const std::string& file, const io::AnyVector& v) {
    const std::int64_t length = std::visit([](const auto& given) { return std::ssize(given); }, v);
    if (length == lengths.y) return;
    refuse(fmt::format("{} ({}) has length {}, but {}", role, file, length, shape));
  };
  if (b) check_length("b", *request.vector, *b);
  if (guess) check_length("the guess", *request.guess, *guess);
  if (!b) b = std::vector<double>(lengths.y, 1);
  return {std::move(A), std::move(*b), std::move(guess)};
}

void store_in_blocks(const Device& device, BlockShape shape, LinearSystem& system) {
  std::visit(
      [&](auto& A) {
        const auto blocks = to_blocks(device, std::move(A), shape);
        A = Matrix(device, blocks.view());
      },
      system.A);
  system.block_rows = shape.rows;
}

/// Rows count from 1, as in a file.
Report describe_preconditioner(const Solution& solution) {
  std::string text = name_of(solution.preconditioning);
  Fact row{"singular_row", nullptr};
  if (solution.singular_row) {
    const std::int64_t number = *solution.singular_row + 1;
    row.value = number;
    text += solution.preconditioning == Preconditioning::none ? ", since " : ", but ";
    text += solution.preconditioning == Preconditioning::block_jacobi
                ? fmt::format("the block that starts in row {} is singular", number)
                : fmt::format("row {} has a zero on the diagonal", number);
  }
  return {{"preconditioner", name_of(solution.preconditioning), "Preconditioner", text}, row};
}

Report describe_solve(const Solution& solution) {
  Report report = describe_preconditioner(solution);
  std::vector<std::string> given_up;
  for (std::size_t i = 0; i + 1 < solution.attempts.size(); ++i) {
    given_up.emplace_back(name_of(solution.attempts[i].method));
    report.push_back({"", summarise(solution.attempts[i]), i == 0 ? "Tried first" : "Then"});
  }
  const Attempt& last = solution.attempts.back();
  const std::string reason = windrow::describe(last.report.reason);
  const double relative = solution.relative(solution.residual);
  report.insert(report.end(),
                {{"tried_first", given_up},
                 {"method", name_of(last.method), "Method"},
                 {"converged", last.report.converged()},
                 {"reason", name_of(last.report.reason), "Result",
                  last.report.converged() ? reason : "not converged: " + reason},
                 {"iterations", solution.iterations, "Iterations"},
                 {"residual", solution.residual},
                 {"relative_residual", relative, "Residual",
                  fmt::format("{:.2e}, as |b - A x| / |b|", relative)},
                 {"seconds", solution.seconds, "Time", format_seconds(solution.seconds)}});
  return report;
}

}  // namespace

ExitStatus run_solve(const Device& device, const Request& request) {
  check_usage(request);
  const std::optional<std::string> output = destination_of_x(request);
  if (output) io::check_writable(*output);
  if (request.plot) check_plot_path(*request.plot);

  LinearSystem system = load_system(device, request);
  Report report = describe(device, request, system.A);
  if (request.block) store_in_blocks(device, *request.block, system);
  const Solution solution = solve(device, system, request.solver);

  if (output) std::visit([&](const auto& x) { io::write_vector(*output, x); }, solution.x);
  if (request.plot) {
    const double tolerance = std::max(request.solver.rtol, solution.relative(request.solver.atol));
    io::write_text(*request.plot,
                   draw_convergence(plot_title(device, request.matrix), solution, tolerance));
  }
  const Report outcome = describe_solve(solution);
  report.insert(report.end(), outcome.begin(), outcome.end());
  if (!output) report.push_back({"", "not written; -o FILE keeps it", "x"});
  print(report, request.json, output && is_standard_output(*output) ? stderr : stdout);
  return solution.attempts.back().report.converged() ? done : not_converged;
}

}  // namespace windrow::cli
