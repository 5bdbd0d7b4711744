#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <chrono>
#include <list>
#include <numeric>
#include <optional>

#include "operand.hpp"

namespace windrow::python {
namespace {

// Each borrows what it was made of. Its binding keeps that alive, or for a callback the package.
struct SolverOperator {
  AnyOperator typed;
  SharedTurns turns = std::make_shared<Turns>();
};
struct AnyPreconditioner {
  OfAnyType<Preconditioner> typed;
  SharedTurns turns = std::make_shared<Turns>();
  std::vector<SharedTurns> turns_of_parts = {};
};
struct AnySolver {
  Device device;
  OfAnyType<Solver> typed;
  std::vector<SharedTurns> turns;  ///< Those of A come first.
};

/// Refuses changes to all of them while it lasts.
std::list<Turns::Solve> using_all(const std::vector<SharedTurns>& turns) {
  std::list<Turns::Solve> uses;
  for (const SharedTurns& one : turns) uses.emplace_back(*one);
  return uses;
}

void add_turns(const AnyPreconditioner& M, std::vector<SharedTurns>& turns) {
  turns.push_back(M.turns);
  turns.insert(turns.end(), M.turns_of_parts.begin(), M.turns_of_parts.end());
}

template <class T>
nb::ndarray<nb::array_api, T> lend(const Device& device, VectorView<const T> vector) {
  const int type = device.kind() == DeviceKind::cpu    ? nb::device::cpu::value
                   : device.kind() == DeviceKind::cuda ? nb::device::cuda::value
                                                       : nb::device::rocm::value;
  // As writable, since not every library takes an array that is not.
  return {const_cast<T*>(vector.data()),
          {static_cast<std::size_t>(vector.size())},
          {},
          {},
          nb::dtype<T>(),
          type,
          device.index()};
}

SolverOperator callback_operator(const Device& device, const Input& like, nb::handle apply) {
  return with_type(like.dtype(), [&]<class T>(T /*tag*/) {
    const auto call = [device, apply](In<T> x, Out<T> y, void* /*stream*/) {
      const WithGil gil;
      call_back(apply,
                nb::make_tuple<nb::rv_policy::reference>(lend<T>(device, x), lend<T>(device, y)));
      return true;
    };
    return SolverOperator{Operator<T>(static_cast<std::int64_t>(like.size()), call)};
  });
}

AnyPreconditioner make_named(const Device& device, const std::string& name, const SolverOperator& A,
                             std::int64_t block_size, const std::optional<Input>& near_null_space,
                             bool full_precision, std::optional<double> drop_tolerance,
                             std::optional<double> max_fill, bool allow_cholesky) {
  const PreconditionerOptions options{block_size,     any_view_of(near_null_space),
                                      full_precision, drop_tolerance,
                                      max_fill,       allow_cholesky};
  const auto turn = A.turns->read();
  return std::visit(
      [&]<class T>(const Operator<T>& typed) {
        return AnyPreconditioner{Preconditioner<T>::named(device, name, typed, options)};
      },
      A.typed);
}

AnyPreconditioner make_triangular(const Device& device, const SolverOperator& A, bool is_lower,
                                  bool has_unit_diagonal) {
  const auto turn = A.turns->read();
  return std::visit(
      [&]<class T>(const Operator<T>& typed) {
        return AnyPreconditioner{Preconditioner<T>::triangular(
            device, typed, is_lower ? Triangle::lower : Triangle::upper,
            has_unit_diagonal ? Diagonal::unit : Diagonal::stored)};
      },
      A.typed);
}

/// Fills `order`, and returns the expected gain.
double find_renumbering(const Device& device, const SolverOperator& A, const Output& order) {
  const auto turn = A.turns->read();
  const Renumbering found =
      std::visit([&](const auto& typed) { return renumbering(device, typed); }, A.typed);
  found.order.copy_to(view_as<std::int32_t>(order));
  return found.expected_gain;
}

/// There is at least one part, and all are for one type.
AnyPreconditioner make_block_diagonal(const std::vector<AnyPreconditioner>& parts) {
  return std::visit(
      [&]<class T>(const Preconditioner<T>& /*first*/) {
        std::vector<Preconditioner<T>> typed;
        std::vector<SharedTurns> turns;
        for (const AnyPreconditioner& part : parts) {
          typed.push_back(std::get<Preconditioner<T>>(part.typed));
          add_turns(part, turns);
        }
        return AnyPreconditioner{Preconditioner<T>::block_diagonal(typed),
                                 std::make_shared<Turns>(), turns};
      },
      parts.at(0).typed);
}

AnyPreconditioner make_general(const SolverOperator& inverse) {
  return std::visit(
      [&](const auto& typed) {
        return AnyPreconditioner{Preconditioner(typed), inverse.turns};
      },
      inverse.typed);
}

void refresh(AnyPreconditioner& M, const SolverOperator& A) {
  const auto turn_of_M = M.turns->change("preconditioner");
  const auto turn_of_A = A.turns->read();
  std::visit(
      [&]<class T>(Preconditioner<T>& typed) { typed.refresh(std::get<Operator<T>>(A.typed)); },
      M.typed);
}

/// r and z have a row for each vector.
void precondition(const AnyPreconditioner& M, const Device& device, const Input& r,
                  const Output& z) {
  const auto turn = M.turns->read();
  const auto using_parts = using_all(M.turns_of_parts);
  std::visit(
      [&]<class T>(const Preconditioner<T>& typed) {
        const Staged<const T> in(device, view_as<const T>(r));
        const Staged<T> out(device, view_as<T>(z));
        typed.apply(device, dense_of(r, false, in.view()), dense_of(z, false, out.view()));
        out.copy_back();
      },
      M.typed);
}

/// Returns `ask(typed)`.
template <class Ask>
auto ask_of(const AnyPreconditioner& M, const Ask& ask) {
  const auto turn = M.turns->read();
  const auto using_parts = using_all(M.turns_of_parts);
  return std::visit(ask, M.typed);
}

std::optional<std::int64_t> singular_row(const AnyPreconditioner& M) {
  return ask_of(M, [](const auto& typed) { return typed.singular_row(); });
}

std::string summary(const AnyPreconditioner& M) {
  return ask_of(M, [](const auto& typed) { return typed.summary(); });
}

std::vector<LevelStatistics> levels(const AnyPreconditioner& M) {
  return ask_of(M, [](const auto& typed) { return typed.levels(); });
}

std::optional<FactorStatistics> factors(const AnyPreconditioner& M) {
  return ask_of(M, [](const auto& typed) { return typed.factors(); });
}

void find_rigid_body_modes(const Device& device, const Input& coordinates, std::int64_t dimensions,
                           const Output& modes) {
  rigid_body_modes(device, view_as<const double>(coordinates), dimensions)
      .copy_to(view_as<double>(modes));
  device.synchronize();
}

AnySolver make_solver(const Device& device, const std::string& method, const SolverOperator& A,
                      const std::optional<AnyPreconditioner>& M, std::int64_t restart,
                      bool flexible) {
  std::vector<SharedTurns> turns{A.turns};
  if (M) add_turns(*M, turns);
  const auto uses = using_all(turns);
  return std::visit(
      [&]<class T>(const Operator<T>& typed) {
        return AnySolver{device,
                         Solver<T>(device, method_named(method), typed,
                                   M ? std::get<Preconditioner<T>>(M->typed) : Preconditioner<T>(),
                                   {restart, flexible}),
                         turns};
      },
      A.typed);
}

AnySolver make_automatic(const Device& device, const SolverOperator& A, std::int64_t block_size,
                         const std::optional<Input>& near_null_space, std::int64_t restart,
                         const std::optional<std::string>& method,
                         const std::optional<std::string>& preconditioner) {
  const AutoOptions options{.method = method ? std::optional(method_named(*method)) : std::nullopt,
                            .preconditioner = preconditioner,
                            .preconditioner_options = {block_size, any_view_of(near_null_space)},
                            .gmres = {restart}};
  const Turns::Solve using_A(*A.turns);
  return std::visit(
      [&]<class T>(const Operator<T>& typed) {
        return AnySolver{device, Solver<T>(device, typed, options), {A.turns}};
      },
      A.typed);
}

void refresh_solver(AnySolver& solver) {
  const Turns::Solve using_A(*solver.turns.front());
  std::visit([](auto& typed) { typed.refresh(); }, solver.typed);
}

/// Lets Ctrl-C in now and then, and calls the user's monitor every `interval` iterations.
void watch(SolveOptions& options, const Device& device, nb::handle monitor, std::int64_t interval) {
  using Clock = std::chrono::steady_clock;
  const bool has_monitor = !monitor.is_none();
  // A GPU would have to wait for each look.
  const std::int64_t usual = device.kind() == DeviceKind::cpu ? 1 : 100;
  options.monitor_interval = !has_monitor        ? usual
                             : interval <= usual ? interval
                                                 : std::gcd(interval, usual);
  options.monitor = [=, last = Clock::now()](const SolveProgress& progress) mutable {
    const bool is_due = has_monitor && progress.iterations % interval == 0;
    if (!is_due && Clock::now() - last < std::chrono::milliseconds(50)) return true;
    last = Clock::now();
    const WithGil gil;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    if (!is_due) return true;
    return nb::cast<bool>(
        call_back(monitor, nb::make_tuple(progress.iterations, progress.residual,
                                          progress.relative_residual, progress.column)));
  };
}

/// b and x have a row for each right-hand side.
std::vector<SolveReport> solve(AnySolver& solver, const Input& b, const Output& x,
                               bool start_from_zero, std::optional<double> rtol, double atol,
                               std::int64_t max_iterations, nb::handle monitor,
                               std::int64_t monitor_interval,
                               const std::optional<Input>& null_space,
                               std::optional<bool> renumbers) {
  SolveOptions options{rtol, atol, max_iterations, start_from_zero};
  options.null_space = any_view_of(null_space);
  options.renumbers = renumbers;
  watch(options, solver.device, monitor, monitor_interval);
  const WithoutGil without_gil;
  const auto uses = using_all(solver.turns);
  return std::visit(
      [&]<class T>(Solver<T>& typed) {
        const Staged<const T> in(solver.device, view_as<const T>(b));
        const Staged<T> out(solver.device, view_as<T>(x));
        auto reports =
            typed.solve(dense_of(b, false, in.view()), dense_of(x, false, out.view()), options);
        out.copy_back();
        return reports;
      },
      solver.typed);
}

void bind_report(nb::module_& module) {
  nb::class_<Attempt>(module, "Attempt")
      .def_prop_ro("method", [](const Attempt& attempt) { return method_name(attempt.method); })
      .def_ro("preconditioner", &Attempt::preconditioner)
      .def_ro("why", &Attempt::why)
      .def_prop_ro("reason", [](const Attempt& attempt) { return reason_name(attempt.reason); })
      .def_ro("iterations", &Attempt::iterations)
      .def_ro("relative_residual", &Attempt::relative_residual);
  nb::class_<SolveReport>(module, "SolveReport")
      .def_prop_ro("reason", [](const SolveReport& report) { return reason_name(report.reason); })
      .def_ro("iterations", &SolveReport::iterations)
      .def_ro("residual", &SolveReport::residual)
      .def_ro("relative_residual", &SolveReport::relative_residual)
      .def_ro("history", &SolveReport::history)
      .def_ro("hint", &SolveReport::hint)
      .def_ro("attempts", &SolveReport::attempts)
      .def_ro("renumbered_iterations", &SolveReport::renumbered_iterations)
      .def("converged", &SolveReport::converged);
}

}  // namespace

void bind_solvers(nb::module_& module) {
  using namespace nb::literals;
  const nb::call_guard<WithoutGil> without_gil;
  bind_report(module);
  module.def("method_name",
             [](const std::string& name) { return method_name(method_named(name)); });

  const nb::class_<SolverOperator> operator_class(module, "Operator");
  module.def(
      "matrix_operator",
      [](const Operand& A, const Input& like) {
        return SolverOperator{A.for_vectors_of(like.dtype()), A.turns()};
      },
      nb::keep_alive<0, 1>());
  module.def("callback_operator", callback_operator);

  nb::class_<LevelStatistics>(module, "Level")
      .def_ro("rows", &LevelStatistics::rows)
      .def_ro("entries", &LevelStatistics::entries)
      .def_ro("block_size", &LevelStatistics::block_size)
      .def_ro("bytes", &LevelStatistics::bytes);
  nb::class_<FactorStatistics>(module, "Factors")
      .def_ro("is_cholesky", &FactorStatistics::is_cholesky)
      .def_ro("block_size", &FactorStatistics::block_size)
      .def_ro("entries", &FactorStatistics::entries)
      .def_ro("bytes", &FactorStatistics::bytes)
      .def_ro("depth", &FactorStatistics::depth)
      .def_ro("drop_tolerance", &FactorStatistics::drop_tolerance)
      .def_ro("mended_pivots", &FactorStatistics::mended_pivots)
      .def_ro("shift", &FactorStatistics::shift);
  nb::class_<AnyPreconditioner>(module, "Preconditioner")
      .def("factors", factors, without_gil)
      .def("apply", precondition, without_gil)
      .def("levels", levels, without_gil)
      .def("summary", summary, without_gil)
      .def("refresh", refresh, without_gil)
      .def("singular_row", singular_row, without_gil);
  module.def("named_preconditioner", make_named, "device"_a, "name"_a, "A"_a, "block_size"_a,
             "near_null_space"_a.none(), "full_precision"_a, "drop_tolerance"_a.none(),
             "max_fill"_a.none(), "allow_cholesky"_a, without_gil);
  module.def("renumbering", find_renumbering, without_gil);
  module.def("triangular", make_triangular, without_gil);
  module.def("block_diagonal", make_block_diagonal, nb::keep_alive<0, 1>());
  module.def("rigid_body_modes", find_rigid_body_modes, without_gil);
  module.def("general_preconditioner", make_general, nb::keep_alive<0, 1>());

  nb::class_<AnySolver>(module, "Solver")
      .def("refresh", refresh_solver, without_gil)
      .def("solve", solve, "b"_a, "x"_a, "start_from_zero"_a, "rtol"_a.none(), "atol"_a,
           "max_iterations"_a, "monitor"_a.none(), "monitor_interval"_a, "null_space"_a.none(),
           "renumbers"_a.none());
  module.def("make_solver", make_solver, without_gil, nb::keep_alive<0, 3>(),
             nb::keep_alive<0, 4>());
  module.def("make_automatic", make_automatic, "device"_a, "A"_a, "block_size"_a,
             "near_null_space"_a.none(), "restart"_a, "method"_a.none(), "preconditioner"_a.none(),
             without_gil, nb::keep_alive<0, 2>());
}

}  // namespace windrow::python
