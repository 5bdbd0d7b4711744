// windrow info: a matrix's shape, and how it is laid out on the device.

#include <fmt/format.h>

#include "commands.hpp"
#include "operands.hpp"
#include "report.hpp"

namespace windrow::cli {
namespace {

Fact size_fact(const char* key, std::int64_t bytes, const char* label) {
  return {key, bytes, label, format_bytes(static_cast<double>(bytes))};
}

Report describe_layout(const MatrixStatistics& s) {
  return {
      {"longest_row", s.longest_row, "Longest row"},
      {"long_rows", s.long_rows, "Rows cut into pieces"},
      {"slices", s.slices, "Slices"},
      {"slice_height", s.slice_height, "Slice height"},
      {"widest_slice", s.widest_slice, "Widest slice"},
      {"mean_slice_width", s.mean_slice_width, "Mean slice width",
       fmt::format("{:.1f}", s.mean_slice_width)},
      {"sorting_window", s.sorting_window, "Sorting window",
       s.sorting_window == 0 ? "none" : fmt::format("{} rows", s.sorting_window)},
      {"fill", s.fill, "Fill", fmt::format("{:.1f}%", 100 * s.fill)},
      {"bytes_per_entry", s.bytes_per_entry, "Bytes per entry",
       fmt::format("{:.2f}", s.bytes_per_entry)},
      size_fact("layout_bytes", s.layout_bytes, "Layout"),
      size_fact("input_map_bytes", s.input_map_bytes, "Map for updates"),
      {"kernels", s.kernels, "Kernels"},
  };
}

}  // namespace

void run_info(const Device& device, const Request& request) {
  const AnyMatrix matrix = build_matrix(device, load_matrix(request.matrix));
  Report report = describe(device, request, matrix);
  const Report layout =
      describe_layout(std::visit([](const auto& A) { return A.statistics(); }, matrix));
  report.insert(report.end(), layout.begin(), layout.end());
  print(report, request.json);
}

}  // namespace windrow::cli
