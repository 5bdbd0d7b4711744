// Validating, inspecting and converting a SellView.

#include "csr/allocate_csr.hpp"
#include "csr/setup.hpp"
#include "device/call.hpp"
#include "device/fetch_index.hpp"
#include "views/checks.hpp"
#include "views/product.hpp"

namespace windrow {
namespace {

using sparse::Slices;

template <class T>
Slices validated(const char* operation, const Device& device, const SellView<T>& A) {
  const Slices slices = sparse::checked_slices(operation, device, A);
  state_of(device).require_not_capturing("read a view's indices");
  dispatch(device, [&](const auto& exec) {
    sparse::check_sell(exec,
                       {operation, slices, A.cols, A.slice_offsets, A.columns, A.row_lengths});
  });
  return slices;
}

template <class Offset, class T>
sparse::Converted<Number<T>> writers(Array<Offset>& offsets, Array<std::int32_t>& columns,
                                     Array<T>& values) {
  return {writer_of(offsets), columns.data(), as_numbers(values.data())};
}

}  // namespace

template <Value T>
void validate(const Device& device, const SellView<T>& A) {
  const Call call(device, "validate");
  validated("validate", device, A);
}

template <Value T>
SellStatistics inspect(const Device& device, SellView<T>& A) {
  const Call call(device, "inspect");
  const Slices slices = validated("inspect", device, A);
  const sparse::SellCounts counts =
      dispatch(device, [&](const auto& exec) { return sparse::count_sell(exec, slices); });
  A.widest_slice = counts.widest_slice;
  if (slices.slots == 0) return {.kernels = "none"};

  const auto slots = static_cast<double>(slices.slots);
  return {.entries = counts.entries,
          .widest_slice = counts.widest_slice,
          .mean_slice_width = slots / slices.height / slices.count,
          .fill = static_cast<double>(counts.entries) / slots,
          .kernels = dispatch(device, [&](const auto& exec) {
            return sparse::describe_sell(exec, slices, A.widest_slice);
          })};
}

template <OffsetType Offset, Value T>
SellArrays<T, Offset> to_sell(const Device& device, const CsrView<T>& A,
                              const SellOptions& options) {
  const Call call(device, "to_sell");
  const Slices csr = sparse::checked_slices("to_sell", device, A);
  sparse::check_slice_height("to_sell", options.slice_height);
  state_of(device).require_not_capturing("convert a view");
  sparse::require_valid(device, sparse::pattern_of("to_sell", A));

  const Array<std::int64_t> offsets = dispatch(device, [&](const auto& exec) {
    return sparse::place_slices(exec, csr, static_cast<int>(options.slice_height));
  });
  const std::int64_t slots = fetch(device, offsets, offsets.size() - 1);
  sparse::require_offsets_fit<Offset>("to_sell", slots);
  const bool needs_lengths = options.padding == SellPadding::repeat_column;
  SellArrays<T, Offset> sell{A.rows,
                             A.cols,
                             options.slice_height,
                             {device, offsets.size(), uninitialized},
                             {device, slots, uninitialized},
                             {device, slots, uninitialized},
                             {device, needs_lengths ? A.rows : 0, uninitialized}};
  dispatch(device, [&](const auto& exec) {
    sparse::fill_sell(exec, csr, as_numbers(A.values.data()), options, offsets, slots,
                      writers(sell.slice_offsets, sell.columns, sell.values),
                      sell.row_lengths.data());
  });
  return sell;
}

template <OffsetType Offset, Value T>
CsrArrays<T, Offset> to_csr(const Device& device, const SellView<T>& A) {
  const Call call(device, "to_csr");
  const Slices slices = validated("to_csr", device, A);
  const Array<std::int64_t> numbers =
      dispatch(device, [&](const auto& exec) { return sparse::number_entries(exec, slices); });
  const std::int64_t entries = fetch(device, numbers, slices.slots);
  auto csr = sparse::allocate_csr<T, Offset>(device, A.rows, A.cols, entries);
  dispatch(device, [&](const auto& exec) {
    sparse::fill_csr(exec, slices, as_numbers(A.values.data()), numbers,
                     writers(csr.offsets, csr.columns, csr.values));
  });
  return csr;
}

#define WINDROW_INSTANTIATE_WITH(T, Offset)                                        \
  template SellArrays<T, Offset> to_sell<Offset>(const Device&, const CsrView<T>&, \
                                                 const SellOptions&);              \
  template CsrArrays<T, Offset> to_csr<Offset>(const Device&, const SellView<T>&);
#define WINDROW_INSTANTIATE(T)                                  \
  template void validate(const Device&, const SellView<T>&);    \
  template SellStatistics inspect(const Device&, SellView<T>&); \
  WINDROW_INSTANTIATE_WITH(T, std::int32_t) WINDROW_INSTANTIATE_WITH(T, std::int64_t)
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow
