// Between CSR and BSR.

#include "csr/allocate_csr.hpp"
#include "csr/setup.hpp"
#include "device/call.hpp"
#include "device/fetch_index.hpp"
#include "views/bsr/checks.hpp"
#include "views/bsr/setup.hpp"
#include "views/checks.hpp"

namespace windrow {
namespace {

void check_indices(const Device& device, const sparse::GivenPattern& pattern) {
  state_of(device).require_not_capturing("convert a view");
  sparse::require_valid(device, pattern);
}

std::int64_t count_values(const Device& device, std::int64_t blocks, BlockShape shape) {
  std::int64_t values = 0;
  if (__builtin_mul_overflow(blocks, shape.rows * shape.cols, &values)) {
    fail(ErrorCode::out_of_memory, "out of memory on ", device.name(), ": asked for ", blocks,
         " blocks of ", shape.rows, " x ", shape.cols);
  }
  return values;
}

template <class Arrays>
auto writers(Arrays& arrays) {
  using N = std::remove_pointer_t<decltype(as_numbers(arrays.values.data()))>;
  return sparse::Converted<N>{writer_of(arrays.offsets), arrays.columns.data(),
                              as_numbers(arrays.values.data())};
}

}  // namespace

template <OffsetType Offset, Value T>
BsrArrays<T, Offset> to_bsr(const Device& device, const CsrView<T>& A, BlockShape shape) {
  const Call call(device, "to_bsr");
  const sparse::Slices csr = sparse::checked_slices("to_bsr", device, A);
  sparse::check_block_shape("to_bsr", shape);
  check_indices(device, sparse::pattern_of("to_bsr", A));

  const block::Grid grid{shape, divide_up(A.rows, shape.rows), divide_up(A.cols, shape.cols)};
  const block::SortedEntries sorted =
      dispatch(device, [&](const auto& exec) { return block::sort_entries(exec, csr, grid); });
  const std::int64_t blocks = fetch(device, sorted.blocks_before, csr.slots);
  sparse::require_offsets_fit<Offset>("to_bsr", blocks);
  BsrArrays<T, Offset> bsr{A.rows,
                           A.cols,
                           shape,
                           {device, grid.block_rows + 1, uninitialized},
                           {device, blocks, uninitialized},
                           Array<T>(device, count_values(device, blocks, shape))};
  dispatch(device, [&](const auto& exec) {
    block::fill_bsr(exec, grid, sorted, as_numbers(A.values.data()), writers(bsr));
  });
  return bsr;
}

template <OffsetType Offset, Value T>
CsrArrays<T, Offset> to_csr(const Device& device, const BsrView<T>& A) {
  const Call call(device, "to_csr");
  const block::Blocks blocks = block::checked_blocks("to_csr", device, A);
  check_indices(device, sparse::pattern_of("to_csr", A));

  const block::EntryCounts counts =
      dispatch(device, [&](const auto& exec) { return block::count_entries(exec, blocks); });
  const std::int64_t entries = fetch(device, counts.entries_before, A.rows);
  auto csr = sparse::allocate_csr<T, Offset>(device, A.rows, A.cols, entries);
  dispatch(device, [&](const auto& exec) {
    block::fill_csr(exec, blocks, counts, as_numbers(A.values.data()), writers(csr));
  });
  return csr;
}

#define WINDROW_INSTANTIATE_WITH(T, Offset)                                                   \
  template BsrArrays<T, Offset> to_bsr<Offset>(const Device&, const CsrView<T>&, BlockShape); \
  template CsrArrays<T, Offset> to_csr<Offset>(const Device&, const BsrView<T>&);
#define WINDROW_INSTANTIATE(T) \
  WINDROW_INSTANTIATE_WITH(T, std::int32_t) WINDROW_INSTANTIATE_WITH(T, std::int64_t)
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow
