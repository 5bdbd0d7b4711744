// Conversions. Python learns the sizes of a result, and then takes it into arrays of its own.

#include <nanobind/stl/array.h>

#include <array>
#include <functional>
#include <memory>

#include "operand.hpp"
#include "sparse_arrays.hpp"

namespace windrow::python {
namespace {

struct Converted {
  std::array<std::int64_t, 3> sizes;  ///< Of the offsets, the columns and the values.
  std::function<void(const Output&, const Output&, const Output&)> copy_to;
};

template <class Offset, class T>
Converted holding(Array<Offset> offsets, Array<std::int32_t> columns, Array<T> values) {
  const std::array sizes{offsets.size(), columns.size(), values.size()};
  const auto all = std::make_shared<std::tuple<Array<Offset>, Array<std::int32_t>, Array<T>>>(
      std::move(offsets), std::move(columns), std::move(values));
  return {sizes,
          [all](const Output& to_offsets, const Output& to_columns, const Output& to_values) {
            std::get<0>(*all).copy_to(view_as<Offset>(to_offsets));
            std::get<1>(*all).copy_to(view_as<std::int32_t>(to_columns));
            std::get<2>(*all).copy_to(view_as<T>(to_values));
          }};
}

/// Returns `convert(csr, offset)`, whose offsets are as wide as A's.
template <class Convert>
Converted from_csr(const SparseArrays& A, const Convert& convert) {
  return with_type(A.values.dtype(), [&]<class T>(T /*tag*/) {
    const CsrView<T> csr = A.csr<T>();
    return csr.offsets.index_bytes() == 4 ? convert(csr, std::int32_t{})
                                          : convert(csr, std::int64_t{});
  });
}

Converted slices_of(const Device& device, const SparseArrays& A, std::int64_t height) {
  return from_csr(A, [&]<class Offset>(const auto& csr, Offset /*tag*/) {
    auto made = to_sell<Offset>(device, csr, {height});
    return holding(std::move(made.slice_offsets), std::move(made.columns), std::move(made.values));
  });
}

Converted blocks_of(const Device& device, const SparseArrays& A, std::int64_t height,
                    std::int64_t width) {
  return from_csr(A, [&]<class Offset>(const auto& csr, Offset /*tag*/) {
    auto made = to_bsr<Offset>(device, csr, {height, width});
    return holding(std::move(made.offsets), std::move(made.columns), std::move(made.values));
  });
}

template <class View>
Converted csr_of(const Device& device, const View& view) {
  auto made = to_csr<std::int64_t>(device, view);
  return holding(std::move(made.offsets), std::move(made.columns), std::move(made.values));
}

Converted csr_of_slices(const Device& device, const SlicedArrays& A) {
  return A.with_view([&](const auto& view) { return csr_of(device, view); });
}

Converted csr_of_blocks(const Device& device, const SparseArrays& A) {
  return with_type(A.values.dtype(),
                   [&]<class T>(T /*tag*/) { return csr_of(device, A.blocks<T>()); });
}

}  // namespace

void bind_conversions(nb::module_& module) {
  const nb::call_guard<WithoutGil> without_gil;
  nb::class_<Converted>(module, "Converted")
      .def_ro("sizes", &Converted::sizes)
      .def(
          "copy_to",
          [](const Converted& made, const Output& offsets, const Output& columns,
             const Output& values) { made.copy_to(offsets, columns, values); },
          without_gil);
  module.def("to_csr", csr_of_slices, without_gil);
  module.def("to_csr", csr_of_blocks, without_gil);
  module.def("to_sell", slices_of, without_gil);
  module.def("to_bsr", blocks_of, without_gil);
}

}  // namespace windrow::python
