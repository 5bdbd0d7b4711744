// The operations on lists of vectors. Most on single ones are the same with lists of one.

#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include <optional>

#include "operand.hpp"

namespace windrow::python {
namespace {

using InputList = std::vector<Input>;
using OutputList = std::vector<Output>;

template <class T, class Array>
std::vector<std::vector<VectorView<T>>> grid_as(const std::vector<std::vector<Array>>& rows) {
  std::vector<std::vector<VectorView<T>>> grid;
  grid.reserve(rows.size());
  for (const std::vector<Array>& row : rows) grid.push_back(views_as<T>(row));
  return grid;
}

void copy_vector(const Device& device, const Input& x, const Output& z) {
  with_type(z.dtype(),
            [&]<class T>(T /*tag*/) { copy(device, view_as<const T>(x), view_as<T>(z)); });
}

void multiply_vectors(const Device& device, const Input& x, const Input& y, const Output& z) {
  with_type(z.dtype(), [&]<class T>(T /*tag*/) {
    multiply_elements(device, view_as<const T>(x), view_as<const T>(y), view_as<T>(z));
  });
}

// Lists may be empty, so the value type is that of the coefficients, or of `like`.

void fill_each(const Device& device, const Input& like, const AnyNumber& c, const OutputList& Z) {
  with_type(like.dtype(), [&]<class T>(T /*tag*/) {
    windrow::fill_each(device, number_as<T>(c), views_as<T>(Z));
  });
}

void scale_each(const Device& device, const Input& c, const InputList& X, const OutputList& Z) {
  with_type(c.dtype(), [&]<class T>(T /*tag*/) {
    windrow::scale_each(device, view_as<const T>(c), views_as<const T>(X), views_as<T>(Z));
  });
}

void sum_each(const Device& device, const Input& like, const AnyNumber& a, const InputList& X,
              const AnyNumber& b, const InputList& Y, const OutputList& Z) {
  with_type(like.dtype(), [&]<class T>(T /*tag*/) {
    linear_sum_each(device, number_as<T>(a), views_as<const T>(X), number_as<T>(b),
                    views_as<const T>(Y), views_as<T>(Z));
  });
}

void combine_each(const Device& device, const Input& c, const std::vector<InputList>& X,
                  const OutputList& Z) {
  with_type(c.dtype(), [&]<class T>(T /*tag*/) {
    linear_combination_each(device, view_as<const T>(c), grid_as<const T>(X), views_as<T>(Z));
  });
}

void scale_add_each(const Device& device, const Input& c, const InputList& X,
                    const std::vector<InputList>& Y, const std::vector<OutputList>& Z) {
  with_type(c.dtype(), [&]<class T>(T /*tag*/) {
    scale_add_multi_each(device, view_as<const T>(c), views_as<const T>(X), grid_as<const T>(Y),
                         grid_as<T>(Z));
  });
}

void dot_each(const Device& device, const Input& x, const InputList& Y, const Output& results) {
  with_type(x.dtype(), [&]<class T>(T /*tag*/) {
    dot_multi(device, view_as<const T>(x), views_as<const T>(Y), view_as<T>(results));
  });
}

void norm_of(const Device& device, const Input& x, const Output& result) {
  with_type(x.dtype(), [&]<class T>(T /*tag*/) {
    norm(device, view_as<const T>(x), view_as<RealPart<T>>(result));
  });
}

void weigh_each(const Device& device, bool root_mean, const InputList& X, const InputList& W,
                const std::optional<Input>& mask, const Output& results) {
  with_type(X.empty() ? results.dtype() : X[0].dtype(), [&]<class T>(T /*tag*/) {
    using Real = RealPart<T>;
    const auto weigh = [&](const auto&... rest) {
      if (root_mean)
        return wrms_norms(device, views_as<const T>(X), views_as<const Real>(W), rest...);
      weighted_squares(device, views_as<const T>(X), views_as<const Real>(W), rest...);
    };
    if (mask) return weigh(view_as<const Real>(*mask), view_as<Real>(results));
    weigh(view_as<Real>(results));
  });
}

}  // namespace

void bind_vectors(nb::module_& module) {
  const nb::call_guard<WithoutGil> without_gil;
  module.def("copy", copy_vector, without_gil);
  module.def("multiply_elements", multiply_vectors, without_gil);
  module.def("fill_each", fill_each, without_gil);
  module.def("scale_each", scale_each, without_gil);
  module.def("sum_each", sum_each, without_gil);
  module.def("combine_each", combine_each, without_gil);
  module.def("scale_add_each", scale_add_each, without_gil);
  module.def("dot_each", dot_each, without_gil);
  module.def("norm", norm_of, without_gil);
  module.def("weigh_each", weigh_each, without_gil);
}

}  // namespace windrow::python
