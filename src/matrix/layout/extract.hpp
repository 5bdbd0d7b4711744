#pragma once

// Reads a matrix back out of its layout, whatever the encodings.

#include <cstdint>

#include "matrix/layout/given_values.hpp"
#include "matrix/layout/lanes.hpp"
#include "matrix/layout/stored_values.hpp"

namespace windrow::sparse {

/// Where an entry's value is stored.
struct ValuePlace {
  std::int64_t part;  ///< Or -1 for an entry of the diagonals.
  std::int64_t first_slot;
  int slot;  ///< Or its step.
};

struct Entry {
  std::int32_t row;
  std::int32_t column;
  std::uint32_t position;  ///< In its row.
  ValuePlace place;
};

template <class V>
WINDROW_INLINE V value_on_diagonal(const ValuesView<V>& values, const DiagonalsView& diagonals,
                                   std::int64_t row, int step) {
  const std::int64_t tile = row / tile_rows;
  const TileValues kinds = values.tiles[tile];
  const std::int64_t place = values.steps[diagonals.index(tile, step)].first +
                             (has_step(kinds.uniform, step) ? 0 : row % tile_rows);
  return conjugate_if(has_step(kinds.conjugated, step), values.strips[place]);
}

template <class V>
WINDROW_INLINE V value_of(const Entry& entry, const ValuesView<V>& values,
                          const DiagonalsView& diagonals) {
  const ValuePlace place = entry.place;
  if (place.part < 0) return value_on_diagonal(values, diagonals, entry.row, place.slot);
  return values.at(values.of_part(place.part, place.first_slot), place.slot);
}

/// Calls `visit(step, column)` for the entries of a lane. `ranked` is the Layout's
/// `ranked_columns`.
template <class Visit>
WINDROW_INLINE void walk_lane(const LayoutView& layout, const std::int32_t* ranked,
                              const Lane& lane, const Visit& visit) {
  if (lane.entries == 0) return;
  LaneOffsets offsets(layout, lane);
  for (int step = 0; step < lane.entries; ++step, offsets.advance()) {
    const auto column = static_cast<std::int32_t>(
        offsets.origin() + load_narrow(layout.columns + offsets.place(), offsets.bytes()));
    visit(step, ranked == nullptr ? column : ranked[column]);
  }
}

/// Calls `visit(entry)` for every Entry.
template <class Executor, class Visit>
void for_each_entry(const Executor& exec, const Layout& layout, const Visit& visit) {
  const LayoutView view = layout.view();
  const std::int32_t* const ranked = layout.ranked_columns.data();
  for_each_lane(exec, layout, [=] WINDROW_LAMBDA(const Lane& lane) {
    walk_lane(view, ranked, lane, [&](int step, std::int32_t column) {
      visit(Entry{
          lane.row, column, lane.position + step, {lane.part, lane.first_slot, lane.slot(step)}});
    });
  });
  const DiagonalsView diagonals = layout.diagonals.view();
  exec.for_each(diagonals.rows(), [=] WINDROW_LAMBDA(std::int64_t index) {
    const auto row = static_cast<std::int32_t>(index);
    std::uint32_t position = 0;
    for_each_step(diagonals.mask(row), [&](int step) {
      const std::int32_t column = row + diagonals.offsets[diagonals.index(row / tile_rows, step)];
      visit(Entry{row, column, position++, {-1, 0, step}});
    });
  });
}

}  // namespace windrow::sparse
