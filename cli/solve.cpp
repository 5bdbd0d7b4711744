// windrow solve: x from A x = b, and how the solve went.

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <iterator>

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
  const AutoOptions& choices = request.solver.choices;
  if (request.near_null_space && choices.preconditioner.value_or("amg") != "amg")
    refuse("--near-null-space needs --preconditioner amg or auto");
  if (choices.preconditioner_options.drop_tolerance && choices.preconditioner != "ilu")
    refuse("--drop-tolerance needs --preconditioner ilu");
  if (request.plot) check_plot_path(*request.plot);
}

/// The matrix comes last, so that a mistake elsewhere does not wait for a long read. Its size may
/// narrow the request's choices.
LinearSystem load_system(const Device& device, Request& request) {
  const auto load = [](const char* role, const std::optional<std::string>& name) {
    return name ? std::optional(load_vectors(role, *name)) : std::nullopt;
  };
  std::optional<io::AnyVectors> b = load("b", request.vector);
  std::optional<io::AnyVectors> guess = load("the guess", request.guess);
  std::optional<io::AnyVectors> modes = load("the near-null space", request.near_null_space);
  std::optional<io::AnyVectors> null_space = load("the null space", request.null_space);
  request.solver.columns = b ? b->count : 1;
  if (guess && guess->count != request.solver.columns) {
    refuse(fmt::format("the guess ({}) and b must have as many columns, but have {} and {}",
                       *request.guess, guess->count, request.solver.columns));
  }

  const bool has_complex_vector =
      (b && is_complex(b->values)) || (guess && is_complex(guess->values));
  const auto memory = [&](const io::MatrixSize& size) {
    fit_choices_to_memory(device, size, has_complex_vector, request);
    return memory_to_solve(device, request, has_complex_vector)(size);
  };
  AnyMatrix A = build_matrix(device, load_matrix(request.matrix, memory));

  const VectorLengths lengths =
      std::visit([](const auto& given) { return vector_lengths(given, Form::plain); }, A);
  const std::string shape = fmt::format("A ({}) is {} x {}", request.matrix, lengths.y, lengths.x);
  if (lengths.x != lengths.y) refuse(shape + ", but a solve needs a square matrix");
  if (b) check_length("b", *request.vector, *b, lengths.y, shape);
  if (guess) check_length("the guess", *request.guess, *guess, lengths.y, shape);
  if (modes)
    check_length("the near-null space", *request.near_null_space, *modes, lengths.y, shape);
  if (null_space)
    check_length("the null space", *request.null_space, *null_space, lengths.y, shape);

  LinearSystem system{std::move(A),
                      b ? std::move(*b) : io::AnyVectors{1, std::vector<double>(lengths.y, 1)},
                      std::move(guess), std::move(modes).value_or(io::AnyVectors{}),
                      std::move(null_space).value_or(io::AnyVectors{})};
  if (request.solver.choices.preconditioner.value_or("amg") == "amg" && !request.near_null_space &&
      names_problem(request.matrix))
    system.near_null_space.values = io::generate_modes(request.matrix);
  return system;
}

void store_in_blocks(const Device& device, BlockShape shape, LinearSystem& system) {
  std::visit(
      [&](auto& A) {
        const auto blocks = to_blocks(device, std::move(A), shape);
        A = Matrix(device, blocks.view());
      },
      system.A);
}

Report describe_factors(const FactorStatistics& factors) {
  const std::string kept = !factors.drop_tolerance ? "of level 0"
                           : *factors.drop_tolerance == 0
                               ? "complete"
                               : fmt::format("above {:.3g}", *factors.drop_tolerance);
  return {
      {"factor_entries", factors.entries, "Factors",
       fmt::format("{}, {}, {} entries, {}", factors.is_cholesky ? "Cholesky" : "LU", kept,
                   factors.entries, format_bytes(static_cast<double>(factors.bytes)))},
      {"mended_pivots", factors.mended_pivots, factors.mended_pivots > 0 ? "Mended pivots" : ""},
      {"shift", factors.shift, factors.shift > 0 ? "Shift" : "",
       fmt::format("{:.3g}", factors.shift)}};
}

/// Rows count from 1, as in a file.
Report describe_preconditioner(const Solution& solution) {
  const std::string& name = solution.report.attempts.back().preconditioner;
  std::string text = name;
  Fact row{"singular_row", nullptr};
  if (solution.singular_row) {
    const std::int64_t number = *solution.singular_row + 1;
    row.value = number;
    text += name == "block-jacobi"
                ? fmt::format(", but the block that starts in row {} is singular", number)
                : fmt::format(", but row {} has a zero on the diagonal", number);
  }
  Report report{{"preconditioner", name, "Preconditioner", text}, row};
  if (solution.factors)
    std::ranges::copy(describe_factors(*solution.factors), std::back_inserter(report));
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
  const SolveReport& whole = solution.report;
  Report report;
  std::vector<std::string> given_up;
  std::vector<std::string> attempts;
  for (const Attempt& attempt : whole.attempts) {
    attempts.push_back(fmt::format("{} ({})", summarise(attempt), attempt.why));
    if (&attempt == &whole.attempts.back()) break;
    report.push_back({"", attempts.back(), given_up.empty() ? "Tried first" : "Then"});
    given_up.emplace_back(method_name(attempt.method));
  }
  std::ranges::copy(describe_preconditioner(solution), std::back_inserter(report));
  const std::string reason = windrow::describe(whole.reason);
  const double relative = solution.relative(whole.residual);
  report.insert(report.end(),
                {{"tried_first", given_up},
                 {"attempts", attempts},
                 {"method", method_name(whole.attempts.back().method), "Method"},
                 {"why", whole.attempts.back().why, "Why"},
                 {"converged", whole.converged()},
                 {"reason", reason_name(whole.reason), "Result",
                  whole.converged() ? reason : "not converged: " + reason},
                 {"hint", whole.hint, whole.hint.empty() ? "" : "Hint"},
                 {"iterations", whole.iterations, "Iterations"},
                 {"renumbered_iterations", whole.renumbered_iterations,
                  whole.renumbered_iterations > 0 ? "Of them renumbered" : ""},
                 {"residual", whole.residual},
                 {"relative_residual", relative, "Residual",
                  fmt::format("{:.2e}, as |b - A x| / |b|", relative)},
                 {"seconds", solution.seconds, "Time", format_seconds(solution.seconds)}});
  if (solution.reports.size() == 1) return report;
  for (const SolveReport& column : solution.reports) {
    report.push_back({"",
                      fmt::format("{}, residual {:.2e}", summarise(column.attempts.back()),
                                  column.relative_residual),
                      fmt::format("Column {}", &column - solution.reports.data() + 1)});
  }
  report.push_back({"columns", solution.reports});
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

  Request fitted = request;
  LinearSystem system = load_system(device, fitted);
  Report report = describe(device, request, system.A);
  if (request.block) store_in_blocks(device, *request.block, system);
  const Solution solution = find_solution(device, system, fitted.solver);

  const bool writes_x =
      output && !(gained_nothing(system, solution) && would_replace_data(*output));
  if (writes_x)
    std::visit([&](const auto& x) { io::write_vector(*output, x, system.b.count); }, solution.x);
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
  return solution.report.converged() ? done : not_converged;
}

}  // namespace windrow::cli
