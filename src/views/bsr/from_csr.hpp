#pragma once

// From CSR to blocks. One sort of all entries does it, so that a huge row slows nothing.

#include <bit>

#include "exec/running_sums.hpp"
#include "views/bsr/setup.hpp"
#include "views/sell/convert.hpp"

namespace windrow::block {

template <class Executor>
SortedEntries sort_entries(const Executor& exec, const sparse::Slices& csr, const Grid& grid) {
  SortedEntries sorted{
      {exec.device(), csr.slots, uninitialized}, {exec.device(), csr.slots, uninitialized}, {}};
  sparse::for_each_slot(
      exec, csr,
      [=, place = sorted.places.data(), source = sorted.sources.data()] WINDROW_LAMBDA(
          std::int32_t row, std::int64_t entry) {
        place[entry] = grid.place_of(row, csr.columns[entry]);
        source[entry] = entry;
      });
  exec.sort_by_key(sorted.places, sorted.sources,
                   static_cast<int>(std::bit_width(grid.start_of(grid.block_rows))));
  sorted.blocks_before = running_sums(
      exec, csr.slots,
      [size = grid.block_size(), place = sorted.places.data()] WINDROW_LAMBDA(std::int64_t i) {
        return i == 0 || place[i] / size != place[i - 1] / size;
      });
  return sorted;
}

template <class Executor, class N>
void fill_bsr(const Executor& exec, const Grid& grid, const SortedEntries& sorted, const N* values,
              const sparse::Converted<N>& out) {
  const std::int64_t entries = sorted.places.size();
  const std::uint64_t* place = sorted.places.data();
  const std::int64_t* source = sorted.sources.data();
  const std::int64_t* blocks_before = sorted.blocks_before.data();
  const std::uint64_t size = grid.block_size();

  exec.for_each(grid.block_rows + 1, [=] WINDROW_LAMBDA(std::int64_t block_row) {
    const std::uint64_t start = grid.start_of(block_row);
    const std::int64_t first =
        partition_point(entries, [&](std::int64_t i) { return place[i] < start; });
    out.offsets.set(block_row, blocks_before[first]);
  });
  exec.for_each(entries, [=] WINDROW_LAMBDA(std::int64_t i) {
    // The first of some repeats adds them all.
    if (i > 0 && place[i] == place[i - 1]) return;
    N sum = values[source[i]];
    for (std::int64_t next = i + 1; next < entries && place[next] == place[i]; ++next) {
      sum = sum + values[source[next]];
    }
    const std::int64_t block = blocks_before[i + 1] - 1;
    out.values[block * size + place[i] % size] = sum;
    if (block == blocks_before[i]) {
      out.columns[block] = static_cast<std::int32_t>(place[i] / size % grid.block_cols);
    }
  });
}

}  // namespace windrow::block
