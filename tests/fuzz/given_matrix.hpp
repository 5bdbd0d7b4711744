#pragma once

// The arrays that a caller might give for a Matrix, valid or not, and what they mean.

#include <cstdint>
#include <optional>
#include <vector>

#include "support/test_matrix.hpp"

namespace windrow::fuzz {

enum class Format { csr, coo, bsr };

/// The row and the column of each value. A block's values beyond the matrix have some too.
using Places = std::vector<std::pair<std::int64_t, std::int64_t>>;

struct GivenMatrix {
  Format format = Format::csr;
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  BlockShape block;
  int base = 0;
  std::vector<std::int64_t> of_rows;  ///< Offsets, or row indices.
  std::vector<std::int64_t> columns;
  std::int64_t value_count = 0;

  std::int64_t block_rows() const { return (rows + block.rows - 1) / block.rows; }
  std::int64_t block_cols() const { return (cols + block.cols - 1) / block.cols; }

  /// Nothing if a Matrix must refuse the arrays.
  std::optional<Places> places() const {
    if (!is_valid()) return std::nullopt;
    Places list;
    std::int64_t row = 0;
    for (std::int64_t k = 0; k < std::ssize(columns); ++k) {
      if (format == Format::coo) row = of_rows[k] - base;
      while (format != Format::coo && of_rows[row + 1] - base <= k) ++row;
      for (std::int64_t v = 0; v < block.rows * block.cols; ++v) {
        const bool by_rows = block.order == StorageOrder::by_rows;
        list.emplace_back(
            row * block.rows + (by_rows ? v / block.cols : v % block.rows),
            (columns[k] - base) * block.cols + (by_rows ? v % block.cols : v / block.rows));
      }
    }
    return list;
  }

 private:
  bool is_valid() const {
    const auto is_size = [](std::int64_t n) { return n >= 0 && n <= INT32_MAX; };
    const auto all_below = [&](const std::vector<std::int64_t>& indices, std::int64_t limit) {
      return std::all_of(indices.begin(), indices.end(),
                         [&](std::int64_t i) { return i >= base && i - base < limit; });
    };
    if (!is_size(rows) || !is_size(cols) || !is_size(block.rows) || !is_size(block.cols) ||
        block.rows == 0 || block.cols == 0 || (base != 0 && base != 1)) {
      return false;
    }
    const std::int64_t count = std::ssize(columns);
    if (value_count != count * block.rows * block.cols) return false;
    if (!all_below(columns, block_cols())) return false;
    if (format == Format::coo) return std::ssize(of_rows) == count && all_below(of_rows, rows);
    if (of_rows.empty()) return count == 0;
    return std::ssize(of_rows) == block_rows() + 1 && of_rows.front() == base &&
           of_rows.back() == count + base && std::is_sorted(of_rows.begin(), of_rows.end());
  }
};

}  // namespace windrow::fuzz
