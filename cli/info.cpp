// windrow info: a matrix's shape, how it would be solved, and how it is laid out on the device.

#include <fmt/format.h>

#include "commands.hpp"
#include "memory_need.hpp"
#include "named_files.hpp"
#include "operands.hpp"
#include "pattern_plot.hpp"
#include "report.hpp"
#include "svg.hpp"
#include "windrow/renumbering.hpp"

namespace windrow::cli {
namespace {

Fact size_fact(const char* key, std::int64_t bytes, const char* label) {
  return {key, bytes, label, format_bytes(static_cast<double>(bytes))};
}

Report describe_layout(const MatrixStatistics& s) {
  return {
      {"longest_row", s.longest_row, "Longest row"},
      {"long_rows", s.layout.long_rows, "Rows cut into pieces"},
      {"slices", s.layout.slices, "Slices"},
      {"slice_height", s.layout.slice_height, "Slice height"},
      {"widest_slice", s.layout.widest_slice, "Widest slice"},
      {"mean_slice_width", s.layout.mean_slice_width, "Mean slice width",
       fmt::format("{:.1f}", s.layout.mean_slice_width)},
      {"sorting_window", s.layout.sorting_window, "Sorting window",
       s.layout.sorting_window == 0 ? "none" : fmt::format("{} rows", s.layout.sorting_window)},
      {"fill", s.fill, "Fill", fmt::format("{:.1f}%", 100 * s.fill)},
      {"bytes_per_entry", s.bytes_per_entry, "Bytes per entry",
       fmt::format("{:.2f}", s.bytes_per_entry)},
      size_fact("layout_bytes", s.layout_bytes, "Layout"),
      size_fact("input_map_bytes", s.input_map_bytes, "Map for updates"),
      {"kernels", s.kernels, "Kernels"},
  };
}

Report describe_plan(const SolvePlan& plan, bool is_complex) {
  const char* const symmetry = plan.is_hermitian ? (is_complex ? "hermitian" : "symmetric")
                               : plan.has_symmetric_pattern ? "pattern"
                                                            : "none";
  const char* const method = method_name(plan.first.method);
  return {{"symmetry", symmetry, "Symmetry",
           plan.has_symmetric_pattern && !plan.is_hermitian ? "of the pattern only" : symmetry},
          {"zero_diagonals", plan.zero_diagonals, "Zeros on the diagonal"},
          {"block_size", plan.block_size, "Block size"},
          {"method", method, "A solve starts with",
           fmt::format("{} and {}", method, plan.first.preconditioner)},
          {"preconditioner", plan.first.preconditioner},
          {"why", plan.first.why, "Why"}};
}

Fact describe_renumbering(double gain) {
  constexpr double noticeable = 1.05;
  return {"renumbering_gain", gain, "Renumbering",
          gain < noticeable ? "would gain nothing"
                            : fmt::format("would make products about {:.1f} times as fast", gain)};
}

void add_encodings(const MatrixEncodings& used, std::int64_t entries, Report& report) {
  report.push_back({"encodings", used.shares});
  const char* label = "Share of entries";
  for (const EncodingShare& share : used.shares) {
    if (share.entries == 0) continue;
    report.push_back({"", format_share(share, entries), label});
    label = " ";
  }
}

}  // namespace

ExitStatus run_info(const Device& device, const Request& request) {
  if (request.plot) check_plot_path(*request.plot);
  prepare_files({{"A", request.matrix}}, {{"the report", "-"}, {"the plot", request.plot}});
  const HostMatrix host = load_matrix(request.matrix, memory_to_describe(device));
  const AnyMatrix matrix = build_matrix(device, host);
  const auto statistics = std::visit([](const auto& A) { return A.statistics(); }, matrix);
  const auto used = std::visit([&](const auto& A) { return encodings(device, A); }, matrix);
  if (request.plot) {
    io::write_text(*request.plot, draw_pattern(plot_title(device, request.matrix), host, used));
  }

  Report report = describe(device, request, matrix);
  std::visit(
      [&]<class T>(const Matrix<T>& A) {
        if (A.rows() != A.cols()) return;
        const Report plan = describe_plan(plan_solve(device, A), std::is_same_v<T, Complex>);
        report.insert(report.end(), plan.begin(), plan.end());
        report.push_back(describe_renumbering(renumbering(device, A).expected_gain));
      },
      matrix);
  const Report layout = describe_layout(statistics);
  report.insert(report.end(), layout.begin(), layout.end());
  add_encodings(used, statistics.entries, report);
  print(report, request.json);
  return done;
}

}  // namespace windrow::cli
