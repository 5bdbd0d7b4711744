#pragma once

#include <cstdint>
#include <type_traits>

#include "device/checked_dense.hpp"
#include "exec/dense.hpp"

namespace windrow {

/// Some columns of a dense matrix, each in one piece: where they are, or else in a copy.
template <class T>
class WholeColumns {
  using N = Number<std::remove_const_t<T>>;
  using Given = Dense<std::conditional_t<std::is_const_v<T>, const N, N>>;

 public:
  WholeColumns(const Device& device, std::int64_t rows, Given all, std::int64_t first, int count,
               bool is_read)
      : device_(device),
        rows_(rows),
        count_(count),
        given_{all.first + first * all.across, all.down, all.across},
        whole_(given_) {
    if (all.down == 1) return;
    state_of(device).require_not_capturing("copy vectors that are stored by rows");
    copy_ = {device, rows * count, uninitialized};
    if (is_read) copy(given_, {copy_.data(), 1, rows});
    whole_ = {copy_.data(), 1, rows};
  }

  VectorView<T> operator[](int column) const {
    return {reinterpret_cast<T*>(whole_.first + column * whole_.across), rows_, device_.memory()};
  }
  void copy_back() const {
    if (copy_.size() == 0) return;
    copy(whole_, given_);
    device_.synchronize();
  }

 private:
  void copy(Dense<const N> from, Dense<N> to) const {
    dispatch(device_, [&](const auto& exec) { copy_dense(exec, rows_, count_, from, to); });
  }

  const Device& device_;
  std::int64_t rows_;
  int count_;
  Given given_;
  Given whole_;
  Array<N> copy_;
};

/// Calls `use(first, count, x, y)` for even groups of up to eight columns.
template <class T, class Use>
void for_groups_of_columns(const Device& device, const CheckedDense<const T>& X,
                           const CheckedDense<T>& Y, bool reads_Y, const Use& use) {
  const std::int64_t groups = divide_up(X.cols, ListedColumns<Number<T>>::most);
  for (std::int64_t group = 0; group < groups; ++group) {
    const std::int64_t first = X.cols * group / groups;
    const auto count = static_cast<int>(X.cols * (group + 1) / groups - first);
    const WholeColumns<const T> x(device, X.rows, X.numbers, first, count, true);
    const WholeColumns<T> y(device, Y.rows, Y.numbers, first, count, reads_Y);
    use(first, count, x, y);
    y.copy_back();
  }
}

}  // namespace windrow
