#pragma once

// From DLPack arrays to Windrow's views. The Python side has made them contiguous.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/complex.h>
#include <nanobind/stl/variant.h>

#include <complex>
#include <optional>
#include <variant>
#include <vector>

#include "windrow/windrow.hpp"

namespace windrow::python {

namespace nb = nanobind;

using Input = nb::ndarray<nb::ro>;
using Output = nb::ndarray<>;
using ValueType = nb::dlpack::dtype;
/// A coefficient: a number, whatever the value type, or an array of one that is on the GPU.
using AnyNumber = std::variant<std::complex<double>, Input>;

template <template <class> class Of>
using OfAnyType =
    std::variant<Of<float>, Of<double>, Of<std::complex<float>>, Of<std::complex<double>>>;

/// Returns `job(T{})`.
template <class Job>
decltype(auto) with_type(ValueType type, const Job& job) {
  if (type == nb::dtype<float>()) return job(float{});
  if (type == nb::dtype<double>()) return job(double{});
  if (type == nb::dtype<std::complex<float>>()) return job(std::complex<float>{});
  if (type == nb::dtype<std::complex<double>>()) return job(std::complex<double>{});
  throw nb::type_error("values must be float32, float64, complex64 or complex128");
}

template <class Array>
Memory memory_of(const Array& array) {
  const int type = array.device_type();
  if (type == nb::device::cpu::value) return Memory::host;
  return type == nb::device::cuda::value || type == nb::device::rocm::value ? Memory::device
                                                                            : Memory::both;
}

template <class T, class Array>
VectorView<T> view_as(const Array& array) {
  if (array.dtype() != nb::dtype<std::remove_const_t<T>>())
    throw nb::type_error("the arrays of one call must have one type");
  return {static_cast<T*>(array.data()), static_cast<std::int64_t>(array.size()), memory_of(array)};
}

inline AnyVectorView any_view_of(const std::optional<Input>& array) {
  if (!array) return {};
  return with_type(array->dtype(),
                   [&]<class T>(T /*tag*/) { return AnyVectorView(view_as<const T>(*array)); });
}

template <class T>
Scalar<T> number_as(const AnyNumber& given) {
  if (const Input* array = std::get_if<Input>(&given)) {
    return {view_as<const T>(*array).data(), memory_of(*array)};
  }
  const auto number = std::get<std::complex<double>>(given);
  if constexpr (std::is_floating_point_v<T>) {
    return number.real();
  } else {
    return static_cast<T>(number);
  }
}

template <class T, class Array>
std::vector<VectorView<T>> views_as(const std::vector<Array>& arrays) {
  std::vector<VectorView<T>> views;
  views.reserve(arrays.size());
  for (const Array& array : arrays) views.push_back(view_as<T>(array));
  return views;
}

/// For a 2-D array as it is stored, which unless that is `by_rows` is the transpose.
template <class T, class Array>
DenseView<T> dense_of(const Array& array, bool by_rows, VectorView<T> values) {
  const auto extent = [&](bool first) {
    return static_cast<std::int64_t>(array.shape(first ? 0 : 1));
  };
  return {extent(by_rows), extent(!by_rows),
          by_rows ? StorageOrder::by_rows : StorageOrder::by_columns, values};
}

inline IndexView indices_of(const Input& array) {
  if (array.dtype() == nb::dtype<std::int32_t>()) return view_as<const std::int32_t>(array);
  return view_as<const std::int64_t>(array);
}

/// A vector that a GPU can use: the caller's, or else a copy of it.
template <class T>
class Staged {
 public:
  Staged(const Device& device, VectorView<T> given) : given_(given), view_(given) {
    if (device.kind() == DeviceKind::cpu || given.memory() != Memory::host) return;
    copy_ = {device, given};
    view_ = copy_;
  }

  VectorView<T> view() const { return view_; }
  void copy_back() const {
    if (copy_.size() > 0) copy_.copy_to(given_);
  }

 private:
  VectorView<T> given_;
  Array<std::remove_const_t<T>> copy_;
  VectorView<T> view_;
};

}  // namespace windrow::python
