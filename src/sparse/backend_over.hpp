#pragma once

// The set-up code, written once, over either device's primitives.

#include "sparse/backend.hpp"
#include "sparse/build_layout.hpp"
#include "sparse/check_indices.hpp"
#include "sparse/move_values.hpp"
#include "sparse/transpose.hpp"

namespace windrow::sparse {

template <class Executor, LayoutTarget (*target_of)(const Device&)>
class PatternBackendOver final : public PatternBackend {
 public:
  void check(const Device& device, const GivenPattern& given) const override {
    check_indices(Executor(device), given);
  }

  Layout analyse(const Device& device, const GivenPattern& given, InputMap& map) const override {
    return sparse::analyse(Executor(device), given, map, target_of(device));
  }

  TransposedLayout transpose(const Device& device, const Layout& layout) const override {
    return sparse::transpose(Executor(device), layout, target_of(device));
  }

  void extract(const Device& device, const Layout& layout, IndexWriter offsets,
               std::int32_t* columns) const override {
    const Executor exec(device);
    copy_indices(exec, layout.row_offsets, offsets);
    extract_columns(exec, layout, columns);
  }
};

template <class Executor, class N>
class ValueBackendOver final : public ValueBackend<N> {
 public:
  void store(const Device& device, const Layout& layout, const InputMap& map, const N* given,
             N* slots) const override {
    store_given(Executor(device), layout, map, given, slots);
  }

  void transpose(const Device& device, const TransposedLayout& transposed, const N* slots,
                 N* transposed_slots) const override {
    copy_to_transposed(Executor(device), transposed, slots, transposed_slots);
  }

  void extract(const Device& device, const Layout& layout, const N* slots,
               N* values) const override {
    extract_values(Executor(device), layout, slots, values);
  }
};

}  // namespace windrow::sparse
