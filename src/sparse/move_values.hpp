#pragma once

// Moves values into, out of and between layouts.

#include <cstdint>
#include <type_traits>

#include "core/arithmetic.hpp"
#include "sparse/backend.hpp"
#include "sparse/cpu_block_values.hpp"
#include "sparse/for_each_slot.hpp"

namespace windrow::cpu {
class Executor;
}

namespace windrow::sparse {

/// The values as given, by the number that their entry or block has in sorted order.
template <class N>
struct GivenValues {
  const N* values;
  Indices source;
  Indices first;

  /// Each is `size` values long. Repeats are added in the order given.
  WINDROW_INLINE N at(std::int64_t number, std::int64_t size = 1, std::int64_t within = 0) const {
    if (!first) return values[(source ? source[number] : number) * size + within];
    N sum = values[source[first[number]] * size + within];
    for (std::int64_t i = first[number] + 1; i < first[number + 1]; ++i) {
      sum = sum + values[source[i] * size + within];
    }
    return sum;
  }
};

template <class Executor, class N>
void store_blocks(const Executor& exec, const Layout& layout, const InputMap& map,
                  const GivenValues<N>& given, N* slots) {
  const BlockSize size = layout.block;
  const bool by_columns = map.order == StorageOrder::by_columns;
  const std::int64_t down = by_columns ? 1 : size.cols;
  const std::int64_t across = by_columns ? size.rows : 1;
  const auto store_lane = [=,
                           offsets = map.block_offsets.reader()] WINDROW_LAMBDA(const Lane& lane) {
    const std::int32_t row = larger(lane.row, 0);
    std::int64_t block = offsets[row / size.rows] + lane.position / size.cols;
    auto col = static_cast<std::int32_t>(lane.position % size.cols);
    for (int step = 0; step < lane.steps; ++step) {
      slots[lane.slot(step)] = lane.entry(step) == no_entry
                                   ? N{}
                                   : given.at(block, std::int64_t{size.rows} * size.cols,
                                              row % size.rows * down + col * across);
      if (++col < size.cols) continue;
      col = 0;
      ++block;
    }
  };
  if constexpr (std::is_same_v<Executor, cpu::Executor>) {
    if (!given.source) {
      copy_blocks_to_slices(exec.device(), layout, map, given.values, slots);
      return for_each_lane_after_slices(exec, layout, store_lane);
    }
  }
  for_each_lane(exec, layout, store_lane);
}

template <class Executor, class N>
void store_given(const Executor& exec, const Layout& layout, const InputMap& map, const N* values,
                 N* slots) {
  const GivenValues<N> given{values, map.source.reader(), map.first.reader()};
  if (map.block_offsets.size() > 0) return store_blocks(exec, layout, map, given, slots);
  for_each_slot(exec, layout, [=] WINDROW_LAMBDA(std::int64_t slot, std::int64_t entry) {
    slots[slot] = entry == no_entry ? N{} : given.at(entry);
  });
}

/// These two bring a layout into the order of sorted CSR.
template <class Executor>
void extract_columns(const Executor& exec, const Layout& layout, std::int32_t* columns) {
  for_each_entry(exec, layout,
                 [=] WINDROW_LAMBDA(std::int64_t entry, std::int32_t /*row*/, std::int32_t column,
                                    std::int64_t /*slot*/) { columns[entry] = column; });
}

template <class Executor, class N>
void extract_values(const Executor& exec, const Layout& layout, const N* slots, N* values) {
  for_each_slot(exec, layout, [=] WINDROW_LAMBDA(std::int64_t slot, std::int64_t entry) {
    if (entry != no_entry) values[entry] = slots[slot];
  });
}

template <class Executor, class N>
void copy_to_transposed(const Executor& exec, const TransposedLayout& transposed, const N* slots,
                        N* transposed_slots) {
  exec.for_each(transposed.source_slots.size(),
                [=, source = transposed.source_slots.reader()] WINDROW_LAMBDA(std::int64_t slot) {
                  transposed_slots[slot] = slots[source[slot]];
                });
}

template <class Executor>
void copy_indices(const Executor& exec, const IndexArray& indices, IndexWriter out) {
  exec.for_each(indices.size(),
                [=, in = indices.reader()] WINDROW_LAMBDA(std::int64_t i) { out.set(i, in[i]); });
}

}  // namespace windrow::sparse
