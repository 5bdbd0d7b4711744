// The windrow command: its options, its help and its exit status.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <strings.h>

#include <CLI/CLI.hpp>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <exception>
#include <functional>
#include <new>
#include <optional>
#include <string>
#include <type_traits>

#include "block_option.hpp"
#include "commands.hpp"
#include "windrow/error.hpp"
#include "windrow/io.hpp"
#include "windrow/version.hpp"

namespace windrow::cli {
namespace {

struct DeviceRequest {
  std::optional<std::string> name;
  std::optional<int> threads;
  std::string tuning;
};

Device open_device(const DeviceRequest& request) {
  const DeviceOptions options{.tuning = request.tuning};
  if (!request.threads) {
    return request.name ? Device::named(*request.name, options) : Device::best(options);
  }
  if (*request.threads < 1) throw Error(ErrorCode::invalid_argument, "--threads must be 1 or more");
  if (request.name && strcasecmp(request.name->c_str(), "cpu") != 0) {
    throw Error(ErrorCode::invalid_argument,
                "--threads is for the CPU, but --device is " + *request.name);
  }
  return Device::cpu(*request.threads, options);
}

std::string help_footer(std::string_view examples) {
  std::string text = fmt::format(
      "Examples:\n{}\n"
      "A is a Matrix Market file (plain, .gz, .bz2, .xz, .zst or a SuiteSparse .tar.gz),\n"
      "SciPy's .npz, NumPy's .npy, - for standard input, or a generated problem:\n",
      examples);
  for (const io::ProblemFamily& family : io::problem_families()) {
    text += fmt::format("  {:19}{}\n", family.usage, family.description);
  }
  return text +
         "\nExit status: 0 done, 1 not converged, 2 bad input or usage, 3 any other failure.";
}

/// CLI11 would read an empty number as 0.
std::string refuse_empty(const std::string& text) { return text.empty() ? "it is empty" : ""; }

/// Rewrites a whole number without leading zeros, since CLI11 would read 010 as 8, and would cut a
/// huge one down. It returns what is wrong with it, if anything.
std::string as_decimal(std::string& text) {
  const char* const end = text.data() + text.size();
  std::int64_t value = 0;
  const auto [stop, error] =
      std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), end, value);
  if (error == std::errc::result_out_of_range) return "'" + text + "' is too large";
  if (error != std::errc{} || stop != end) return "'" + text + "' is not a whole number in digits";
  text = std::to_string(value);
  return "";
}

template <class Number>
CLI::Validator number_syntax() {
  if (std::is_integral_v<Number>) return {as_decimal, ""};
  return {refuse_empty, ""};
}

/// Declares the commands, and holds what parsing them finds.
class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", std::string("windrow ") + version());
    app_.require_subcommand(0, 1);
    app_.footer(
        help_footer("  windrow multiply bcsstk28.mtx.xz -o y.mtx\n"
                    "  windrow solve poisson3d:100 -o x.mtx\n"
                    "  windrow info bcsstk28.tar.gz\n"
                    "  windrow bench poisson3d:100\n"
                    "  windrow multiply --help\n"));
    add_multiply();
    add_solve();
    add_info();
    add_bench();
  }

  ExitStatus run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& help_or_version) {
      app_.exit(help_or_version);
      return done;
    } catch (const CLI::ParseError& error) {
      refuse(error.what());
    }
    if (command_ == nullptr) refuse("A command is required");
    return command_(open_device(device_), request_);
  }

 private:
  using Command = ExitStatus (*)(const Device&, const Request&);

  void add_multiply() {
    CLI::App& multiply = add_command(run_multiply, "multiply", "Compute y = A x",
                                     "  windrow multiply bcsstk28.mtx.xz -o y.mtx\n"
                                     "  windrow multiply A.mtx x.txt --transpose -o y.mtx.gz\n"
                                     "  windrow multiply mesh-3dof:20 --block 3x3\n"
                                     "  seq 9 | windrow multiply poisson2d:3 -\n");
    add_vector(multiply, "x");
    add_output(multiply, "Where y goes; may end in .npy, .gz, .bz2, .xz or .zst [stdout]");
    add_block(multiply);
    add_form_flags(multiply);
  }

  void add_solve() {
    CLI::App& solve =
        add_command(run_solve, "solve", "Solve A x = b",
                    "  windrow solve poisson3d:100 -o x.mtx\n"
                    "  windrow solve A.mtx b.mtx --method gmres --rtol 1e-6 --plot curve.svg\n"
                    "  windrow solve tet-elastic:30 --preconditioner amg\n"
                    "  windrow solve A.npz b.npy -o x.npy --json\n");
    add_vector(solve, "b");
    add_output(solve,
               "Where x goes; may end in .npy, .gz, .bz2, .xz or .zst [stdout, if no terminal]");
    solve.add_option("--guess", request_.guess, "The x to start from [zeros]")->type_name("FILE");
    add_block(solve);
    add_plot(solve, "Draw the convergence curve");
    add_json_flag(solve);

    SolveSettings& settings = request_.solver;
    const auto add_name = [&](const char* option, const std::string& help,
                              const std::function<void(const std::string&)>& take) {
      solve.add_option_function(option, take, help)->type_name("NAME")->group("Solver");
    };
    const auto add_number = [&](const char* option, auto& value, const char* type,
                                const char* help) {
      solve.add_option(option, value, fmt::format("{} [{}]", help, value))
          ->transform(number_syntax<std::decay_t<decltype(value)>>())
          ->type_name(type)
          ->group("Solver");
    };
    AutoOptions& choices = settings.choices;
    add_name("--method", fmt::format("One of {} [auto]", fmt::join(or_auto(method_names()), ", ")),
             [&choices](const std::string& name) { choices.method = parse_method(name); });
    add_name("--preconditioner",
             fmt::format("One of {} [auto]", fmt::join(or_auto(preconditioner_names()), ", ")),
             [&choices](const std::string& name) {
               choices.preconditioner = parse_preconditioning(name);
             });
    solve
        .add_option("--drop-tolerance", choices.preconditioner_options.drop_tolerance,
                    "For ilu: keep entries above R; 0 is complete [A's pattern]")
        ->transform(number_syntax<double>())
        ->type_name("R")
        ->group("Solver");
    solve
        .add_option("--near-null-space", request_.near_null_space,
                    "For amg: a file with a column for each mode")
        ->type_name("FILE")
        ->group("Solver");
    solve
        .add_option("--null-space", request_.null_space,
                    "The same for the vectors that a singular A maps to zero")
        ->type_name("FILE")
        ->group("Solver");
    add_number("--rtol", settings.rtol, "R", "Stop when |b - A x| <= R |b|");
    add_number("--atol", settings.atol, "R", "Or when |b - A x| <= R");
    add_number("--max-iterations", settings.max_iterations, "N", "Give up after so many");
    add_number("--restart", choices.gmres.restart, "N", "The iterations between restarts of GMRES");
  }

  void add_info() {
    CLI::App& info =
        add_command(run_info, "info", "Show a matrix's shape, its symmetry and its layout",
                    "  windrow info bcsstk28.tar.gz\n"
                    "  windrow info rmat:18 --json\n"
                    "  windrow info circuit:100000 --plot pattern.svg\n");
    add_plot(info, "Draw the pattern, coloured by encoding");
    add_json_flag(info);
  }

  void add_bench() {
    CLI::App& bench = add_command(run_bench, "bench", "Time the product and its set-up",
                                  "  windrow bench A.mtx --device cuda\n"
                                  "  windrow bench poisson3d:200 --threads 4 --json\n");
    add_form_flags(bench);
    add_json_flag(bench);
  }

  CLI::App& add_command(Command command, const char* name, const char* summary,
                        const char* examples) {
    CLI::App& app = *app_.add_subcommand(name, summary);
    app.footer(help_footer(examples));
    app.callback([this, command] { command_ = command; });
    app.add_option("A", request_.matrix, "A file or a generated problem")
        ->type_name("")
        ->required();
    app.add_option("--device", device_.name,
                   "cpu, cuda[:N] or hip[:N] [$WINDROW_DEVICE, else a GPU, else cpu]")
        ->type_name("D")
        ->group("Device");
    app.add_option("--threads", device_.threads, "Run on the CPU with N threads [all]")
        ->transform(number_syntax<int>())
        ->type_name("N")
        ->group("Device");
    app.add_option("--tuning", device_.tuning, "Force kernels, as in window=256,isa=avx2")
        ->type_name("TEXT")
        ->group("Device");
    return app;
  }

  void add_vector(CLI::App& app, const char* name) {
    app.add_option(name, request_.vector, "Matrix Market, .npy, or one number a line [ones]")
        ->type_name("");
  }

  void add_output(CLI::App& app, const char* help) {
    app.add_option("-o,--output", request_.output, help)->type_name("FILE");
  }

  void add_block(CLI::App& app) {
    app.add_option_function<std::string>(
           "--block", [this](const std::string& text) { request_.block = parse_block(text); },
           "Multiply through blocks of R rows and C columns, as in 3x3")
        ->type_name("RxC");
  }

  void add_plot(CLI::App& app, const char* help) {
    app.add_option("--plot", request_.plot, help)->type_name("FILE.svg");
  }

  void add_form_flags(CLI::App& app) {
    CLI::Option* transpose = app.add_flag_callback(
        "--transpose", [this] { request_.form = Form::transposed; }, "Use the transpose of A");
    app.add_flag_callback(
           "--conjugate-transpose", [this] { request_.form = Form::conjugate_transposed; },
           "Use the conjugate transpose of A")
        ->excludes(transpose);
  }

  void add_json_flag(CLI::App& app) {
    app.add_flag("--json", request_.json, "Print one JSON object");
  }

  [[noreturn]] void refuse(std::string_view cause) const {
    const auto chosen = app_.get_subcommands();
    const std::string advice =
        chosen.empty() ? "The commands are multiply, solve, info and bench. See 'windrow --help'."
                       : fmt::format("See 'windrow {} --help'.", chosen.front()->get_name());
    throw Error(ErrorCode::invalid_argument, fmt::format("{}\n{}", cause, advice));
  }

  CLI::App app_{"Sparse matrix-vector products and solves on CPUs and GPUs.", "windrow"};
  Command command_ = nullptr;
  Request request_;
  DeviceRequest device_;
};

ExitStatus status_for(ErrorCode code) {
  const bool is_input = code == ErrorCode::invalid_argument || code == ErrorCode::invalid_matrix ||
                        code == ErrorCode::bad_file;
  return is_input ? bad_input : other_failure;
}

ExitStatus complain(ExitStatus status, const char* message) {
  std::fprintf(stderr, "windrow: %s\n", message);
  return status;
}

void flush_standard_output() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    throw Error(ErrorCode::write_failed,
                fmt::format("standard output: cannot write it: {}", std::strerror(errno)));
  }
}

ExitStatus run_and_report(int argc, char** argv) {
  try {
    const ExitStatus status = CommandLine().run(argc, argv);
    flush_standard_output();
    return status;
  } catch (const Error& error) {
    return complain(status_for(error.code()), error.what());
  } catch (const std::bad_alloc&) {
    return complain(other_failure, "out of host memory");
  } catch (const std::exception& error) {
    return complain(other_failure, error.what());
  }
}

}  // namespace
}  // namespace windrow::cli

int main(int argc, char** argv) {
  using namespace windrow::cli;
  // A file past the size limit is then an error, which removes what was written of it.
  std::signal(SIGXFSZ, SIG_IGN);
  return run_and_report(argc, argv);
}
