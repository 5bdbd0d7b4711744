#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <fstream>
#include <map>

#include "harness/report.hpp"
#include "harness/targets.hpp"
#include "suites/suites.hpp"
#include "windrow/windrow.hpp"

namespace windrow::bench {
namespace {

const std::map<std::string, void (*)(const Run&)>& suites() {
  static const std::map<std::string, void (*)(const Run&)> all{
      {"sparse", run_sparse_suite}, {"real", run_real_suite},
      {"views", run_views_suite},   {"block", run_block_suite},
      {"packed", run_packed_suite}, {"vector", run_vector_suite},
      {"setup", run_setup_suite},   {"solve", run_solve_suite},
      {"amg", run_amg_suite},       {"ilu", run_ilu_suite},
      {"busy", run_busy_suite},     {"numbering", run_numbering_suite},
      {"multi", run_multi_suite},   {"batch", run_batch_suite}};
  return all;
}

struct Options {
  std::vector<std::string> suites{"sparse", "real",  "numbering", "multi",  "batch",
                                  "setup",  "views", "block",     "packed", "vector",
                                  "solve",  "amg",   "ilu",       "busy"};
  std::vector<int> slice_heights{16, 32};
  std::vector<std::string> cases;
  std::vector<std::string> tunings{""};
  std::vector<std::string> types;
  std::string device;
  std::string json;
  int threads = 0;
  bool quick = false;
};

void describe(CLI::App& app, Options& options) {
  app.add_option("--suite", options.suites, "The suites to run (default: all)")
      ->check(CLI::IsMember(suites()));
  app.add_option("--case", options.cases, "Only these cases");
  app.add_option("--device", options.device, "cpu, cuda or hip, with :N for a GPU's index");
  app.add_option("--threads", options.threads, "CPU threads")->check(CLI::PositiveNumber);
  app.add_option("--type", options.types,
                 "The value types (default: double, or complex double for packed)")
      ->check(CLI::IsMember({"float", "double", "complex-float", "complex-double"}));
  app.add_option("--tuning", options.tunings, "Time Windrow with each of these tuning strings");
  app.add_option("--slice-height", options.slice_heights, "For the views suite (default: 16 32)")
      ->check(CLI::PositiveNumber);
  app.add_option("--json", options.json, "Also write one JSON object a line to this file");
  app.add_flag("--quick", options.quick, "Small sizes: shows that all runs, not how fast");
}

void run_suites(const Options& options) {
  const DeviceOptions chosen{.threads = options.threads};
  const Device device =
      options.device.empty() ? Device::best(chosen) : Device::named(options.device, chosen);
  std::ofstream json;
  if (!options.json.empty()) json.open(options.json);
  const auto require_written = [&] {
    if (!json) throw Error(ErrorCode::write_failed, "cannot write " + options.json);
  };
  require_written();

  const double bandwidth = device.measure_read_bandwidth();
  fmt::print("{}: reads {:.1f} GB/s\n", device.description(), bandwidth / 1e9);
  print_table_header();
  std::vector<Result> results;
  const auto report = [&](const Result& result) {
    print_table_row(result);
    if (json.is_open()) json << to_json(result, device, bandwidth) << '\n' << std::flush;
    require_written();
    results.push_back(result);
    results.back().on_gpu = device.kind() != DeviceKind::cpu;
  };
  const Run run{device,        bandwidth,       options.quick,         options.types,
                options.cases, options.tunings, options.slice_heights, report};
  for (const std::string& suite : options.suites) suites().at(suite)(run);
  if (results.empty() && !options.cases.empty()) {
    throw Error(ErrorCode::invalid_argument, "--case names no case of these suites");
  }
  print_summary(results);
}

}  // namespace
}  // namespace windrow::bench

int main(int argc, char** argv) try {
  CLI::App app{"Times Windrow beside its peers, on the same data, and checks every result first."};
  windrow::bench::Options options;
  windrow::bench::describe(app, options);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  windrow::bench::run_suites(options);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "windrow-bench: %s\n", error.what());
  const auto* ours = dynamic_cast<const windrow::Error*>(&error);
  return ours != nullptr && ours->code() == windrow::ErrorCode::invalid_argument ? 2 : 3;
}
