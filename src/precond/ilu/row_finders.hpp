#pragma once

#include <cstdint>

#include "csr/sorted_csr.hpp"

namespace windrow::factor {

/// Finds the columns of one row. A GPU searches.
struct SearchedRow {
  WINDROW_HERE void prepare(const std::int32_t* /*columns*/, int /*length*/) const {}

  /// The place of a column, or -1.
  WINDROW_INLINE static int find(const std::int32_t* columns, int length, std::int32_t column) {
    const int at = sparse::last_not_above(columns, length, column);
    return columns[at] == column ? at : -1;
  }
};

/// A CPU looks in a table by the column's low bits, and searches only where two share those.
class HashedRow {
 public:
  void prepare(const std::int32_t* columns, int length) {
    for (int i = 0; i < length; ++i) places_[columns[i] & mask] = i;
  }

  int find(const std::int32_t* columns, int length, std::int32_t column) const {
    const int at = places_[column & mask];  // It may be left from another row.
    if (at >= length || ((columns[at] ^ column) & mask) != 0) return -1;
    return columns[at] == column ? at : SearchedRow::find(columns, length, column);
  }

 private:
  static constexpr int mask = (1 << 11) - 1;
  int places_[mask + 1]{};
};

}  // namespace windrow::factor
