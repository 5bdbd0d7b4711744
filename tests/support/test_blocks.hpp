#pragma once

// Block sparse rows, built without the library.

#include <algorithm>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "support/test_matrix.hpp"

namespace windrow::test {

/// Counted from 0. What lies beyond the matrix is NaN, unless a test says otherwise.
template <class T>
struct TestBlocks {
  int rows = 0;
  int cols = 0;
  BlockShape shape;
  std::vector<int> offsets = {0};
  std::vector<int> columns = {};
  std::vector<T> values = {};

  int height() const { return static_cast<int>(shape.rows); }
  int width() const { return static_cast<int>(shape.cols); }

  /// Where the value at this place in the matrix is, in a block that covers it.
  std::size_t position(int block, int row, int column) const {
    const int i = row % height();
    const int j = column % width();
    return std::size_t{1} * block * height() * width() +
           (shape.order == StorageOrder::by_rows ? i * width() + j : j * height() + i);
  }

  /// Calls `visit(row, column, position)` for each value within the matrix, block after block.
  template <class Visit>
  void for_each_entry(const Visit& visit) const {
    for (int block_row = 0; block_row + 1 < std::ssize(offsets); ++block_row) {
      const int top = block_row * height();
      for (int block = offsets[block_row]; block < offsets[block_row + 1]; ++block) {
        const int left = columns[block] * width();
        for (int row = top; row < std::min(top + height(), rows); ++row) {
          for (int column = left; column < std::min(left + width(), cols); ++column) {
            visit(row, column, position(block, row, column));
          }
        }
      }
    }
  }

  TestMatrix<T> entries() const {
    TestMatrix<T> A{rows, cols, {}};
    for_each_entry([&](int row, int column, std::size_t at) {
      A.entries.push_back({row, column, values[at]});
    });
    return A;
  }

  /// Sets each value within the matrix to `next()`.
  template <class Next>
  void fill(const Next& next, T beyond = nan<T>) {
    values.assign(columns.size() * height() * width(), beyond);
    for_each_entry([&](int /*row*/, int /*column*/, std::size_t at) { values[at] = next(); });
  }

  /// One in ten is zero, which is an entry like any other.
  void redraw(Random& random) {
    fill([&] { return random.one_in(10) ? T(0) : random.number<T>(); });
  }
};

/// The blocks come in the order in which the entries first touch them. A repeated entry repeats its
/// block.
template <class T>
TestBlocks<T> blocks_of(const TestMatrix<T>& given, BlockShape shape, T beyond = nan<T>) {
  TestBlocks<T> A{given.rows, given.cols, shape};
  std::vector<std::vector<Triplet<T>>> block_rows((A.rows + A.height() - 1) / A.height());
  for (const Triplet<T>& entry : given.entries) block_rows[entry.row / A.height()].push_back(entry);

  std::vector<std::pair<std::size_t, T>> placed;
  for (const std::vector<Triplet<T>>& entries : block_rows) {
    std::map<std::pair<int, int>, std::size_t> times_seen;
    std::map<int, std::vector<int>> copies_at;
    for (const auto& [row, column, value] : entries) {
      const std::size_t copy = times_seen[{row, column}]++;
      std::vector<int>& copies = copies_at[column / A.width()];
      if (copy == copies.size()) {
        copies.push_back(static_cast<int>(A.columns.size()));
        A.columns.push_back(column / A.width());
      }
      placed.emplace_back(A.position(copies[copy], row, column), value);
    }
    A.offsets.push_back(static_cast<int>(A.columns.size()));
  }
  A.fill([] { return T(0); }, beyond);
  for (const auto& [at, value] : placed) A.values[at] = value;
  return A;
}

struct BlockPattern {
  std::vector<int> lengths;  ///< Of the block rows, in blocks.
  bool ragged = false;       ///< The last block row and column stick out, where they can.
  bool disordered = false;   ///< Blocks are shuffled, and some are repeated.
};

/// The longest block row has a block in every column, so in the last one too.
template <class T>
TestBlocks<T> random_blocks(Random& random, BlockShape shape, const BlockPattern& pattern) {
  TestMatrix<float> places = random.matrix<float>(pattern.lengths);
  if (pattern.disordered) places = random.disordered(places).by_rows();
  const auto extent = [&](int blocks, std::int64_t side) {
    const int whole = static_cast<int>(side);
    return blocks * whole - (pattern.ragged && whole > 1 ? random.between(1, whole - 1) : 0);
  };
  TestBlocks<T> A{extent(places.rows, shape.rows), extent(places.cols, shape.cols), shape,
                  places.offsets(), places.columns()};
  A.redraw(random);
  return A;
}

struct Placement {
  int base = 0;
  bool wide_offsets = false;
  bool wide_columns = false;
  bool shifted = false;
};

/// A copy on the device.
template <class T>
class PlacedBlocks {
 public:
  PlacedBlocks(const Device& device, const TestBlocks<T>& A, Placement how = {})
      : offsets_(device, A.offsets, how.wide_offsets, how),
        columns_(device, A.columns, how.wide_columns, how),
        values_(device, A.values, how.shifted),
        view_{A.rows, A.cols, A.shape, offsets_.view(), columns_.view(), values_, how.base} {}
  PlacedBlocks(const PlacedBlocks&) = delete;
  PlacedBlocks& operator=(const PlacedBlocks&) = delete;

  const BsrView<T>& view() const { return view_; }

 private:
  class PlacedIndices {
   public:
    PlacedIndices(const Device& device, std::vector<int> indices, bool wide, Placement how) {
      for (int& index : indices) index += how.base;
      if (wide) {
        wide_ = {device, {indices.begin(), indices.end()}, how.shifted};
      } else {
        narrow_ = {device, indices, how.shifted};
      }
    }
    IndexView view() const { return wide_.size() > 0 ? IndexView(wide_) : IndexView(narrow_); }

   private:
    Placed<std::int32_t> narrow_;
    Placed<std::int64_t> wide_;
  };

  PlacedIndices offsets_;
  PlacedIndices columns_;
  Placed<T> values_;
  BsrView<T> view_;
};

}  // namespace windrow::test
