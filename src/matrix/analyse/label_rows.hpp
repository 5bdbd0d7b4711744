#pragma once

// Says how each row is stored.

#include <cstdint>

#include "matrix/layout/lanes.hpp"
#include "matrix/setup.hpp"

namespace windrow::sparse {

WINDROW_INLINE ColumnLabel label_columns(const LayoutView& layout, const Lane& lane) {
  const PartColumns columns = layout.parts[lane.part];
  const bool shares_lists = layout.leaders != nullptr && lane.part < layout.slice_count &&
                            count_bits(layout.leaders[lane.part]) < layout.height;
  if (shares_lists || columns.stretch > 1) return ColumnLabel::blocks;
  if (columns.bytes == 4) return ColumnLabel::bits_32;
  return columns.bytes == 2 ? ColumnLabel::bits_16 : ColumnLabel::bits_8;
}

WINDROW_INLINE ValueLabel label_values(Coding coding) {
  if (coding == Coding::plain) return ValueLabel::plain;
  return coding == Coding::single ? ValueLabel::single : ValueLabel::dictionary;
}

WINDROW_INLINE ValueLabel label_values(const TileValues& kinds) {
  if (kinds.mirrored != 0) return ValueLabel::mirrored;
  if (kinds.with_strips() == 0) return ValueLabel::constant;
  return kinds.uniform == 0 ? ValueLabel::plain : ValueLabel::partly_constant;
}

/// A long row has the label of its first piece.
template <class Executor>
Array<RowLabel> label_rows(const Executor& exec, const Layout& layout, const StoredValues& values) {
  Array<RowLabel> labels(exec.device(), layout.rows, uninitialized);
  RowLabel* const out = labels.data();
  for_each_lane(
      exec, layout,
      [=, view = layout.view(), parts = values.parts.data()] WINDROW_LAMBDA(const Lane& lane) {
        if (lane.row < 0 || lane.position > 0) return;
        out[lane.row] = {
            label_columns(view, lane),
            label_values(parts == nullptr ? Coding::plain : parts[lane.part].coding())};
      });
  const DiagonalsView diagonals = layout.diagonals.view();
  exec.for_each(diagonals.rows(),
                [=, tiles = values.tiles.data()] WINDROW_LAMBDA(std::int64_t row) {
                  if (diagonals.mask(row) != 0)
                    out[row] = {ColumnLabel::diagonals, label_values(tiles[row / tile_rows])};
                });
  return labels;
}

}  // namespace windrow::sparse
