// Checks the arguments of a batch's solve, chooses its methods, and keeps the factors.

#include "device/call.hpp"
#include "device/numerics.hpp"
#include "krylov/batched/state.hpp"
#include "krylov/solver_state.hpp"

namespace windrow {

template <class T>
struct detail::BatchSolverState {
  Device device;
  const BatchMatrix<T>& A;
  bool keeps_factors;
  Array<SystemReport> reports = {};
  Array<std::int64_t> failures = {device, 1};
  Array<Number<T>> factors = {};
  std::int64_t edition = 0;  ///< Of the values that those are the factors of.
};

namespace {

/// Their list is then 128 MB.
constexpr std::int64_t most_elimination_terms = 1 << 24;
/// About the work of 200 iterations of BiCGStab, which a stiff system may well need.
constexpr std::int64_t worthwhile_terms_per_entry = 1000;

void check_batch_options(const BatchOptions& options) {
  const auto require_within = [](const char* name, auto value, decltype(value) least,
                                 decltype(value) most) {
    if (value >= least && value <= most) return;
    fail(ErrorCode::invalid_argument, "solve: ", name, " is ", value, ", but must be from ", least,
         " to ", most);
  };
  require_within("the method", static_cast<int>(options.method), 0,
                 static_cast<int>(BatchMethod::gmres));
  require_within("rtol", options.rtol.value_or(0), 0, HUGE_VAL);
  require_within("atol", options.atol, 0, HUGE_VAL);
  require_within("max_iterations", options.max_iterations, 0, INT64_MAX);
  require_within("restart", options.restart, 1, BatchOptions::longest_restart);
}

template <class T>
detail::BatchSolverState<T>& unless_moved(
    const std::unique_ptr<detail::BatchSolverState<T>>& state) {
  if (!state) fail(ErrorCode::invalid_argument, "the BatchSolver has been moved from");
  return *state;
}

/// Null if LU is not the method.
template <class T>
const batch::Elimination* elimination_for(const Device& device, detail::BatchState<T>& A,
                                          BatchMethod method) {
  if (method == BatchMethod::automatic)
    return A.elimination(
        device, std::min(worthwhile_terms_per_entry * A.columns.size(), most_elimination_terms));
  if (method != BatchMethod::lu) return nullptr;
  if (const batch::Elimination* found = A.elimination(device, most_elimination_terms)) return found;
  fail(ErrorCode::invalid_argument, "solve: the LU factors of this pattern take more than ",
       most_elimination_terms, " multiplications for each system; choose another method");
}

}  // namespace

template <Value T>
BatchSolver<T>::BatchSolver(const Device& device, const BatchMatrix<T>& A, bool keeps_factors)
    : state_(std::make_unique<detail::BatchSolverState<T>>(
          detail::BatchSolverState<T>{device, A, keeps_factors})) {
  detail::BatchState<T>::of(A, device, "BatchSolver");
}
template <Value T>
BatchSolver<T>::BatchSolver(BatchSolver&& other) noexcept = default;
template <Value T>
BatchSolver<T>& BatchSolver<T>::operator=(BatchSolver&& other) noexcept = default;
template <Value T>
BatchSolver<T>::~BatchSolver() = default;

template <Value T>
std::int64_t BatchSolver<T>::solve(In<T> b, Out<T> x, const BatchOptions& options) {
  using N = Number<T>;
  detail::BatchSolverState<T>& state = unless_moved(state_);
  const Device& device = state.device;
  auto& A = detail::BatchState<T>::of(state.A, device, "solve");
  check_batch_options(options);
  const Argument given = argument("solve", "b", b);
  const Argument found = argument("solve", "x", x);
  for (const Argument& vectors : {given, found}) {
    vectors.require_size(A.count * A.rows, "the rows of all systems");
    vectors.require_on(device);
  }
  found.require_apart_from(given);
  const Call call(device, "solve");
  state_of(device).require_not_capturing("solve");
  if (checks_numerics(device)) {
    A.require_finite_values(device, "solve");
    require_finite(device, "solve", "b", as_numbers(b.data()), b.size());
    if (!options.start_from_zero)
      require_finite(device, "solve", "x", as_numbers(x.data()), x.size());
  }

  if (state.reports.size() != A.count) state.reports = {device, A.count};
  const batch::Elimination* const elimination = elimination_for(device, A, options.method);
  batch::Factoring<N> factoring{};
  if (elimination != nullptr) {
    const std::int64_t numbers =
        divide_up(A.count, batch::group_size) * batch::group_size * elimination->sources.size();
    if (state.keeps_factors && state.factors.size() != numbers)
      state.factors = {device, numbers, uninitialized};
    factoring = {elimination->view(), state.factors.data(),
                 state.keeps_factors && state.edition == A.edition && !A.update_was_captured};
  }
  const bool is_automatic = options.method == BatchMethod::automatic;
  batch::Task<N> task{
      .b = as_numbers(b.data()),
      .x = as_numbers(x.data()),
      .reports = state.reports.data(),
      .failures = state.failures.data(),
      .method = elimination != nullptr ? BatchMethod::lu
                : is_automatic         ? BatchMethod::bicgstab
                                       : options.method,
      .rtol = static_cast<RealOf<T>>(detail::rtol_of<T>({options.rtol})),
      .atol = options.atol,
      .max_iterations = static_cast<int>(std::min<std::int64_t>(options.max_iterations, INT32_MAX)),
      .restart = static_cast<int>(std::min<std::int64_t>(options.restart, A.rows)),
      .start_from_zero = options.start_from_zero,
      .is_second = false};
  const auto run = [&] {
    return dispatch(
        device, [&](const auto& exec) { return batch::solve(exec, A.systems(), factoring, task); });
  };
  const std::int64_t failures = run();
  if (elimination != nullptr) state.edition = A.edition;
  if (failures == 0 || !is_automatic) return failures;
  task.method = BatchMethod::gmres;
  task.start_from_zero = false;
  task.is_second = true;
  return run();
}

template <Value T>
std::vector<SystemReport> BatchSolver<T>::reports() const {
  return unless_moved(state_).reports.to_host();
}

WINDROW_COMPILE_CLASS(BatchSolver)

}  // namespace windrow
