#pragma once

// Between CSR and SELL. Work is shared out by slots, so that one huge row slows nothing.

#include "exec/running_sums.hpp"
#include "views/sell/setup.hpp"

namespace windrow::sparse {

/// One search serves this many neighbouring slots.
inline constexpr int slots_per_search = 16;

/// Calls `visit(slice, slot)` for the slots of one batch.
template <class Visit>
WINDROW_INLINE void visit_batch(const Slices& slices, std::int64_t batch, const Visit& visit) {
  const std::int64_t end = smaller((batch + 1) * slots_per_search, slices.slots);
  std::int32_t slice = slices.slice_holding(batch * slots_per_search);
  for (std::int64_t slot = batch * slots_per_search; slot < end; ++slot) {
    if (slot >= slices.offsets[slice + 1]) slice = slices.slice_holding(slot);
    visit(slice, slot);
  }
}

template <class Executor, class Visit>
void for_each_slot(const Executor& exec, const Slices& slices, const Visit& visit) {
  exec.for_each(divide_up(slices.slots, slots_per_search),
                [=] WINDROW_LAMBDA(std::int64_t batch) { visit_batch(slices, batch, visit); });
}

WINDROW_INLINE std::int64_t width_of(const Slices& slices, std::int64_t slice) {
  return slices.slots == 0 ? 0
                           : (slices.offsets[slice + 1] - slices.offsets[slice]) / slices.height;
}

template <class Executor>
SellCounts count_sell(const Executor& exec, const Slices& slices) {
  const auto entries_in = [=] WINDROW_LAMBDA(std::int64_t batch) {
    int entries = 0;
    visit_batch(slices, batch, [&](std::int32_t slice, std::int64_t slot) {
      entries += slices.is_entry(slice, slot);
    });
    return entries;
  };
  return {exec.sum(divide_up(slices.slots, slots_per_search), entries_in),
          exec.maximum(slices.count,
                       [=] WINDROW_LAMBDA(std::int64_t slice) { return width_of(slices, slice); })};
}

template <class Executor>
Array<std::int64_t> place_slices(const Executor& exec, const Slices& csr, int height) {
  return running_sums(
      exec, divide_up(std::int64_t{csr.rows}, height), [=] WINDROW_LAMBDA(std::int64_t slice) {
        const std::int64_t end = smaller<std::int64_t>((slice + 1) * height, csr.rows);
        std::int64_t width = 0;
        for (std::int64_t row = slice * height; row < end; ++row) {
          width = larger(width, width_of(csr, row));
        }
        return width * height;
      });
}

template <class Executor, class N>
void fill_sell(const Executor& exec, const Slices& csr, const N* values, const SellOptions& options,
               const Array<std::int64_t>& offsets, std::int64_t slots, const Converted<N>& out,
               std::int32_t* row_lengths) {
  Slices sell = csr;
  sell.height = static_cast<std::int32_t>(options.slice_height);
  sell.count = static_cast<std::int32_t>(offsets.size() - 1);
  sell.slots = slots;
  sell.offsets = IndexView(offsets);
  const bool repeat = options.padding == SellPadding::repeat_column;

  exec.for_each(offsets.size(),
                [=] WINDROW_LAMBDA(std::int64_t i) { out.offsets.set(i, sell.offsets[i]); });
  exec.for_each(row_lengths == nullptr ? 0 : csr.rows, [=] WINDROW_LAMBDA(std::int64_t row) {
    row_lengths[row] = static_cast<std::int32_t>(width_of(csr, row));
  });
  for_each_slot(exec, sell, [=] WINDROW_LAMBDA(std::int32_t slice, std::int64_t slot) {
    const std::int64_t place = slot - sell.offsets[slice];
    const std::int64_t row = std::int64_t{slice} * sell.height + place % sell.height;
    const std::int64_t step = place / sell.height;
    const std::int64_t length = row < csr.rows ? width_of(csr, row) : 0;
    if (step < length) {
      out.columns[slot] = csr.columns[csr.offsets[row] + step];
      out.values[slot] = values[csr.offsets[row] + step];
    } else {
      out.columns[slot] = !repeat ? -1 : length == 0 ? 0 : csr.columns[csr.offsets[row + 1] - 1];
      out.values[slot] = N{};
    }
  });
}

/// Where a slot would be if its slice were stored row by row.
WINDROW_INLINE std::int64_t place_by_rows(const Slices& slices, std::int32_t slice,
                                          std::int64_t slot) {
  const std::int64_t place = slot - slices.offsets[slice];
  return slices.offsets[slice] + place % slices.height * width_of(slices, slice) +
         place / slices.height;
}

template <class Executor>
Array<std::int64_t> number_entries(const Executor& exec, const Slices& slices) {
  Array<std::int64_t> numbers(exec.device(), slices.slots + 1);
  for_each_slot(exec, slices,
                [=, out = numbers.data()] WINDROW_LAMBDA(std::int32_t slice, std::int64_t slot) {
                  out[place_by_rows(slices, slice, slot)] = slices.is_entry(slice, slot);
                });
  exec.exclusive_scan(numbers);
  return numbers;
}

template <class Executor, class N>
void fill_csr(const Executor& exec, const Slices& slices, const N* values,
              const Array<std::int64_t>& numbers, const Converted<N>& out) {
  const std::int64_t* number = numbers.data();
  exec.for_each(std::int64_t{slices.rows} + 1, [=] WINDROW_LAMBDA(std::int64_t row) {
    const std::int64_t slice = row / slices.height;
    const bool at_end = row == slices.rows || slices.slots == 0;
    out.offsets.set(
        row,
        number[at_end ? slices.slots
                      : slices.offsets[slice] + row % slices.height * width_of(slices, slice)]);
  });
  for_each_slot(exec, slices, [=] WINDROW_LAMBDA(std::int32_t slice, std::int64_t slot) {
    if (!slices.is_entry(slice, slot)) return;
    const std::int64_t entry = number[place_by_rows(slices, slice, slot)];
    out.columns[entry] = slices.columns[slot];
    out.values[entry] = values[slot];
  });
}

}  // namespace windrow::sparse
