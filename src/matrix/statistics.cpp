#include "matrix/statistics.hpp"

#include <array>
#include <map>

#include "core/fail.hpp"
#include "device/device_state.hpp"
#include "matrix/setup.hpp"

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
  add(layout.diagonals.tiles(), "tiles of diagonals: ");
  const std::int64_t wide = layout.wide_slices.size();
  add(layout.slice_count() - wide,
      state_of(device).is_gpu() ? "narrow slices, a lane per row: " : "slices, a lane per row: ");
  add(wide, "wide slices: ");
  add(layout.pieces.size(), "pieces of long rows, a lane per run: ");
  add(layout.jobs.size(), "dealt to the multiprocessors as jobs: ");
  if (layout.shares_offsets()) text += "; a column for each block";
  add(layout.ranked_columns.size(), "x copied in order of use: ");
  if (layout.scattered && !state_of(device).is_gpu()) text += "; x prefetched";
  return text.empty() ? "none" : text;
}

std::string name_of(RowLabel label) {
  constexpr std::array columns{"diagonals", "blocks", "8-bit columns", "16-bit columns",
                               "32-bit columns"};
  constexpr std::array values{", constant",   ", partly constant",  ", mirrored",
                              ", dictionary", ", single precision", ""};
  return join(columns.at(static_cast<int>(label.columns)),
              values.at(static_cast<int>(label.values)));
}

}  // namespace

MatrixStatistics statistics_of(const Device& device, const Layout& layout,
                               const StoredValues& values, int value_bytes) {
  const std::int64_t read =
      layout.bytes_read_by_product() + values.bytes_read_by_product(value_bytes);
  return {
      .entries = layout.entries,
      .longest_row = layout.longest_row,
      .fill = ratio(layout.entries, layout.slots + layout.diagonals.slots, 1),
      .bytes_per_entry = ratio(read, layout.entries, 0),
      .layout_bytes = layout.bytes() + values.bytes(),
      .kernels = describe_kernels(device, layout),
      .layout = {.slices = layout.slice_count(),
                 .slice_height = layout.height,
                 .widest_slice = layout.widest_slice,
                 .mean_slice_width =
                     ratio(layout.slice_slots, layout.slice_count() * layout.height, 0),
                 .sorting_window = layout.window,
                 .long_rows = layout.long_rows},
  };
}

MatrixEncodings encodings_of(const Device& device, const Layout& layout,
                             const StoredValues& values) {
  const std::vector<RowLabel> labels = dispatch(device, [&](const auto& exec) {
                                         return label_rows(exec, layout, values);
                                       }).to_host();
  const IndexArray on_host = layout.row_offsets.copy_to_host(Device::cpu(1));
  const Indices offsets = on_host.reader();
  const auto key_of = [](RowLabel label) { return std::pair(label.columns, label.values); };

  std::map<std::pair<ColumnLabel, ValueLabel>, std::uint8_t> numbers;
  for (const RowLabel label : labels) numbers.try_emplace(key_of(label));
  MatrixEncodings found;
  for (auto& [key, number] : numbers) {
    number = static_cast<std::uint8_t>(found.shares.size());
    found.shares.push_back({name_of({key.first, key.second})});
  }
  detail::reserve(found.of_row, layout.rows);
  for (std::int64_t row = 0; row < layout.rows; ++row) {
    EncodingShare& share = found.shares[found.of_row.emplace_back(numbers.at(key_of(labels[row])))];
    share.rows += 1;
    share.entries += offsets[row + 1] - offsets[row];
  }
  return found;
}

}  // namespace windrow::sparse
