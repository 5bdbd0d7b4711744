#include <algorithm>
#include <atomic>
#include <numeric>

#include "csr/setup.hpp"
#include "device/checked_product.hpp"
#include "krylov/batched/state.hpp"

namespace windrow {
namespace {

constexpr std::int64_t most_batch_rows = 1 << 16;
constexpr std::int64_t most_batch_entries = 1 << 26;

/// Refuses sizes whose products would overflow.
void check_batch_shape(std::int64_t count, const sparse::GivenPattern& A) {
  const auto refuse = [](const auto&... cause) {
    fail(ErrorCode::invalid_argument, "BatchMatrix: ", cause...);
  };
  if (A.rows != A.cols) refuse("A is ", A.rows, " x ", A.cols, ", but must be square");
  if (A.rows > most_batch_rows || A.entries() > most_batch_entries) {
    refuse("A has ", A.rows, " rows and ", A.entries(), " entries, but may have ", most_batch_rows,
           " and ", most_batch_entries, "; use a Matrix for each system");
  }
  if (count < 0 || count > INT32_MAX)
    refuse("count is ", count, ", but must be from 0 to ", INT32_MAX);
}

/// For each given entry, its row times the number of columns, plus its column.
std::vector<std::int64_t> places_of_entries(const Device& device, sparse::GivenPattern A) {
  const Device host = Device::cpu(1);
  const IndexArray of_rows = IndexArray(device, A.of_rows).copy_to_host(host);
  const IndexArray given_columns = IndexArray(device, A.columns).copy_to_host(host);
  A.of_rows = of_rows.view();
  A.columns = given_columns.view();
  sparse::require_valid(host, A);
  const Indices rows(A.of_rows, A.base);
  const Indices columns(A.columns, A.base);
  const bool is_coo = A.format == sparse::GivenPattern::Format::coo;
  std::vector<std::int64_t> places = detail::host_zeros<std::int64_t>(A.entries());
  for (std::int64_t e = 0, row = 0; e < A.entries(); ++e) {
    while (!is_coo && rows[row + 1] <= e) ++row;
    places[e] = (is_coo ? rows[e] : row) * A.cols + columns[e];
  }
  return places;
}

template <class View>
sparse::GivenPattern pattern_of_batch(const Device& device, View A) {
  A.values = {A.values.data(), A.columns.size(), A.values.memory()};
  const sparse::GivenPattern pattern = sparse::pattern_of("BatchMatrix", A);
  pattern.check_shapes(argument("BatchMatrix", "values", A.values));
  pattern.rows_argument().require_on_host_or(device);
  pattern.columns_argument().require_on_host_or(device);
  return pattern;
}

}  // namespace

namespace detail {

template <class T>
BatchState<T>& BatchState<T>::of(const BatchMatrix<T>& A) {
  if (!A.state_) fail(ErrorCode::invalid_argument, "the BatchMatrix has been moved from");
  return *A.state_;
}

template <class T>
BatchState<T>& BatchState<T>::of(const BatchMatrix<T>& A, const Device& user,
                                 const char* operation) {
  const Device& owner = of(A).device;
  if (owner.kind() != user.kind() || owner.index() != user.index()) {
    fail(ErrorCode::wrong_memory, operation, ": the BatchMatrix is on ", owner.name(),
         ", but the device is ", user.name());
  }
  return of(A);
}

template <class T>
BatchState<T>::BatchState(const Device& on, std::int64_t how_many,
                          const sparse::GivenPattern& given, In<T> given_values)
    : device(on), count(how_many), rows(static_cast<int>(given.rows)) {
  check_batch_shape(count, given);
  argument("BatchMatrix", "values", given_values)
      .require_size(count * given.entries(), "count times the entries of one matrix");
  const Call call(device, "BatchMatrix");
  state_of(device).require_not_capturing("build a BatchMatrix");
  const std::vector<std::int64_t> places = places_of_entries(device, given);
  std::vector<std::int32_t> order(places.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return places[a] < places[b]; });
  std::vector<std::int32_t> starts;
  host_offsets_.resize(rows + 1);
  for (int i = 0; i < std::ssize(order); ++i) {
    const std::int64_t place = places[order[i]];
    if (i > 0 && place == places[order[i - 1]]) continue;
    starts.push_back(i);
    host_columns_.push_back(static_cast<std::int32_t>(place % rows));
    ++host_offsets_[place / rows + 1];
  }
  starts.push_back(static_cast<std::int32_t>(order.size()));
  std::partial_sum(host_offsets_.begin(), host_offsets_.end(), host_offsets_.begin());

  offsets = {device, std::vector<std::int32_t>(host_offsets_.begin(), host_offsets_.end())};
  columns = {device, host_columns_};
  firsts = {device, starts};
  sources = {device, order};
  values = {device, divide_up(count, batch::group_size) * batch::group_size * columns.size()};
  update(device, "BatchMatrix", given_values);
  device.synchronize();
}

template <class T>
void BatchState<T>::update(const Device& user, const char* operation, In<T> given_values) {
  const Argument given = argument(operation, "values", given_values);
  given.require_size(count * sources.size(), "as first given");
  given.require_on_host_or(user);
  Call call(user, operation);
  Array<T> copy;
  if (!state_of(user).can_read(given.memory)) {
    state_of(user).require_not_capturing("update a BatchMatrix from the host");
    given_values = copy = {user, given_values};
  }
  if (checks_numerics(user))
    require_finite(user, operation, "values", as_numbers(given_values.data()), given.size);
  dispatch(user, [&](const auto& exec) {
    batch::store_values(
        exec, systems(),
        {as_numbers(given_values.data()), sources.size(), firsts.data(), sources.data()});
  });
  if (copy.size() > 0) user.synchronize();
  static std::atomic<std::int64_t> last_edition = 0;
  edition = ++last_edition;
  update_was_captured |= state_of(user).capturing();
  call.bytes_moved = static_cast<std::int64_t>(given.bytes()) + bytes_of(values);
}

template <class T>
void BatchState<T>::require_finite_values(const Device& user, const char* operation) const {
  const std::int64_t place = first_not_finite(user, values.data(), values.size());
  if (place == values.size()) return;
  const std::int64_t group = place / batch::group_size / columns.size();
  fail_not_finite(user, operation,
                  join("a value of matrix ", group * batch::group_size + place % batch::group_size),
                  values.data() + place);
}

template <class T>
const batch::Elimination* BatchState<T>::elimination(const Device& user, std::int64_t most_terms) {
  const std::lock_guard lock(planning_);
  if (!elimination_ && most_terms > too_few_terms_) {
    elimination_ = batch::plan_elimination(
        user, {rows, columns.size(), host_offsets_.data(), host_columns_.data()}, most_terms);
    if (!elimination_) too_few_terms_ = most_terms;
  }
  return elimination_ && elimination_->factor.terms.size() <= most_terms ? &*elimination_ : nullptr;
}

WINDROW_COMPILE_CLASS(BatchState)

}  // namespace detail

template <Value T>
BatchMatrix<T>::BatchMatrix(const Device& device, std::int64_t count, const CsrView<T>& A)
    : state_(std::make_unique<detail::BatchState<T>>(device, count, pattern_of_batch(device, A),
                                                     A.values)) {}
template <Value T>
BatchMatrix<T>::BatchMatrix(const Device& device, std::int64_t count, const CooView<T>& A)
    : state_(std::make_unique<detail::BatchState<T>>(device, count, pattern_of_batch(device, A),
                                                     A.values)) {}
template <Value T>
BatchMatrix<T>::BatchMatrix(BatchMatrix&& other) noexcept = default;
template <Value T>
BatchMatrix<T>& BatchMatrix<T>::operator=(BatchMatrix&& other) noexcept = default;
template <Value T>
BatchMatrix<T>::~BatchMatrix() = default;

template <Value T>
std::int64_t BatchMatrix<T>::count() const {
  return detail::BatchState<T>::of(*this).count;
}
template <Value T>
std::int64_t BatchMatrix<T>::rows() const {
  return detail::BatchState<T>::of(*this).rows;
}
template <Value T>
std::int64_t BatchMatrix<T>::entries() const {
  return detail::BatchState<T>::of(*this).columns.size();
}

WINDROW_COMPILE_CLASS(BatchMatrix)

template <Value T>
void update_values(const Device& device, BatchMatrix<T>& A, In<T> values) {
  detail::BatchState<T>::of(A, device, "update_values").update(device, "update_values", values);
}

template <Value T>
void multiply(const Device& device, Coefficient<T> alpha, const BatchMatrix<T>& A, In<T> x,
              Coefficient<T> beta, Out<T> y) {
  auto& state = detail::BatchState<T>::of(A, device, "multiply");
  const std::int64_t size = state.count * state.rows;
  const CheckedProduct<T> checked(device, size, size, {"multiply", alpha, x, beta, y, y, "y"});
  checked.run(
      {state.count * state.columns.size(), bytes_of(state.values)},
      [&] { state.require_finite_values(device, "multiply"); },
      [&] {
        dispatch(device, [&](const auto& exec) {
          batch::multiply(exec, state.systems(), checked.operands());
        });
      });
}

#define WINDROW_INSTANTIATE(T)                                                           \
  template void update_values<T>(const Device&, BatchMatrix<T>&, In<T>);                 \
  template void multiply<T>(const Device&, Coefficient<T>, const BatchMatrix<T>&, In<T>, \
                            Coefficient<T>, Out<T>);
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow
