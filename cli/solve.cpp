// windrow solve: x from A x = b, and how the solve went.

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "block_option.hpp"
#include "commands.hpp"
#include "convergence_plot.hpp"
#include "memory_need.hpp"
#include "named_files.hpp"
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

void check_usage(const Request& request) {
  check_ranges(request.solver);
  if (request.solver.preconditioning == "block-jacobi" && !request.block) {
    refuse("--preconditioner block-jacobi needs the size of its blocks, as in --block 3x3");
  }
  if (request.near_null_space && request.solver.preconditioning != "amg")
    refuse("--near-null-space needs --preconditioner amg");
  if (request.plot) check_plot_path(*request.plot);
}

/// The matrix comes last, so that a mistake elsewhere does not wait for a long read.
LinearSystem load_system(const Device& device, const Request& request) {
  std::optional<io::AnyVector> b;
  std::optional<io::AnyVector> guess;
  if (request.vector) b = load_vector("b", *request.vector);
  if (request.guess) guess = load_vector("the guess", *request.guess);
  Columns modes;
  Columns null_space;
  if (request.near_null_space)
    modes = load_columns("the near-null space", *request.near_null_space);
  if (request.null_space) null_space = load_columns("the null space", *request.null_space);

  const auto memory_for = [&](Method method) {
    const bool has_complex_vector = (b && is_complex(*b)) || (guess && is_complex(*guess));
    return memory_to_solve(device, request, method, has_complex_vector);
  };
  // GMRES takes far more than the other methods, so it is left out as a last resort if it must be.
  bool has_room_for_gmres = true;
  const auto memory = [&](const io::MatrixSize& size) {
    has_room_for_gmres = memory_for(Method::gmres)(size) <= io::usable_memory();
    return memory_for(request.solver.method.value_or(Method::bicgstab))(size);
  };
  AnyMatrix A = build_matrix(device, load_matrix(request.matrix, memory));

  const VectorLengths lengths =
      std::visit([](const auto& given) { return vector_lengths(given, Form::plain); }, A);
  const std::string shape = fmt::format("A ({}) is {} x {}", request.matrix, lengths.y, lengths.x);
  if (lengths.x != lengths.y) refuse(shape + ", but a solve needs a square matrix");
  if (b) check_length("b", *request.vector, *b, lengths.y, shape);
  if (guess) check_length("the guess", *request.guess, *guess, lengths.y, shape);
  for (const auto& [name, rows] :
       {std::pair{request.near_null_space, modes.rows}, {request.null_space, null_space.rows}}) {
    if (name && rows != lengths.y)
      refuse(fmt::format("{} has {} rows, but {}", *name, rows, shape));
  }
  if (request.solver.preconditioning == "amg" && !request.near_null_space &&
      names_problem(request.matrix))
    modes.values = io::generate_modes(request.matrix);
  if (!b) b = std::vector<double>(lengths.y, 1);
  return {std::move(A),       std::move(*b),    std::move(guess),
          has_room_for_gmres, std::move(modes), std::move(null_space)};
}

void store_in_blocks(const Device& device, BlockShape shape, LinearSystem& system) {
  std::visit(
      [&](auto& A) {
        const auto blocks = to_blocks(device, std::move(A), shape);
        A = Matrix(device, blocks.view());
      },
      system.A);
}

/// Rows count from 1, as in a file.
Report describe_preconditioner(const Solution& solution) {
  std::string text = solution.preconditioning;
  Fact row{"singular_row", nullptr};
  if (solution.singular_row) {
    const std::int64_t number = *solution.singular_row + 1;
    row.value = number;
    text += solution.preconditioning == "none" ? ", since " : ", but ";
    text += solution.preconditioning == "block-jacobi"
                ? fmt::format("the block that starts in row {} is singular", number)
                : fmt::format("row {} has a zero on the diagonal", number);
  }
  Report report{{"preconditioner", solution.preconditioning, "Preconditioner", text}, row};
  for (const LevelStatistics& level : solution.levels) {
    report.push_back(
        {"",
         fmt::format("{} rows in blocks of {}, {} entries, {}", level.rows, level.block_size,
                     level.entries, format_bytes(static_cast<double>(level.bytes))),
         fmt::format("Level {}", &level - solution.levels.data())});
  }
  if (solution.levels.empty()) return report;
  double entries = 0;
  for (const LevelStatistics& level : solution.levels)
    entries += static_cast<double>(level.entries);
  const double complexity =
      entries / std::max(static_cast<double>(solution.levels.front().entries), 1.0);
  report.push_back({"levels", std::ssize(solution.levels)});
  report.push_back({"operator_complexity", complexity, "Complexity",
                    fmt::format("{:.2f} times the entries of A", complexity)});
  return report;
}

Report describe_solve(const Solution& solution) {
  Report report = describe_preconditioner(solution);
  std::vector<std::string> given_up;
  for (std::size_t i = 0; i + 1 < solution.attempts.size(); ++i) {
    given_up.emplace_back(method_name(solution.attempts[i].method));
    report.push_back({"", summarise(solution.attempts[i]), i == 0 ? "Tried first" : "Then"});
  }
  const Attempt& last = solution.attempts.back();
  const std::string reason = windrow::describe(last.report.reason);
  const double relative = solution.relative(solution.residual);
  report.insert(report.end(),
                {{"tried_first", given_up},
                 {"method", method_name(last.method), "Method"},
                 {"converged", last.report.converged()},
                 {"reason", reason_name(last.report.reason), "Result",
                  last.report.converged() ? reason : "not converged: " + reason},
                 {"hint", last.report.hint, last.report.hint.empty() ? "" : "Hint"},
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
  const bool x_takes_stdout = output && is_standard_output(*output);
  prepare_files({{"A", request.matrix},
                 {"b", request.vector},
                 {"the near-null space", request.near_null_space},
                 {"the null space", request.null_space},
                 {.role = "the guess", .name = request.guess, .continued_by = "x"}},
                {{"x", output},
                 {"the report", x_takes_stdout ? std::nullopt : std::optional<std::string>("-")},
                 {"the plot", request.plot}});

  LinearSystem system = load_system(device, request);
  Report report = describe(device, request, system.A);
  if (request.block) store_in_blocks(device, *request.block, system);
  const Solution solution = solve(device, system, request.solver);

  const bool writes_x =
      output && !(gained_nothing(system, solution) && would_replace_data(*output));
  if (writes_x) std::visit([&](const auto& x) { io::write_vector(*output, x); }, solution.x);
  if (request.plot) {
    const double tolerance = std::max(request.solver.rtol, solution.relative(request.solver.atol));
    io::write_text(*request.plot,
                   draw_convergence(plot_title(device, request.matrix), solution, tolerance));
  }
  const Report outcome = describe_solve(solution);
  report.insert(report.end(), outcome.begin(), outcome.end());
  report.push_back({"x_written", writes_x, writes_x ? "" : "x",
                    output ? "not written, since the solve gained nothing; the old file stays"
                           : "not written; -o FILE keeps it"});
  print(report, request.json, x_takes_stdout ? stderr : stdout);
  return solution.attempts.back().report.converged() ? done : not_converged;
}

}  // namespace windrow::cli
