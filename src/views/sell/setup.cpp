#include "views/sell/setup.hpp"

#include "exec/here.hpp"
#include "views/sell/check_sell.hpp"
#include "views/sell/convert.hpp"

namespace windrow::sparse {

template <class Executor, class N>
std::int64_t first_entry_not_finite(const Executor& exec, const Slices& slices, const N* values) {
  return find_first(exec, slices.slots, [slices, values] WINDROW_LAMBDA(std::int64_t slot) {
    return !is_finite(values[slot]) && slices.is_entry(slices.slice_holding(slot), slot);
  });
}

template <class Executor, class N>
void scale_y(const Executor& exec, std::int64_t rows, const PendingEpilogue<N>& epilogue) {
  exec.for_each(rows, [epilogue] WINDROW_LAMBDA(std::int64_t row) { epilogue.store(row, N{}); });
}

WINDROW_COMPILE(check_sell<Here>)
WINDROW_COMPILE(count_sell<Here>)
WINDROW_COMPILE(place_slices<Here>)
WINDROW_COMPILE(number_entries<Here>)
WINDROW_COMPILE_FOR_NUMBERS(fill_sell)
WINDROW_COMPILE_FOR_NUMBERS(fill_csr)
WINDROW_COMPILE_FOR_NUMBERS(first_entry_not_finite)
WINDROW_COMPILE_FOR_NUMBERS(scale_y)

}  // namespace windrow::sparse
