#include <algorithm>
#include <numeric>
#include <utility>

#include "core/scalars.hpp"
#include "csr/matching.hpp"
#include "csr/minimum_degree.hpp"
#include "precond/ilu/threshold.hpp"

namespace windrow::factor {
namespace {

/// A logarithm has so many bits after its point.
constexpr int fraction_bits = 3;

/// The matching with the largest product, whose prices give the scaling.
template <class W>
sparse::Matching match_large_entries(const sparse::CsrRows<const W>& A) {
  // Moving rows spoils a symmetric pattern, and that costs fill. It must gain so many bits a row.
  constexpr int bonus_of_diagonal = 3 << fraction_bits;
  std::vector<std::int32_t> costs(A.entries);
  for (std::int64_t row = 0; row < A.rows; ++row) {
    for (std::int64_t entry = A.begin(row); entry < A.end(row); ++entry) {
      // A double's leading bits are a logarithm within 0.09, and are the same on every machine.
      const auto bits = same_bits<std::uint64_t>(rough_modulus(A.values[entry])) << 1;
      const auto logarithm =
          static_cast<int>(bits >> (53 - fraction_bits)) - (1023 << fraction_bits);
      costs[entry] = bits == 0 ? sparse::unmatchable
                               : -logarithm - (A.columns[entry] == row ? bonus_of_diagonal : 0);
    }
  }
  return sparse::cheapest_matching(A, costs);
}

std::vector<int> as_exponents(const std::vector<std::int64_t>& prices) {
  constexpr std::int64_t most = 1 << 28;
  std::vector<int> exponents(prices.size());
  for (std::size_t i = 0; i < prices.size(); ++i)
    exponents[i] = static_cast<int>(std::clamp(prices[i] >> fraction_bits, -most, most));
  return exponents;
}

}  // namespace

template <class W>
Arrangement arrange(const sparse::CsrRows<const W>& A, bool keeps_symmetry, sparse::Pivots pivots) {
  Arrangement found;
  found.keeps_symmetry = keeps_symmetry;
  found.pivots = pivots;
  std::vector<std::int32_t> row_of_column(A.rows);
  if (keeps_symmetry) {
    std::iota(row_of_column.begin(), row_of_column.end(), 0);
    for (std::int64_t row = 0; row < A.rows; ++row) {
      const std::int64_t entry = A.find(row, row);
      const bool is_empty = entry < 0 || is_zero(A.values[entry]);
      found.row_exponents.push_back(is_empty ? 0 : -(exponent_of(real_part(A.values[entry])) >> 1));
    }
    found.column_exponents = found.row_exponents;
  } else {
    sparse::Matching matching = match_large_entries(A);
    row_of_column = std::move(matching.row_of_column);
    found.row_exponents = as_exponents(matching.row_prices);
    found.column_exponents = as_exponents(matching.column_prices);
  }

  sparse::EliminationOrder order = sparse::minimum_degree_order(A, row_of_column, pivots);
  found.columns = std::move(order.nodes);
  for (const std::int32_t column : found.columns) found.rows.push_back(row_of_column[column]);
  found.entries = order.entries;
  found.multiplications = keeps_symmetry ? order.multiplications / 2 : order.multiplications;
  return found;
}

WINDROW_COMPILE(arrange<double>)
WINDROW_COMPILE(arrange<Complex<double>>)

}  // namespace windrow::factor
