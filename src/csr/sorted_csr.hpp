#pragma once

// The form in which set-up code holds a matrix of its own: CSR that counts from 0, with ascending
// and distinct columns in each row. Its entries may be dense blocks, each stored by rows.

#include <cstdint>

#include "core/portable.hpp"
#include "windrow/array.hpp"

namespace windrow::sparse {

/// The place of the last of some ascending columns that is not above `column`, or 0. It searches
/// without a branch, which a CPU could not predict.
WINDROW_INLINE int last_not_above(const std::int32_t* columns, unsigned count,
                                  std::int32_t column) {
  unsigned place = 0;
  for (; count > 1; count -= count / 2)
    place += columns[place + count / 2] <= column ? count / 2 : 0;
  return static_cast<int>(place);
}

/// What a kernel takes of a Pattern.
struct PatternRows {
  std::int64_t rows;
  std::int64_t entries;
  const std::int64_t* offsets;
  const std::int32_t* columns;

  WINDROW_INLINE std::int64_t begin(std::int64_t row) const { return offsets[row]; }
  WINDROW_INLINE std::int64_t end(std::int64_t row) const { return offsets[row + 1]; }
  WINDROW_INLINE int length(std::int64_t row) const {
    return static_cast<int>(end(row) - begin(row));
  }

  /// The entry at that place, or -1.
  WINDROW_INLINE std::int64_t find(std::int64_t row, std::int64_t column) const {
    const std::int32_t* const own = columns + begin(row);
    const int count = length(row);
    const int at = last_not_above(own, count, static_cast<std::int32_t>(column));
    return at < count && own[at] == column ? begin(row) + at : -1;
  }

  /// Rounded up, and at least 1.
  std::int64_t mean_length() const { return entries > 0 ? divide_up(entries, rows) : 1; }
};

struct Pattern {
  std::int64_t cols = 0;
  Array<std::int64_t> offsets;
  Array<std::int32_t> columns;

  std::int64_t rows() const { return offsets.size() - 1; }
  std::int64_t entries() const { return columns.size(); }
  PatternRows view() const { return {rows(), entries(), offsets.data(), columns.data()}; }
};

/// A pattern with values, which it only points to.
template <class N>
struct CsrRows : PatternRows {
  N* values;
  int height = 1;
  int width = 1;

  WINDROW_INLINE int block_size() const { return height * width; }
  WINDROW_INLINE N* block(std::int64_t entry) const { return values + entry * block_size(); }
};

/// Owns values for a pattern, which must outlive it, but may be moved.
template <class N>
class CsrValues {
 public:
  CsrValues() = default;
  /// Whoever makes it fills it.
  CsrValues(const Device& device, const Pattern& pattern, int height = 1, int width = 1)
      : values_(device, pattern.entries() * height * width, uninitialized),
        view_{pattern.view(), values_.data(), height, width} {}

  const CsrRows<N>& view() const { return view_; }
  std::int64_t size() const { return values_.size(); }

 private:
  Array<N> values_;
  CsrRows<N> view_{};
};

template <class N>
struct SortedCsr {
  Pattern pattern;
  CsrValues<N> values;

  /// Whoever makes it fills the arrays.
  static SortedCsr allocate(const Device& device, std::int64_t rows, std::int64_t cols,
                            std::int64_t entries) {
    SortedCsr made{{cols, {device, rows + 1, uninitialized}, {device, entries, uninitialized}}, {}};
    made.values = {device, made.pattern};
    return made;
  }
};

}  // namespace windrow::sparse
