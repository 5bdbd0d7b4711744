// The windrow command: its options, its help and its exit status.

#include <fmt/format.h>
#include <strings.h>

#include <CLI/CLI.hpp>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <exception>
#include <new>
#include <optional>
#include <string>

#include "block_option.hpp"
#include "commands.hpp"
#include "windrow/error.hpp"
#include "windrow/io.hpp"

namespace windrow::cli {
namespace {

enum ExitStatus { done = 0, bad_input = 2, other_failure = 3 };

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
      "- for standard input, or a generated problem:\n",
      examples);
  for (const io::ProblemFamily& family : io::problem_families()) {
    text += fmt::format("  {:19}{}\n", family.usage, family.description);
  }
  return text + "\nExit status: 0 done, 2 bad input or usage, 3 any other failure.";
}

/// Declares the commands, and holds what parsing them finds.
class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "windrow " WINDROW_VERSION);
    app_.require_subcommand(0, 1);
    app_.footer(
        help_footer("  windrow multiply bcsstk28.mtx.xz -o y.mtx\n"
                    "  windrow info bcsstk28.tar.gz\n"
                    "  windrow bench poisson3d:100\n"
                    "  windrow multiply --help\n"));

    CLI::App& multiply = add_command(run_multiply, "multiply", "Compute y = A x",
                                     "  windrow multiply bcsstk28.mtx.xz -o y.mtx\n"
                                     "  windrow multiply A.mtx x.txt --transpose -o y.mtx.gz\n"
                                     "  windrow multiply mesh-3dof:20 --block 3x3\n"
                                     "  seq 9 | windrow multiply poisson2d:3 -\n");
    multiply.add_option("x", request_.vector, "Matrix Market vector, or one number a line [ones]")
        ->type_name("");
    multiply
        .add_option("-o,--output", request_.output,
                    "Where y goes; .gz, .bz2, .xz or .zst compresses [stdout]")
        ->type_name("FILE");
    multiply
        .add_option_function<std::string>(
            "--block", [this](const std::string& text) { request_.block = parse_block(text); },
            "Multiply through blocks of R rows and C columns, as in 3x3")
        ->type_name("RxC");
    add_form_flags(multiply);

    CLI::App& info = add_command(run_info, "info", "Show a matrix's shape and its layout",
                                 "  windrow info bcsstk28.tar.gz\n"
                                 "  windrow info rmat:18 --json\n"
                                 "  windrow info circuit:100000 --plot pattern.svg\n");
    info.add_option("--plot", request_.plot, "Draw the pattern, coloured by encoding")
        ->type_name("FILE.svg");
    add_json_flag(info);

    CLI::App& bench = add_command(run_bench, "bench", "Time the product and its set-up",
                                  "  windrow bench A.mtx --device cuda\n"
                                  "  windrow bench poisson3d:200 --threads 4 --json\n");
    add_form_flags(bench);
    add_json_flag(bench);
  }

  void run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& help_or_version) {
      app_.exit(help_or_version);
      return;
    } catch (const CLI::ParseError& error) {
      refuse(error.what());
    }
    if (command_ == nullptr) refuse("A command is required");
    command_(open_device(device_), request_);
  }

 private:
  using Command = void (*)(const Device&, const Request&);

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
        ->type_name("N")
        ->group("Device");
    app.add_option("--tuning", device_.tuning, "Force kernels, as in window=256,isa=avx2")
        ->type_name("TEXT")
        ->group("Device");
    return app;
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
        chosen.empty() ? "The commands are multiply, info and bench. See 'windrow --help'."
                       : fmt::format("See 'windrow {} --help'.", chosen.front()->get_name());
    throw Error(ErrorCode::invalid_argument, fmt::format("{}\n{}", cause, advice));
  }

  CLI::App app_{"Sparse matrix-vector products on CPUs and GPUs.", "windrow"};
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

}  // namespace
}  // namespace windrow::cli

int main(int argc, char** argv) {
  using namespace windrow::cli;
  try {
    CommandLine().run(argc, argv);
    flush_standard_output();
    return done;
  } catch (const windrow::Error& error) {
    return complain(status_for(error.code()), error.what());
  } catch (const std::bad_alloc&) {
    return complain(other_failure, "out of host memory");
  } catch (const std::exception& error) {
    return complain(other_failure, error.what());
  }
}
