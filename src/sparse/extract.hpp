#pragma once

// Reads a matrix back out of its layout, whatever the encodings.

#include <cstdint>

#include "sparse/given_values.hpp"
#include "sparse/lanes.hpp"
#include "sparse/stored_values.hpp"

namespace windrow::sparse {

/// Calls `visit(row, position, column)` for every entry.
template <class Executor, class Visit>
void for_each_entry(const Executor& exec, const Layout& layout, const Visit& visit) {
  for_each_lane(
      exec, layout,
      [=, view = layout.view(),
       ranked = layout.ranked_columns.data()] WINDROW_LAMBDA(const Lane& lane) {
        if (lane.entries == 0) return;
        LaneOffsets offsets(view, lane);
        for (int step = 0; step < lane.entries; ++step, offsets.advance()) {
          const auto column = static_cast<std::int32_t>(
              offsets.origin() + load_narrow(view.columns + offsets.place(), offsets.bytes()));
          visit(lane.row, lane.position + step, ranked == nullptr ? column : ranked[column]);
        }
      });
  const DiagonalsView diagonals = layout.diagonals.view();
  exec.for_each(diagonals.rows(), [=] WINDROW_LAMBDA(std::int64_t index) {
    const auto row = static_cast<std::int32_t>(index);
    std::uint32_t position = 0;
    for_each_step(diagonals.mask(row), [&](int step) {
      visit(row, position++, row + diagonals.offsets[diagonals.index(row / tile_rows, step)]);
    });
  });
}

/// In the order of sorted CSR.
template <class Executor>
void extract_columns(const Executor& exec, const Layout& layout, std::int32_t* columns) {
  for_each_entry(exec, layout,
                 [=, offsets = layout.row_offsets.reader()] WINDROW_LAMBDA(
                     std::int32_t row, std::uint32_t position, std::int32_t column) {
                   columns[offsets[row] + position] = column;
                 });
}

template <class Executor, class V>
void extract_values(const Executor& exec, const Layout& layout, const StoredValues& stored,
                    const ValueOrder& order, V* out) {
  const ValuesView<V> values = stored.view<V>();
  for_each_lane(exec, layout, [=] WINDROW_LAMBDA(const Lane& lane) {
    if (lane.entries == 0) return;
    const PartValues part = values.of_part(lane.part, lane.first_slot);
    Places places(order, lane.row, lane.position);
    for (int step = 0; step < lane.entries; ++step)
      out[places.next()] = values.at(part, lane.slot(step));
  });
  const DiagonalsView diagonals = layout.diagonals.view();
  exec.for_each(diagonals.rows(), [=] WINDROW_LAMBDA(std::int64_t row) {
    if (diagonals.mask(row) == 0) return;
    const std::int64_t tile = row / tile_rows;
    const TileValues kinds = values.tiles[tile];
    Places places(order, static_cast<std::int32_t>(row), 0);
    for_each_step(diagonals.mask(row), [&](int step) {
      const std::int64_t place = values.steps[diagonals.index(tile, step)].first +
                                 (has_step(kinds.uniform, step) ? 0 : row % tile_rows);
      out[places.next()] = conjugate_if(has_step(kinds.conjugated, step), values.strips[place]);
    });
  });
}

template <class Executor>
void copy_indices(const Executor& exec, const IndexArray& indices, IndexWriter out) {
  exec.for_each(indices.size(),
                [=, in = indices.reader()] WINDROW_LAMBDA(std::int64_t i) { out.set(i, in[i]); });
}

}  // namespace windrow::sparse
