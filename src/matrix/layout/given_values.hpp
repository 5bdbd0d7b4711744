#pragma once

// Finds the value of an entry among those that the caller gave.

#include <cstdint>

#include "core/scalars.hpp"
#include "csr/input_map.hpp"
#include "matrix/layout/layout.hpp"
#include "windrow/matrix.hpp"

namespace windrow::sparse {

/// Gives each entry a place: where its value would be, had the input been sorted and without
/// repeats. CSR counts as blocks of 1 x 1.
struct ValueOrder {
  Indices offsets;  ///< Of the block rows.
  BlockSize block = {};
  std::int64_t down = 1;
  std::int64_t across = 1;
  Indices moved = {};  ///< For a transpose: the place that each of its entries has in the matrix.

  static ValueOrder of_csr(const Layout& layout) { return {layout.row_offsets.reader()}; }

  static ValueOrder as_given(const Layout& layout, const InputMap& map) {
    return as_given(layout.row_offsets.reader(), layout.block, map);
  }
  static ValueOrder as_given(Indices row_offsets, BlockSize block, const InputMap& map) {
    if (map.block_offsets.size() == 0) return {row_offsets};
    const bool by_columns = map.order == StorageOrder::by_columns;
    return {map.block_offsets.reader(), block, by_columns ? 1 : block.cols,
            by_columns ? block.rows : 1};
  }

  WINDROW_INLINE std::int64_t block_size() const { return std::int64_t{block.rows} * block.cols; }
};

/// Walks along a row.
class Places {
 public:
  WINDROW_INLINE Places(const ValueOrder& order, std::int32_t row, std::uint32_t position)
      : order_(order) {
    if (order.block_size() == 1) {
      place_ = order.offsets[row] + position;
      return;
    }
    const std::uint32_t blocks = position / order.block.cols;
    col_ = static_cast<std::int32_t>(position - blocks * order.block.cols);
    place_ = (order.offsets[row / order.block.rows] + blocks) * order.block_size() +
             row % order.block.rows * order.down + col_ * order.across;
  }

  /// That of the next entry, if the order is not `moved`.
  WINDROW_INLINE std::int64_t peek() const { return place_; }

  WINDROW_INLINE std::int64_t next() {
    const std::int64_t place = place_;
    place_ += order_.across;
    if (++col_ == order_.block.cols) {
      col_ = 0;
      place_ += order_.block_size() - order_.block.cols * order_.across;
    }
    return order_.moved ? order_.moved[place] : place;
  }

 private:
  const ValueOrder& order_;
  std::int64_t place_;
  std::int32_t col_ = 0;
};

template <class N>
struct GivenValues {
  const N* values;
  ValueOrder order;
  /// Those of an InputMap, which count units of `unit` values.
  Indices source = {};
  Indices first = {};
  std::int64_t unit = 1;
  Indices mirrored = {};
  Symmetry symmetry = Symmetry::general;  ///< As declared.

  /// Whether the values of a row follow each other.
  WINDROW_INLINE bool is_sorted_csr() const { return needs_no_map() && order.block_size() == 1; }
  WINDROW_INLINE bool needs_no_map() const { return !source && !order.moved && !mirrored; }

  WINDROW_INLINE N at(std::int64_t place) const {
    const MirroredPlace from =
        mirrored ? MirroredPlace{mirrored[place]} : MirroredPlace::at(place, MirroredPlace::given);
    const N value = given_at(from.place());
    if (symmetry != Symmetry::hermitian || from.side() == MirroredPlace::given) return value;
    return from.side() == MirroredPlace::mirrored ? conjugate(value)
                                                  : from_real<N>(real_part(value));
  }

  /// Repeats are added in the order given.
  WINDROW_INLINE N given_at(std::int64_t place) const {
    if (!source) return values[place];
    const std::int64_t number = unit == 1 ? place : place / unit;
    const N* within = values + (place - number * unit);
    if (!first) return within[source[number] * unit];
    N sum = within[source[first[number]] * unit];
    for (std::int64_t i = first[number] + 1; i < first[number + 1]; ++i) {
      sum = sum + within[source[i] * unit];
    }
    return sum;
  }

  WINDROW_INLINE N at(std::int32_t row, std::uint32_t position) const {
    return is_sorted_csr() ? values[order.offsets[row] + position]
                           : at(Places(order, row, position).next());
  }

  /// Calls `read(next)`, in which each `next()` is the next value of a row from `position` on.
  template <class Read>
  WINDROW_INLINE void read_row(std::int32_t row, std::uint32_t position, const Read& read) const {
    Places places(order, row, position);
    if (is_sorted_csr()) {
      const N* value = values + places.peek();
      read([&] { return *value++; });
    } else {
      read([&] { return at(places.next()); });
    }
  }
};

}  // namespace windrow::sparse
