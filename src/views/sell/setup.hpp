#pragma once

// What a device does for CSR and SELL views besides their products. Shapes and pointers are checked
// before they come here.

#include <cstdint>

#include "core/epilogue.hpp"
#include "exec/executor.hpp"
#include "views/slices.hpp"
#include "windrow/sparse_views.hpp"

namespace windrow::sparse {

/// The indices of a SellView, as the caller gave them.
struct SellPattern {
  const char* operation;
  Slices slices;
  std::int64_t cols;
  IndexView offsets;
  IndexView columns;
  IndexView row_lengths;
};

struct SellCounts {
  std::int64_t entries;
  std::int64_t widest_slice;
};

template <class Executor>
void check_sell(const Executor& exec, const SellPattern& pattern);

template <class Executor>
SellCounts count_sell(const Executor& exec, const Slices& slices);

/// The offsets of the slices, `height` rows high, that would hold these rows.
template <class Executor>
Array<std::int64_t> place_slices(const Executor& exec, const Slices& csr, int height);

/// For each slot, taken row by row, how many before it are entries; and then the total.
template <class Executor>
Array<std::int64_t> number_entries(const Executor& exec, const Slices& slices);

/// Arrays to fill, counted from 0.
template <class N>
struct Converted {
  IndexWriter offsets;
  std::int32_t* columns;
  N* values;
};

template <class Executor, class N>
void fill_sell(const Executor& exec, const Slices& csr, const N* values, const SellOptions& options,
               const Array<std::int64_t>& offsets, std::int64_t slots, const Converted<N>& out,
               std::int32_t* row_lengths);

template <class Executor, class N>
void fill_csr(const Executor& exec, const Slices& slices, const N* values,
              const Array<std::int64_t>& numbers, const Converted<N>& out);

/// The first slot that is an entry and is not finite, or the number of slots.
template <class Executor, class N>
std::int64_t first_entry_not_finite(const Executor& exec, const Slices& slices, const N* values);

/// A product where there is no sum: z = beta y.
template <class Executor, class N>
void scale_y(const Executor& exec, std::int64_t rows, const PendingEpilogue<N>& epilogue);

}  // namespace windrow::sparse
