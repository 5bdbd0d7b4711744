// The public Operator, and the caller's callbacks as linear maps.

#include "device/call.hpp"
#include "device/checks.hpp"
#include "operator/linear_map.hpp"
#include "operator/whole_columns.hpp"

namespace windrow {
namespace {

template <class T>
class CalledBack final : public detail::LinearMap<T> {
 public:
  CalledBack(std::int64_t rows, std::int64_t cols, Callback<T> callback,
             const CallbackOptions& options)
      : rows_(rows), cols_(cols), callback_(std::move(callback)), options_(options) {
    if (rows < 0 || cols < 0)
      fail(ErrorCode::invalid_argument, "Operator: size is ", smaller(rows, cols));
    if (!callback_) fail(ErrorCode::invalid_argument, "Operator: the callback is empty");
  }

  std::int64_t rows() const override { return rows_; }
  std::int64_t cols() const override { return cols_; }
  std::optional<std::int64_t> cost() const override { return {}; }
  bool is_callback() const override { return true; }
  bool is_capturable() const override { return options_.capturable; }

  void apply(const Device& device, In<T> x, Out<T> y) const override {
    if (!callback_(x, y, device.stream())) throw detail::CallbackFailed();
  }

 private:
  std::int64_t rows_;
  std::int64_t cols_;
  Callback<T> callback_;
  CallbackOptions options_;
};

template <class T, class Apply>
void apply_checked(const Device& device, const detail::LinearMap<T>& map, const Apply& apply) {
  map.require_usable_by(device, "apply");
  if (const auto row = map.singular_row()) {
    fail(ErrorCode::invalid_matrix, "apply: the preconditioner is singular at row ", *row);
  }

  const Call call(device, "apply");
  if (!map.is_capturable())
    state_of(device).require_not_capturing("run a callback that is not capturable");
  try {
    apply();
  } catch (const detail::CallbackFailed&) {
    fail(ErrorCode::callback_failed, "apply: the callback failed");
  }
}

}  // namespace

template <Value T>
Operator<T>::Operator(std::int64_t size, Callback<T> apply, const CallbackOptions& options)
    : Operator(size, size, std::move(apply), options) {}

template <Value T>
Operator<T>::Operator(std::int64_t rows, std::int64_t cols, Callback<T> apply,
                      const CallbackOptions& options)
    : map_(std::make_shared<CalledBack<T>>(rows, cols, std::move(apply), options)) {}

template <Value T>
std::int64_t Operator<T>::rows() const {
  return map_->rows();
}
template <Value T>
std::int64_t Operator<T>::cols() const {
  return map_->cols();
}
template <Value T>
std::int64_t Operator<T>::size() const {
  return map_->size();
}

template <Value T>
void Operator<T>::apply(const Device& device, In<T> x, Out<T> y) const {
  const Argument input = argument("apply", "x", x);
  const Argument output = argument("apply", "y", y);
  input.require_size(cols(), "the operator's columns");
  output.require_size(rows(), "the operator's rows");
  input.require_on(device);
  output.require_on(device);
  output.require_apart_from(input);
  apply_checked(device, *map_, [&] { map_->apply(device, x, y); });
}

template <Value T>
void Operator<T>::apply(const Device& device, const DenseIn<T>& X, const DenseOut<T>& Y) const {
  const CheckedDense<const T> input(device, "apply", "X", X, cols(), X.cols);
  const CheckedDense<T> output(device, "apply", "Y", Y, rows(), X.cols);
  output.require_apart_from(input);
  const auto apply_to_group = [&](std::int64_t /*first*/, int count, const auto& x, const auto& y) {
    const Number<T>* inputs[detail::LinearMap<T>::most_vectors];
    Number<T>* outputs[detail::LinearMap<T>::most_vectors];
    for (int j = 0; j < count; ++j) {
      inputs[j] = as_numbers(x[j].data());
      outputs[j] = as_numbers(y[j].data());
    }
    if (checks_numerics(device) || rows() == 0 || cols() == 0)
      return map_->apply_in_turn(device, count, inputs, outputs);
    map_->apply_to_several(device, count, inputs, outputs);
  };
  apply_checked(device, *map_,
                [&] { for_groups_of_columns(device, input, output, false, apply_to_group); });
}

WINDROW_COMPILE_CLASS(Operator)

}  // namespace windrow
