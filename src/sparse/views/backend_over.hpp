#pragma once

// All that views do besides their products, written once, over either device's primitives.

#include "sparse/views/backend.hpp"
#include "sparse/views/check_sell.hpp"
#include "sparse/views/convert.hpp"

namespace windrow::sparse {

template <class Executor>
class ViewPatternBackendOver final : public ViewPatternBackend {
 public:
  void check(const Device& device, const SellPattern& pattern) const override {
    check_sell(Executor(device), pattern);
  }
  SellCounts count(const Device& device, const Slices& slices) const override {
    return count_sell(Executor(device), slices);
  }
  Array<std::int64_t> place_slices(const Device& device, const Slices& csr,
                                   int height) const override {
    return sparse::place_slices(Executor(device), csr, height);
  }
  Array<std::int64_t> number_entries(const Device& device, const Slices& slices) const override {
    return sparse::number_entries(Executor(device), slices);
  }
};

template <class Executor, class N>
class ViewValueBackendOver final : public ViewValueBackend<N> {
 public:
  void scale(const Device& device, std::int64_t rows,
             const PendingEpilogue<N>& epilogue) const override {
    Executor(device).for_each(
        rows, [epilogue] WINDROW_LAMBDA(std::int64_t row) { epilogue.store(row, N{}); });
  }

  std::int64_t first_not_finite(const Device& device, const Slices& slices,
                                const N* values) const override {
    return find_first(
        Executor(device), slices.slots, [slices, values] WINDROW_LAMBDA(std::int64_t slot) {
          return !is_finite(values[slot]) && slices.is_entry(slices.slice_holding(slot), slot);
        });
  }

  void fill_sell(const Device& device, const Slices& csr, const N* values,
                 const SellOptions& options, const Array<std::int64_t>& offsets, std::int64_t slots,
                 const Converted<N>& out, std::int32_t* row_lengths) const override {
    sparse::fill_sell(Executor(device), csr, values, options, offsets, slots, out, row_lengths);
  }

  void fill_csr(const Device& device, const Slices& slices, const N* values,
                const Array<std::int64_t>& numbers, const Converted<N>& out) const override {
    sparse::fill_csr(Executor(device), slices, values, numbers, out);
  }
};

}  // namespace windrow::sparse
