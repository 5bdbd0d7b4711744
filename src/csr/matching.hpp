#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "csr/sorted_csr.hpp"

namespace windrow::sparse {

/// The cost of an entry that may not be chosen.
inline constexpr std::int32_t unmatchable = std::numeric_limits<std::int32_t>::max();

/// One entry in each row and each column. If there are none such, the rest are paired in order.
struct Matching {
  std::vector<std::int32_t> row_of_column;
  /// An entry costs at least the prices of its row and its column, and a chosen one just that.
  std::vector<std::int64_t> row_prices;
  std::vector<std::int64_t> column_prices;
};

/// The matching of least total cost, for a square pattern on the host (Duff and Koster, 2001).
Matching cheapest_matching(const PatternRows& A, std::span<const std::int32_t> costs);

}  // namespace windrow::sparse
