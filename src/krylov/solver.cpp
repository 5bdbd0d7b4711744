// Checks a solver's arguments.

#include "core/names.hpp"
#include "device/call.hpp"
#include "krylov/solver_state.hpp"
#include "krylov/table.hpp"
#include "operator/whole_columns.hpp"

namespace windrow {
namespace {

void check_options(const char* operation, const SolveOptions& options) {
  const auto require_at_least = [&](const char* name, auto value, int least) {
    if (value >= least) return;
    fail(ErrorCode::invalid_argument, operation, ": ", name, " is ", value,
         ", but must be at least ", least);
  };
  require_at_least("rtol", options.rtol.value_or(0), 0);
  require_at_least("atol", options.atol, 0);
  require_at_least("max_iterations", options.max_iterations, 0);
  require_at_least("monitor_interval", options.monitor_interval, 1);
}

/// Keeps a callback from using the workspace of the solve that has called it.
class Occupation {
 public:
  Occupation(const char* operation, bool& is_solving) : is_solving_(is_solving) {
    if (is_solving) {
      fail(ErrorCode::invalid_argument, operation,
           ": this Solver is already solving; an inner solve needs one of its own");
    }
    is_solving = true;
  }
  Occupation(const Occupation&) = delete;
  Occupation& operator=(const Occupation&) = delete;
  ~Occupation() { is_solving_ = false; }

 private:
  bool& is_solving_;
};

SolveOptions for_column(const SolveOptions& options, std::int64_t column) {
  SolveOptions own = options;
  if (!options.monitor) return own;
  own.monitor = [&options, column](SolveProgress now) {
    now.column = column;
    return options.monitor(now);
  };
  return own;
}

template <class T>
detail::SolverState<T>& checked(const std::unique_ptr<detail::SolverState<T>>& state) {
  if (!state) fail(ErrorCode::invalid_argument, "the Solver has been moved from");
  // A Matrix may have been assigned to since it was borrowed.
  if (state->A.size() != state->size) {
    fail(ErrorCode::invalid_argument, state->operation, ": A now has ", state->A.size(),
         " rows, but this Solver was made for ", state->size);
  }
  return *state;
}

}  // namespace

template <Value T>
Solver<T>::Solver(const Device& device, Method method, const Operator<T>& A,
                  const Preconditioner<T>& M, const GmresOptions& gmres) {
  const detail::Current current(device);
  state_ = detail::make_fixed(device, method, A, M, gmres);
}

template <Value T>
Solver<T>::Solver(const Device& device, const Operator<T>& A, const AutoOptions& options) {
  const detail::Current current(device);
  state_ = detail::make_automatic(device, A, options);
}

template <Value T>
Solver<T>::Solver(Solver&& other) noexcept = default;
template <Value T>
Solver<T>& Solver<T>::operator=(Solver&& other) noexcept = default;
template <Value T>
Solver<T>::~Solver() = default;

template <Value T>
SolveReport Solver<T>::solve(In<T> b, Out<T> x, const SolveOptions& options) {
  detail::SolverState<T>& state = checked(state_);
  check_options(state.operation, options);
  const Argument given = argument(state.operation, "b", b);
  const Argument found = argument(state.operation, "x", x);
  for (const Argument& vector : {given, found}) {
    vector.require_size(state.size, "the rows of A");
    vector.require_on(state.device);
  }
  found.require_apart_from(given);

  const Occupation occupation(state.operation, state.is_solving);
  const Call call(state.device, state.operation);
  state_of(state.device).require_not_capturing("solve");
  return state.solve(b, x, options);
}

template <Value T>
std::vector<SolveReport> Solver<T>::solve(const DenseIn<T>& B, const DenseOut<T>& X,
                                          const SolveOptions& options) {
  detail::SolverState<T>& state = checked(state_);
  const Device& device = state.device;
  check_options(state.operation, options);
  const CheckedDense<const T> given(device, state.operation, "B", B, state.size, B.cols);
  const CheckedDense<T> found(device, state.operation, "X", X, state.size, B.cols);
  found.require_apart_from(given);
  const Occupation occupation(state.operation, state.is_solving);
  const Call call(device, state.operation);
  state_of(device).require_not_capturing("solve");

  std::vector<SolveReport> reports(B.cols);
  const auto solve_group = [&](std::int64_t first, int count, const auto& b, const auto& x) {
    std::vector<typename detail::SolverState<T>::Column> columns;
    columns.reserve(count);
    for (int j = 0; j < count; ++j)
      columns.push_back({b[j], x[j], for_column(options, first + j), reports[first + j]});
    state.solve_together(columns);
  };
  for_groups_of_columns(device, given, found, !options.start_from_zero, solve_group);
  device.synchronize();
  return reports;
}

template <Value T>
void Solver<T>::refresh() {
  detail::SolverState<T>& state = checked(state_);
  const Occupation occupation("refresh", state.is_solving);
  state.refresh();
}

template <Value T>
Preconditioner<T> Solver<T>::preconditioner() const {
  return checked(state_).M;
}

WINDROW_COMPILE_CLASS(Solver)

std::vector<std::string> method_names() { return names_in(krylov::table<OnCpu, double>); }

Method method_named(std::string_view name) {
  return static_cast<Method>(index_of_name(krylov::table<OnCpu, double>, name, "method"));
}

const char* method_name(Method method) {
  const auto& table = krylov::table<OnCpu, double>;
  const auto index = static_cast<std::size_t>(method);
  if (index < table.size()) return table[index].name;
  fail(ErrorCode::invalid_argument, "the method is ", static_cast<int>(method),
       ", but must be from 0 to ", table.size() - 1);
}

}  // namespace windrow
