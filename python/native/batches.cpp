#include <nanobind/stl/optional.h>

#include <algorithm>

#include "gil.hpp"
#include "operand.hpp"

namespace windrow::python {
namespace {

/// The solver borrows the matrix, which therefore must not move.
template <class T>
struct BorrowedBy {
  std::shared_ptr<BatchMatrix<T>> matrix;
  BatchSolver<T> solver;
};

template <class T>
using SharedBatch = std::shared_ptr<BatchMatrix<T>>;

struct AnyBatch {
  OfAnyType<SharedBatch> typed;
  SharedTurns turns = std::make_shared<Turns>();
};

struct AnyBatchSolver {
  Device device;
  OfAnyType<BorrowedBy> typed;
  SharedTurns turns;
};

AnyBatch build_batch(const Device& device, std::int64_t count, std::int64_t rows, std::int64_t cols,
                     const Input& of_rows, const Input& columns, const Input& values, bool is_coo) {
  return with_type(values.dtype(), [&]<class T>(T /*tag*/) {
    const CsrView<T> csr{rows, cols, indices_of(of_rows), indices_of(columns),
                         view_as<const T>(values)};
    const CooView<T> coo{rows, cols, csr.offsets, csr.columns, csr.values};
    return AnyBatch{is_coo ? std::make_shared<BatchMatrix<T>>(device, count, coo)
                           : std::make_shared<BatchMatrix<T>>(device, count, csr)};
  });
}

void update_batch(AnyBatch& A, const Device& device, const Input& values) {
  const auto turn = A.turns->change("BatchMatrix");
  std::visit(
      [&]<class T>(const SharedBatch<T>& typed) {
        update_values(device, *typed, view_as<const T>(values));
      },
      A.typed);
}

void multiply_batch(const AnyBatch& A, const Device& device, const Input& x, const Output& y) {
  const auto turn = A.turns->read();
  const auto multiply_typed = [&]<class T>(const SharedBatch<T>& typed) {
    const Staged<const T> in(device, view_as<const T>(x));
    const Staged<T> out(device, view_as<T>(y));
    multiply(device, *typed, in.view(), out.view());
    out.copy_back();
  };
  std::visit(multiply_typed, A.typed);
}

AnyBatchSolver make_batch_solver(const AnyBatch& A, const Device& device, bool keeps_factors) {
  const auto make = [&]<class T>(const SharedBatch<T>& typed) {
    return AnyBatchSolver{device, BorrowedBy<T>{typed, {device, *typed, keeps_factors}}, A.turns};
  };
  return std::visit(make, A.typed);
}

/// `reports` are the bytes of a SystemReport for each system.
void solve_batch(AnyBatchSolver& solver, const Input& b, const Output& x, const Output& reports,
                 int method, std::optional<double> rtol, double atol, std::int64_t max_iterations,
                 bool start_from_zero, std::int64_t restart) {
  const auto turn = solver.turns->read();
  const auto solve_typed = [&]<class T>(BorrowedBy<T>& typed) {
    const Staged<const T> in(solver.device, view_as<const T>(b));
    const Staged<T> out(solver.device, view_as<T>(x));
    static_cast<void>(typed.solver.solve(
        in.view(), out.view(),
        {static_cast<BatchMethod>(method), rtol, atol, max_iterations, start_from_zero, restart}));
    out.copy_back();
    return typed.solver.reports();
  };
  static_assert(sizeof(SystemReport) == 32, "_reports.py describes it");
  std::ranges::copy(std::visit(solve_typed, solver.typed),
                    static_cast<SystemReport*>(reports.data()));
}

}  // namespace

void bind_batches(nb::module_& module) {
  const nb::call_guard<WithoutGil> without_gil;
  module.def("build_batch", build_batch, without_gil);
  module.def("reason_name",
             [](int reason) { return reason_name(static_cast<StopReason>(reason)); });
  nb::class_<AnyBatch>(module, "BatchMatrix")
      .def("update_values", update_batch, without_gil)
      .def("multiply", multiply_batch, without_gil)
      .def("solver", make_batch_solver, without_gil);
  nb::class_<AnyBatchSolver>(module, "BatchSolver")
      .def("solve", solve_batch, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(),
           nb::arg(), nb::arg(), nb::arg(), nb::arg(), without_gil);
}

}  // namespace windrow::python
