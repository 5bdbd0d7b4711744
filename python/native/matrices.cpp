#include <nanobind/stl/optional.h>
#include <nanobind/stl/unique_ptr.h>

#include <algorithm>
#include <bit>
#include <memory>
#include <optional>

#include "operand.hpp"
#include "sparse_arrays.hpp"

namespace windrow::python {
namespace {

/// `Held` is a view, or a reference to a Matrix.
template <class Held>
class OperandOf final : public Operand {
 public:
  OperandOf(Held A, SharedTurns turns, std::vector<Input> arrays = {})
      : Operand(std::move(turns)), A_(A), arrays_(std::move(arrays)) {}

  void multiply(const Device& device, const AnyNumber& alpha, const Input& x, const AnyNumber& beta,
                const Output& y) const override {
    require_apart(y);
    const auto turn = turns()->read();
    with_vector_type<void>(y.dtype(), [&]<class T>(T /*tag*/) {
      const Staged<const T> in(device, view_as<const T>(x));
      const Staged<T> out(device, view_as<T>(y));
      windrow::multiply(device, number_as<T>(alpha), A_, in.view(), number_as<T>(beta), out.view());
      out.copy_back();
    });
  }

  void multiply_add(const Device& device, const Input& x, const Input& y,
                    const Output& z) const override {
    require_apart(z);
    const auto turn = turns()->read();
    with_vector_type<void>(z.dtype(), [&]<class T>(T /*tag*/) {
      const Staged<const T> in(device, view_as<const T>(x));
      const Staged<const T> addend(device, view_as<const T>(y));
      const Staged<T> out(device, view_as<T>(z));
      windrow::multiply_add(device, A_, in.view(), addend.view(), out.view());
      out.copy_back();
    });
  }

  void multiply_dense(const Device& device, const AnyNumber& alpha, const Input& x, bool x_by_rows,
                      const AnyNumber& beta, const Output& y, bool y_by_rows) const override {
    using T = typename std::remove_cvref_t<Held>::value_type;
    require_apart(y);
    const auto turn = turns()->read();
    const Staged<const T> in(device, view_as<const T>(x));
    const Staged<T> out(device, view_as<T>(y));
    windrow::multiply(device, number_as<T>(alpha), A_, dense_of(x, x_by_rows, in.view()),
                      number_as<T>(beta), dense_of(y, y_by_rows, out.view()));
    out.copy_back();
  }

  AnyOperator for_vectors_of(ValueType type) const override {
    return with_vector_type<AnyOperator>(type, [&]<class T>(T /*tag*/) { return Operator<T>(A_); });
  }

 private:
  /// A product that wrote over its indices would go on to read through them.
  void require_apart(const Output& output) const {
    const auto start = [](const auto& array) {
      return std::bit_cast<std::uintptr_t>(array.data());
    };
    const auto end = [&](const auto& array) { return start(array) + array.nbytes(); };
    for (const Input& array : arrays_) {
      if (std::max(start(array), start(output)) < std::min(end(array), end(output)))
        throw nb::value_error("the output overlaps an array of the matrix");
    }
  }

  template <class Result, class Job>
  static Result with_vector_type(ValueType type, const Job& job) {
    return with_type(type, [&]<class T>(T tag) -> Result {
      if constexpr (std::is_convertible_v<Held, Operator<T>>) {
        return job(tag);
      } else {
        throw nb::type_error("this matrix cannot multiply vectors of that type");
      }
    });
  }

  Held A_;
  std::vector<Input> arrays_;  ///< That a view borrows.
};

template <class View>
std::unique_ptr<Operand> operand_of(View A, std::vector<Input> arrays) {
  return std::make_unique<OperandOf<View>>(A, std::make_shared<Turns>(), std::move(arrays));
}

template <class Arrays>
void validate_arrays(const Arrays& A, const Device& device) {
  A.with_view([&](const auto& view) { validate(device, view); });
}

struct AnyMatrix {
  OfAnyType<Matrix> typed;
  bool was_given_as_sorted_csr;
  SharedTurns turns = std::make_shared<Turns>();
};

AnyMatrix build_matrix(const Device& device, const SparseArrays& A, bool values_change_often,
                       Symmetry symmetry) {
  return A.with_view([&](const auto& view) {
    Matrix built(device, view, {values_change_often, symmetry});
    const bool is_sorted_csr = built.statistics().input_map_bytes == 0;
    return AnyMatrix{std::move(built), is_sorted_csr};
  });
}

std::unique_ptr<Operand> matrix_operand(const AnyMatrix& A, bool transposes, bool conjugates) {
  return std::visit(
      [&]<class T>(const Matrix<T>& typed) -> std::unique_ptr<Operand> {
        if (!transposes) return std::make_unique<OperandOf<const Matrix<T>&>>(typed, A.turns);
        return std::make_unique<OperandOf<Transposed<T>>>(Transposed<T>{typed, conjugates},
                                                          A.turns);
      },
      A.typed);
}

/// Binds `job(matrix, arguments...)`, for a Matrix of any type that it only reads.
template <class... Arguments, class Job>
auto reading(Job job) {
  return [job](const AnyMatrix& A, Arguments... arguments) {
    const auto turn = A.turns->read();
    std::visit([&](const auto& typed) { job(typed, arguments...); }, A.typed);
  };
}

/// The same for a job that changes its values.
template <class... Arguments, class Job>
auto changing(Job job) {
  return [job](AnyMatrix& A, Arguments... arguments) {
    const auto turn = A.turns->change("Matrix");
    std::visit([&](auto& typed) { job(typed, arguments...); }, A.typed);
  };
}

void bind_matrix(nb::module_& module) {
  const nb::call_guard<WithoutGil> without_gil;
  nb::enum_<Symmetry>(module, "Symmetry")
      .value("general", Symmetry::general)
      .value("symmetric", Symmetry::symmetric)
      .value("hermitian", Symmetry::hermitian);
  module.def("build_matrix", build_matrix, without_gil);
  nb::class_<AnyMatrix>(module, "Matrix")
      .def_ro("was_given_as_sorted_csr", &AnyMatrix::was_given_as_sorted_csr)
      .def("entries",
           [](const AnyMatrix& A) {
             return std::visit([](const auto& typed) { return typed.entries(); }, A.typed);
           })
      .def("operand", matrix_operand, nb::keep_alive<0, 1>())
      .def("update_values",
           changing<const Device&, const Input&>(
               []<class T>(Matrix<T>& A, const Device& device, const Input& values) {
                 update_values(device, A, view_as<const T>(values));
               }),
           without_gil)
      .def("zero_values",
           changing<const Device&>([](auto& A, const Device& device) { zero_values(device, A); }),
           without_gil)
      .def("prepare",
           reading<const Device&, bool>([](const auto& A, const Device& device, bool transposes) {
             transposes ? prepare(device, transposed(A)) : prepare(device, A);
           }),
           without_gil)
      .def("to_csr",
           reading<const Device&, const Output&, const Output&, const Output&>(
               []<class T>(const Matrix<T>& A, const Device& device, const Output& offsets,
                           const Output& columns, const Output& values) {
                 const auto csr = to_csr<std::int64_t>(device, A);
                 csr.offsets.copy_to(view_as<std::int64_t>(offsets));
                 csr.columns.copy_to(view_as<std::int32_t>(columns));
                 csr.values.copy_to(view_as<T>(values));
               }),
           without_gil)
      .def("diagonal",
           reading<const Device&, const Output&>(
               []<class T>(const Matrix<T>& A, const Device& device, const Output& d) {
                 const Staged<T> out(device, view_as<T>(d));
                 diagonal(device, A, out.view());
                 out.copy_back();
               }),
           without_gil);
}

std::unique_ptr<Operand> packed_operand(std::int64_t n, Triangle triangle, const Input& values,
                                        StorageOrder order) {
  return with_type(values.dtype(), [&]<class T>(T /*tag*/) {
    return operand_of(PackedView<T>{n, triangle, view_as<const T>(values), order}, {values});
  });
}

void multiply_packed_batch(const Device& device, std::int64_t count, std::int64_t n,
                           Triangle triangle, const Input& values, StorageOrder order,
                           const AnyNumber& alpha, const Input& x, const AnyNumber& beta,
                           const Output& y) {
  with_type(values.dtype(), [&]<class T>(T /*tag*/) {
    const PackedBatch<T> A{count, n, triangle,
                           strided_batch(view_as<const T>(values), n * (n + 1) / 2), order};
    multiply(device, number_as<T>(alpha), A, strided_batch(view_as<const T>(x), n),
             number_as<T>(beta), strided_batch(view_as<T>(y), n));
  });
}

}  // namespace

void bind_matrices(nb::module_& module) {
  const nb::call_guard<WithoutGil> without_gil;
  nb::class_<Operand>(module, "Operand")
      .def("multiply", &Operand::multiply, without_gil)
      .def("multiply_dense", &Operand::multiply_dense, without_gil)
      .def("multiply_add", &Operand::multiply_add, without_gil);
  nb::class_<SparseArrays>(module, "SparseArrays")
      .def(nb::init<std::int64_t, std::int64_t, Input, Input, Input, bool, std::int64_t,
                    std::int64_t>())
      .def("validate", validate_arrays<SparseArrays>, without_gil)
      .def("operand", [](const SparseArrays& A) {
        return A.with_compressed_view([&](const auto& view) {
          return operand_of(view, {A.of_rows, A.columns, A.values});
        });
      });
  nb::class_<SlicedArrays>(module, "SlicedArrays")
      .def(nb::init<std::int64_t, std::int64_t, std::int64_t, Input, Input, Input, int,
                    std::optional<Input>, std::int64_t>())
      .def(
          "inspect",
          [](SlicedArrays& A, const Device& device) {
            return A.widest_slice =
                       A.with_view([&](auto view) { return inspect(device, view).widest_slice; });
          },
          without_gil)
      .def("validate", validate_arrays<SlicedArrays>, without_gil)
      .def("operand", [](const SlicedArrays& A) {
        return A.with_view([&](const auto& view) {
          return operand_of(view, {A.offsets, A.columns, A.values, A.lengths.value_or(Input())});
        });
      });
  bind_matrix(module);
  nb::enum_<Triangle>(module, "Triangle")
      .value("upper", Triangle::upper)
      .value("lower", Triangle::lower);
  nb::enum_<StorageOrder>(module, "StorageOrder")
      .value("by_rows", StorageOrder::by_rows)
      .value("by_columns", StorageOrder::by_columns);
  module.def("packed_operand", packed_operand);
  module.def("multiply_packed_batch", multiply_packed_batch, without_gil);
}

}  // namespace windrow::python
