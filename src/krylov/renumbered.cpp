#include "krylov/renumbered.hpp"

#include "csr/banded_order.hpp"
#include "csr/locality.hpp"
#include "csr/traits.hpp"
#include "device/call.hpp"
#include "krylov/elementwise.hpp"
#include "matrix/state.hpp"

namespace windrow {
namespace {

Renumbering find_renumbering(const Device& device, const sparse::Pattern& A) {
  return dispatch(device, [&](const auto& exec) {
    Array<std::int32_t> order = sparse::banded_order(exec, A);
    const double after = fresh_share_of(exec, renumbered_pattern(exec, A, order.data()));
    return Renumbering{std::move(order), sparse::expected_gain(fresh_share_of(exec, A), after)};
  });
}

bool saves(double products, double gain, double cost) { return products * (1 - 1 / gain) > cost; }

// In products with A. They are fitted so that, on an H200, the last solve that is renumbered just
// breaks even.
constexpr double cost_of_order = 110;
constexpr double cost_of_copy = 90;

}  // namespace

template <Value T>
Renumbering detail::renumbering(const Device& device, const Operator<T>& A) {
  if (A.rows() != A.cols()) {
    fail(ErrorCode::invalid_argument, "renumbering: A is ", A.rows(), " x ", A.cols(),
         ", but must be square");
  }
  const Call call(device, "renumbering");
  state_of(device).require_not_capturing("find a renumbering");
  const Recycling recycling(device);
  return find_renumbering(device, LinearMap<T>::of(A).copy_pattern(device, "renumbering"));
}

WINDROW_COMPILE_FUNCTION(detail::renumbering)

namespace krylov {

template <class T>
bool Renumbered<T>::may_pay(double products) const {
  return saves(products, sparse::expected_gain(A_.fresh_share(), sparse::fresh_share_if_banded),
               cost_of_order + cost_of_copy);
}

template <class T>
bool Renumbered<T>::prepare(std::optional<double> products) {
  if (products && !may_pay(*products)) return false;
  const detail::Recycling recycling(device_);
  if (!edition_ || edition_ != A_.edition()) {
    map_.reset();
    matrix_.reset();
    find_order();
    edition_ = A_.edition();
  }
  if (products && !saves(*products, found_.expected_gain, cost_of_copy)) return false;
  if (map_) return true;
  room_ = {device_, A_.size(), uninitialized};
  try {
    copy();
  } catch (const Error& error) {
    if (error.code() != ErrorCode::out_of_memory) throw;
    map_.emplace(A_.size(), [this](In<T> x, Out<T> y, void* /*stream*/) {
      const Out<T> room(reinterpret_cast<T*>(room_.data()), room_.size(), room_.memory());
      gather(as_numbers(x.data()), as_numbers(y.data()), true);
      A_.apply(device_, y, room);
      gather(room_.data(), as_numbers(y.data()), false);
      return true;
    });
  }
  return true;
}

template <class T>
void Renumbered<T>::find_order() {
  const sparse::Pattern pattern = A_.copy_pattern(device_, "solve");
  const std::int64_t fingerprint =
      dispatch(device_, [&](const auto& exec) { return sparse::fingerprint(exec, pattern); });
  if (fingerprint != fingerprint_) found_ = find_renumbering(device_, pattern);
  fingerprint_ = fingerprint;
}

template <class T>
void Renumbered<T>::copy() {
  sparse::Pattern pattern;
  Array<N> values;
  dispatch(device_, [&]<class Executor>(const Executor& exec) {
    const auto A = A_.copy_entries(device_, "solve");
    pattern = sparse::renumbered_pattern(exec, A.pattern, found_.order.data());
    values =
        sparse::renumbered_values<Executor, N>(exec, A.values.view(), found_.order.data(), pattern);
  });
  const sparse::GivenPattern given{.operation = "solve",
                                   .format = sparse::GivenPattern::Format::csr,
                                   .rows = pattern.rows(),
                                   .cols = pattern.cols,
                                   .of_rows = pattern.offsets,
                                   .columns = pattern.columns,
                                   .base = 0,
                                   .is_own = true,
                                   .is_irregular = true};
  using State = detail::MatrixState<T>;
  const In<T> entries(reinterpret_cast<const T*>(values.data()), values.size(), values.memory());
  map_ = matrix_.emplace(
      State::as_matrix(std::make_unique<State>(device_, given, entries, MatrixOptions{})));
}

template <class T>
void Renumbered<T>::permute(N* vector, bool back) {
  gather(vector, room_.data(), back);
  room_.copy_to({vector, room_.size(), room_.memory()});
}

template <class T>
void Renumbered<T>::gather(const N* from, N* to, bool back) const {
  for_each_element<N>(device_, room_.size(), Permute<N>{from, found_.order.data(), back, to});
}

WINDROW_COMPILE_CLASS(Renumbered)

}  // namespace krylov
}  // namespace windrow
