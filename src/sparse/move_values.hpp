#pragma once

// Moves values into, out of and between layouts.

#include <cstdint>

#include "core/arithmetic.hpp"
#include "sparse/backend.hpp"
#include "sparse/for_each_slot.hpp"

namespace windrow::sparse {

/// Repeats are added in the order given.
template <class Executor, class N>
void store_given(const Executor& exec, const Layout& layout, const InputMap& map, const N* given,
                 N* slots) {
  const Indices source = map.source.reader();
  const Indices first = map.first.reader();
  const auto value_of = [=] WINDROW_LAMBDA(std::int64_t entry) {
    if (!first) return given[source ? source[entry] : entry];
    N sum = given[source[first[entry]]];
    for (std::int64_t i = first[entry] + 1; i < first[entry + 1]; ++i) sum = sum + given[source[i]];
    return sum;
  };
  for_each_slot(exec, layout,
                [=] WINDROW_LAMBDA(std::int64_t slot, std::int32_t /*row*/, std::int64_t entry) {
                  slots[slot] = entry == no_entry ? N{} : value_of(entry);
                });
}

/// Brings columns or values into the order of sorted CSR.
template <class Executor, class Element>
void extract_entries(const Executor& exec, const Layout& layout, const Element* slots,
                     Element* entries) {
  for_each_slot(exec, layout,
                [=] WINDROW_LAMBDA(std::int64_t slot, std::int32_t /*row*/, std::int64_t entry) {
                  if (entry != no_entry) entries[entry] = slots[slot];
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
