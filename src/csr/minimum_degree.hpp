#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "csr/sorted_csr.hpp"

namespace windrow::sparse {

struct EliminationOrder {
  std::vector<std::int32_t> nodes;
  // About the most that complete factors then take.
  double entries = 0;  ///< Of L and U together.
  double multiplications = 0;
};

enum class Pivots {
  on_diagonal,  ///< Each entry links its row and its column.
  anywhere      ///< Rows are linked if they share a column, which bounds the fill of any swaps.
};

/// An order that keeps the fill small, for the square matrix on the host whose row i is row
/// `rows[i]` of A.
///
/// It is Windrow's own since the order decides the bits of a solve, which must not depend on which
/// libraries a build has found.
EliminationOrder minimum_degree_order(const PatternRows& A, std::span<const std::int32_t> rows,
                                      Pivots pivots);

}  // namespace windrow::sparse
