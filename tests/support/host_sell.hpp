#pragma once

#include <algorithm>
#include <vector>

#include "support/test_matrix.hpp"

namespace windrow::test {

enum class Padding {
  minus_one,      ///< With values of NaN, which must not be read into a sum.
  repeat_column,  ///< With values of 0, as in PETSc.
  garbage,        ///< Valid only with row lengths.
};

/// Sliced ELLPACK, built without the library.
template <class T, class Index>
struct HostSell {
  std::vector<Index> offsets;
  std::vector<Index> columns;
  std::vector<T> values;
  std::vector<Index> row_lengths;

  HostSell(const TestMatrix<T>& given, int height, Padding padding, int base = 0) : offsets{base} {
    const TestMatrix<T> A = given.by_rows();
    const std::vector<int> starts = A.offsets();
    for (int row = 0; row < A.rows; ++row) row_lengths.push_back(starts[row + 1] - starts[row]);

    for (int first = 0; first < A.rows; first += height) {
      const auto lengths = row_lengths.begin() + first;
      const Index width = *std::max_element(lengths, lengths + std::min(height, A.rows - first));
      for (Index step = 0; step < width; ++step) {
        for (int row = first; row < first + height; ++row) {
          const Index length = row < A.rows ? row_lengths[row] : 0;
          if (step < length) {
            add(A.entries[starts[row] + step].column + base, A.entries[starts[row] + step].value);
          } else if (padding == Padding::repeat_column) {
            add((length > 0 ? A.entries[starts[row + 1] - 1].column : 0) + base, 0);
          } else {
            add(padding == Padding::minus_one ? -1 : 1 << 30, nan<T>);
          }
        }
      }
      offsets.push_back(static_cast<Index>(columns.size()) + base);
    }
  }

 private:
  void add(Index column, T value) {
    columns.push_back(column);
    values.push_back(value);
  }
};

}  // namespace windrow::test
