#pragma once

// The back ends of blocks, written once, over either device's primitives.

#include "block/backend.hpp"
#include "block/entries.hpp"
#include "block/from_csr.hpp"

namespace windrow::block {

template <class Executor>
class PatternBackendOver final : public PatternBackend {
 public:
  SortedEntries sort_entries(const Device& device, const sparse::Slices& csr,
                             const Grid& grid) const override {
    return block::sort_entries(Executor(device), csr, grid);
  }
  EntryCounts count_entries(const Device& device, const Blocks& blocks) const override {
    return block::count_entries(Executor(device), blocks);
  }
};

template <class Executor, class N>
class ValueBackendOver final : public ValueBackend<N> {
 public:
  std::int64_t first_not_finite(const Device& device, const Blocks& blocks,
                                const N* values) const override {
    return first_entry_not_finite(Executor(device), blocks, values);
  }
  void fill_bsr(const Device& device, const Grid& grid, const SortedEntries& sorted,
                const N* values, const sparse::Converted<N>& out) const override {
    block::fill_bsr(Executor(device), grid, sorted, values, out);
  }
  void fill_csr(const Device& device, const Blocks& blocks, const EntryCounts& counts,
                const N* values, const sparse::Converted<N>& out) const override {
    block::fill_csr(Executor(device), blocks, counts, values, out);
  }
};

}  // namespace windrow::block
