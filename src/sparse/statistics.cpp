#include "sparse/statistics.hpp"

#include "core/device_state.hpp"
#include "core/fail.hpp"

namespace windrow::sparse {
namespace {

double ratio(std::int64_t numerator, std::int64_t denominator, double if_empty) {
  return denominator == 0 ? if_empty
                          : static_cast<double>(numerator) / static_cast<double>(denominator);
}

std::string describe_kernels(const Device& device, const Layout& layout) {
  std::string text;
  const auto add = [&](std::int64_t count, const auto&... what) {
    if (count > 0) text += join(text.empty() ? "" : "; ", what..., count);
  };
  const std::int64_t wide = layout.wide_slices.size();
  add(layout.slice_count() - wide,
      device.state().is_gpu() ? "narrow slices, a lane per row: " : "slices, a lane per row: ");
  add(wide, "wide slices, a block each: ");
  add(layout.pieces.size(), "pieces of long rows, a lane per run: ");
  if (!layout.block.is_single() && !text.empty()) {
    text += join("; a column for each block of ", layout.block.rows, " x ", layout.block.cols);
  }
  if (layout.scattered && !device.state().is_gpu()) text += "; x prefetched";
  return text.empty() ? "none" : text;
}

}  // namespace

MatrixStatistics statistics_of(const Device& device, const Layout& layout, int value_bytes) {
  const std::int64_t bytes_of_values = layout.stored_values() * value_bytes;
  return {
      .entries = layout.entries,
      .longest_row = layout.longest_row,
      .slices = layout.slice_count(),
      .slice_height = layout.height,
      .widest_slice = layout.widest_slice,
      .mean_slice_width = ratio(layout.slice_slots, layout.slice_count() * layout.height, 0),
      .sorting_window = layout.window,
      .long_rows = layout.long_rows,
      .fill = ratio(layout.entries, layout.slots, 1),
      .bytes_per_entry = ratio(layout.bytes_read_by_product() + bytes_of_values, layout.entries, 0),
      .layout_bytes = layout.bytes() + bytes_of_values,
      .kernels = describe_kernels(device, layout),
  };
}

}  // namespace windrow::sparse
