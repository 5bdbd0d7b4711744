#pragma once

#include <cstdint>

#include "sparse/backend.hpp"
#include "sparse/build_layout.hpp"

namespace windrow::sparse {

/// The pattern of the transpose, and for each of its entries the slot that it has in `layout`.
template <class Executor>
SortedPattern transpose_pattern(const Executor& exec, const Layout& layout,
                                Array<std::int64_t>& slots) {
  Array<std::uint64_t> keys(exec.device(), layout.entries, uninitialized);
  slots = {exec.device(), layout.entries, uninitialized};
  for_each_entry(exec, layout,
                 [key = keys.data(), slot_of = slots.data()] WINDROW_LAMBDA(
                     std::int64_t entry, std::int32_t row, std::int32_t column, std::int64_t slot) {
                   key[entry] = std::int64_t{row} << 32 | column;
                   slot_of[entry] = slot;
                 });
  // The sort is stable, so sorting by column alone leaves each column's rows ascending.
  exec.sort_by_key(keys, slots, bits_to_index(layout.cols));
  const std::uint64_t* key = keys.data();
  return collect_pattern(
      exec, layout.cols, layout.rows, layout.entries,
      [=] WINDROW_LAMBDA(std::int64_t e) { return static_cast<std::int32_t>(key[e]); },
      [=] WINDROW_LAMBDA(std::int64_t e) { return static_cast<std::int32_t>(key[e] >> 32); });
}

template <class Executor>
TransposedLayout transpose(const Executor& exec, const Layout& layout, LayoutTarget target) {
  Array<std::int64_t> slots;
  const BlockSize block{layout.block.cols, layout.block.rows};
  TransposedLayout result{build_layout(exec, transpose_pattern(exec, layout, slots), target, block),
                          {}};
  result.source_slots = {exec.device(), result.layout.stored_values(), layout.slots};
  // Padding takes its zero from the spare slots.
  for_each_slot(
      exec, result.layout,
      [slot_of = slots.data(), zero = layout.slots,
       out = result.source_slots.writer()] WINDROW_LAMBDA(std::int64_t slot, std::int64_t entry) {
        out.set(slot, entry == no_entry ? zero : slot_of[entry]);
      });
  return result;
}

}  // namespace windrow::sparse
