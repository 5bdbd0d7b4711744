#include "io/read/mirror_check.hpp"

#include <algorithm>
#include <string>
#include <tuple>

namespace windrow::io {

void MirrorCheck::verify(std::span<const std::int32_t> rows, std::span<const std::int32_t> columns,
                         LineReader& lines) const {
  if (last_line_numbers_.empty()) return;

  // Folded into one triangle and sorted, an entry and its mirror image are neighbours.
  const std::int64_t count = std::ssize(rows);
  std::vector<std::tuple<std::int32_t, std::int32_t, std::int64_t>> folded;
  reserve(folded, count);
  for (std::int64_t k = 0; k < count; ++k) {
    folded.emplace_back(std::max(rows[k], columns[k]), std::min(rows[k], columns[k]), k);
  }
  std::sort(folded.begin(), folded.end());

  std::int64_t first = count;
  for (std::int64_t i = 1; i < count; ++i) {
    const auto [earlier_high, earlier_low, earlier] = folded[i - 1];
    const auto [high, low, later] = folded[i];
    if (high == earlier_high && low == earlier_low && rows[later] != rows[earlier]) {
      first = std::min(first, later);
    }
  }
  if (first == count) return;

  const std::string row = std::to_string(rows[first] + 1);
  const std::string column = std::to_string(columns[first] + 1);
  lines.fail_at(last_line_numbers_.end()[first - count],
                "entry (" + row + ", " + column + ") is also listed as (" + column + ", " + row +
                    "), and the banner's symmetry would count it twice; list one triangle, or "
                    "declare the matrix general");
}

}  // namespace windrow::io
