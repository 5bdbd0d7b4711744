#include "matrix/setup.hpp"

#include "exec/here.hpp"
#include "matrix/layout/extract.hpp"
#include "matrix/layout/target.hpp"
#include "matrix/values/diagonal_values.hpp"
#include "matrix/values/slot_values.hpp"
#include "matrix/values/symmetry.hpp"

namespace windrow::sparse {

template <class Executor, class V>
ValuePlan plan_values(const Executor& exec, const Layout& layout, const GivenValues<V>& given,
                      bool fits, const StoredValues& old) {
  ValuePlan plan;
  plan.slot_bytes = (layout.slots + spare_slots) * sizeof(V);
  if (fits) fit_slots(exec, layout, given, target_of(exec), plan);
  plan_diagonal_values(exec, layout.diagonals, given, fits, target_of(exec), plan);
  if (plan.slot_bytes != old.slots.size())
    plan.values.slots = {exec.device(), plan.slot_bytes, uninitialized};
  if (plan.strip_bytes != old.strips.size())
    plan.values.strips = {exec.device(), plan.strip_bytes, uninitialized};
  return plan;
}

template <class Executor, class V>
void store_values(const Executor& exec, const Layout& layout, const GivenValues<V>& given,
                  StoredValues& values) {
  store_slots(exec, layout, given, values);
  store_diagonal_values(exec, layout.diagonals, given, values);
}

template <class Executor>
void store_zeros(const Executor& exec, StoredValues& values, bool are_complex) {
  for (Array<std::byte>* array : {&values.slots, &values.strips}) {
    if (array->size() > 0) state_of(exec.device()).zero(array->data(), array->size());
  }
  // The conjugate of a zero has other bits.
  if (are_complex && values.fitted) unmark_conjugated(exec, values.tiles);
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
    Places places(order, static_cast<std::int32_t>(row), 0);
    for_each_step(diagonals.mask(row), [&](int step) {
      out[places.next()] = value_on_diagonal(values, diagonals, row, step);
    });
  });
}

WINDROW_COMPILE_FOR_NUMBERS(plan_values)
WINDROW_COMPILE_FOR_NUMBERS(store_values)
WINDROW_COMPILE(store_zeros<Here>)
WINDROW_COMPILE_FOR_NUMBERS(extract_values)
WINDROW_COMPILE_FOR_NUMBERS(find_asymmetric_row)
WINDROW_COMPILE_FOR_NUMBERS(find_symmetry)

}  // namespace windrow::sparse
