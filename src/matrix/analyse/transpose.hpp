#pragma once

#include <cstdint>
#include <utility>

#include "matrix/analyse/build_layout.hpp"
#include "matrix/layout/extract.hpp"
#include "matrix/setup.hpp"

namespace windrow::sparse {

/// The pattern of the transpose, and for each of its entries the place that it has in `order`.
template <class Executor>
SortedPattern transpose_pattern(const Executor& exec, const Layout& layout, const ValueOrder& order,
                                IndexArray& places) {
  Array<std::uint64_t> keys(exec.device(), layout.entries, uninitialized);
  Array<std::int64_t> payload(exec.device(), layout.entries, uninitialized);
  for_each_entry(exec, layout,
                 [=, offsets = layout.row_offsets.reader(), key = keys.data(),
                  place = payload.data()] WINDROW_LAMBDA(const Entry& entry) {
                   const std::int64_t at = offsets[entry.row] + entry.position;
                   key[at] = std::int64_t{entry.row} << 32 | entry.column;
                   place[at] = Places(order, entry.row, entry.position).next();
                 });
  // The sort is stable, so sorting by column alone leaves each column's rows ascending.
  exec.sort_by_key(keys, payload, bits_to_index(layout.cols));
  const auto place_of = [place = payload.data()] WINDROW_LAMBDA(std::int64_t e) {
    return place[e];
  };
  places = tabulate(exec, layout.entries, exec.maximum(layout.entries, place_of), place_of);
  const std::uint64_t* key = keys.data();
  return collect_pattern(
      exec, layout.cols, layout.rows, layout.entries,
      [=] WINDROW_LAMBDA(std::int64_t e) { return static_cast<std::int32_t>(key[e]); },
      [=] WINDROW_LAMBDA(std::int64_t e) { return static_cast<std::int32_t>(key[e] >> 32); });
}

template <class Executor>
TransposedLayout transpose(const Executor& exec, const Layout& layout, const ValueOrder& order) {
  TransposedLayout result;
  SortedPattern pattern = transpose_pattern(exec, layout, order, result.places);
  result.layout = build_layout(exec, std::move(pattern), target_of(exec),
                               {layout.block.cols, layout.block.rows});
  return result;
}

}  // namespace windrow::sparse
