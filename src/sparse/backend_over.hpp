#pragma once

// The set-up code, written once, over either device's primitives.

#include "sparse/backend.hpp"
#include "sparse/build_layout.hpp"
#include "sparse/check_indices.hpp"
#include "sparse/extract.hpp"
#include "sparse/label_rows.hpp"
#include "sparse/slot_values.hpp"
#include "sparse/strip_values.hpp"
#include "sparse/symmetry.hpp"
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

  TransposedLayout transpose(const Device& device, const Layout& layout,
                             const ValueOrder& order) const override {
    return sparse::transpose(Executor(device), layout, order, target_of(device));
  }

  void extract(const Device& device, const Layout& layout, IndexWriter offsets,
               std::int32_t* columns) const override {
    const Executor exec(device);
    copy_indices(exec, layout.row_offsets, offsets);
    extract_columns(exec, layout, columns);
  }

  Array<RowLabel> label(const Device& device, const Layout& layout,
                        const StoredValues& values) const override {
    return label_rows(Executor(device), layout, values);
  }
};

template <class Executor, LayoutTarget (*target_of)(const Device&), class V>
class ValueBackendOver final : public ValueBackend<V> {
 public:
  ValuePlan plan(const Device& device, const Layout& layout, const GivenValues<V>& given, bool fits,
                 const StoredValues& old) const override {
    const Executor exec(device);
    ValuePlan plan;
    plan.slot_bytes = (layout.slots + spare_slots) * sizeof(V);
    if (fits) fit_slots(exec, layout, given, target_of(device), plan);
    plan_strips(exec, layout.diagonals, given, fits, target_of(device), plan);
    if (plan.slot_bytes != old.slots.size())
      plan.values.slots = {device, plan.slot_bytes, uninitialized};
    if (plan.strip_bytes != old.strips.size())
      plan.values.strips = {device, plan.strip_bytes, uninitialized};
    return plan;
  }

  void store(const Device& device, const Layout& layout, const GivenValues<V>& given,
             StoredValues& values) const override {
    const Executor exec(device);
    store_slots(exec, layout, given, values);
    store_strips(exec, layout.diagonals, given, values);
  }

  void zero(const Device& device, StoredValues& values) const override {
    for (Array<std::byte>* array : {&values.slots, &values.strips}) {
      if (array->size() > 0) state_of(device).zero(array->data(), array->size());
    }
    // The conjugate of a zero has other bits.
    if (is_complex<V> && values.fitted) unmark_conjugated(Executor(device), values.tiles);
  }

  void extract(const Device& device, const Layout& layout, const StoredValues& values,
               const ValueOrder& order, V* out) const override {
    extract_values(Executor(device), layout, values, order, out);
  }

  Symmetry symmetry(const Device& device, const Layout& layout, const std::int32_t* columns,
                    const V* values) const override {
    return find_symmetry(Executor(device), layout, columns, values);
  }
};

}  // namespace windrow::sparse
