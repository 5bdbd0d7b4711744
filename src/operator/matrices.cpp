// Each kind of matrix as a linear map.

#include "device/call.hpp"
#include "matrix/product.hpp"
#include "matrix/several/several.hpp"
#include "matrix/state.hpp"
#include "operator/entries.hpp"
#include "operator/linear_map.hpp"
#include "views/bsr/checks.hpp"
#include "views/checks.hpp"
#include "views/packed/checks.hpp"

namespace windrow {
namespace {

using detail::LinearMap;
using detail::MapHandle;
using sparse::DiagonalBlocks;
using sparse::ViewRows;

struct Outline {
  std::int64_t rows;
  std::int64_t cols;
  std::int64_t stored_values;
  std::int64_t block_height = 1;
  std::int64_t revision = 0;
  std::optional<std::int64_t> edition = {};
  double fresh_share = 0;
};

template <class V>
Outline outline_of(const Matrix<V>& A) {
  const auto& state = state_of(A);
  const auto edition = state.update_was_captured ? std::nullopt : std::optional(state.edition);
  return {A.rows(),
          A.cols(),
          A.entries(),
          state.layout.block.rows,
          state.revision,
          edition,
          state.layout.fresh_share};
}

template <class V>
Outline outline_of(const Transposed<V>& A) {
  const Outline plain = outline_of(A.matrix);
  return {plain.cols,     plain.rows,   plain.stored_values, state_of(A.matrix).layout.block.cols,
          plain.revision, plain.edition};
}

template <class V>
Outline outline_of(const BsrView<V>& A) {
  return {A.rows, A.cols, A.values.size(), A.block.rows};
}

template <class V>
Outline outline_of(const PackedView<V>& A) {
  return {A.n, A.n, A.values.size()};
}

template <class CsrOrSell>
Outline outline_of(const CsrOrSell& A) {
  return {A.rows, A.cols, A.values.size()};
}

template <class V>
void gather(const Device& device, const char* operation, const Matrix<V>& A,
            const DiagonalBlocks<Number<V>>& out) {
  state_of(A).require_usable_by(device, operation);
  dispatch(device, [&](const auto& exec) {
    sparse::gather_from_layout(exec, state_of(A).layout, state_of(A).values, out);
  });
}

template <class V>
void gather(const Device& device, const char* operation, const Transposed<V>& A,
            const DiagonalBlocks<Number<V>>& out) {
  gather(device, operation, A.matrix, {out.values, out.rows, out.height, true, A.conjugate});
}

template <class V>
ViewRows<Number<V>> rows_of(const Device& device, const char* operation, const BsrView<V>& A) {
  return sparse::BlockRows<Number<V>>{block::checked_blocks(operation, device, A),
                                      as_numbers(A.values.data())};
}

template <class V>
ViewRows<Number<V>> rows_of(const Device& device, const char* operation, const PackedView<V>& A) {
  const auto shape = packed::shape_of<Number<V>>(operation, 1, A);
  packed::values_of(operation, A).require_on(device);
  return sparse::TriangleRows<Number<V>>{shape.n, shape.upper, shape.conjugate,
                                         as_numbers(A.values.data())};
}

template <class CsrOrSell, class N = Number<typename CsrOrSell::value_type>>
ViewRows<N> rows_of(const Device& device, const char* operation, const CsrOrSell& A) {
  return sparse::SliceRows<N>{sparse::checked_slices(operation, device, A),
                              as_numbers(A.values.data())};
}

template <class V>
sparse::LaidOut rows_of(const Device& /*device*/, const char* /*operation*/, const Matrix<V>& A) {
  return {state_of(A).layout, state_of(A).values, false, std::is_same_v<RealOf<V>, float>,
          is_complex<V>};
}

template <class V>
sparse::LaidOut rows_of(const Device& device, const char* /*operation*/, const Transposed<V>& A) {
  const auto transpose = state_of(A.matrix).transposed(device);
  return {transpose.layout, transpose.values, transpose.conjugate != A.conjugate,
          std::is_same_v<RealOf<V>, float>, is_complex<V>};
}

template <class View>
void gather(const Device& device, const char* operation, const View& A,
            const DiagonalBlocks<Number<typename View::value_type>>& out) {
  const auto rows = rows_of(device, operation, A);
  dispatch(device, [&](const auto& exec) { sparse::gather_from_view(exec, rows, out); });
}

template <class T, class Kind>
class Borrowed final : public LinearMap<T> {
  using V = typename Kind::value_type;

 public:
  explicit Borrowed(const Kind& A) : A_(A) {}

  std::int64_t rows() const override { return outline().rows; }
  std::int64_t cols() const override { return outline().cols; }
  std::optional<std::int64_t> cost() const override { return outline_of(A_).stored_values; }
  bool has_entries() const override { return true; }
  std::int64_t block_height() const override { return outline_of(A_).block_height; }
  std::int64_t revision() const override { return outline_of(A_).revision; }

  void apply(const Device& device, In<T> x, Out<T> y) const override { multiply(device, A_, x, y); }

  bool gains_by_several() const override {
    if constexpr (std::is_same_v<Kind, Matrix<T>>)
      return sparse::repays_interleaving<Number<T>>(state_of(A_).layout, state_of(A_).values);
    return false;
  }
  void apply_to_several(const Device& device, int count, const Number<T>* const* x,
                        Number<T>* const* y) const override {
    if constexpr (std::is_same_v<Kind, Matrix<T>>) {
      if (count > 2 && gains_by_several()) return sparse::multiply_listed(device, A_, count, x, y);
    }
    this->apply_in_turn(device, count, x, y);
  }

  bool apply_with_dots(const Device& device, In<T> x, Out<T> y,
                       const vector::TileDots<Number<T>>& dots) const override {
    if constexpr (std::is_same_v<Kind, Matrix<T>>) {
      return sparse::multiply_with_dots(device, A_, x, y, dots);
    } else {
      return LinearMap<T>::apply_with_dots(device, x, y, dots);
    }
  }

  void report_on_rows(const Device& device,
                      const sparse::RowReport<Number<T>>& out) const override {
    const sparse::AnyRows<Number<T>> rows = rows_of(device, "solve", A_);
    dispatch(device, [&](const auto& exec) { sparse::report_on_rows(exec, rows, out); });
  }

  void copy_diagonal_blocks(const Device& device, const char* operation, int height,
                            Array<T>& blocks) const override {
    const auto rows = static_cast<std::int32_t>(this->size());
    if constexpr (std::is_same_v<V, T>) {
      if (rows > 0) state_of(device).zero(blocks.data(), bytes_of(blocks));
      gather(device, operation, A_, {as_numbers(blocks.data()), rows, height});
    } else {
      Array<V> narrow(device, blocks.size());
      gather(device, operation, A_, {as_numbers(narrow.data()), rows, height});
      dispatch(device, [&](const auto& exec) {
        sparse::convert_parts(exec, narrow.size(), narrow.data(), std::is_same_v<RealOf<V>, float>,
                              is_complex<V>, as_numbers(blocks.data()));
      });
    }
  }

  sparse::SortedCsr<InDouble<T>> copy_entries(const Device& device,
                                              const char* operation) const override {
    if constexpr (std::is_same_v<Kind, Matrix<V>>) {
      state_of(A_).require_usable_by(device, operation);
    } else if constexpr (std::is_same_v<Kind, Transposed<V>>) {
      state_of(A_.matrix).require_usable_by(device, operation);
    }
    const sparse::AnyRows<Number<T>> rows = rows_of(device, operation, A_);
    return dispatch(
        device, [&](const auto& exec) { return sparse::copy_entries(exec, rows, this->size()); });
  }

  sparse::Pattern copy_pattern(const Device& device, const char* operation) const override {
    if constexpr (std::is_same_v<Kind, Matrix<V>>) {
      state_of(A_).require_usable_by(device, operation);
      sparse::Pattern pattern{
          A_.cols(), {device, A_.rows() + 1, uninitialized}, {device, A_.entries(), uninitialized}};
      dispatch(device, [&](const auto& exec) {
        sparse::extract_pattern(exec, state_of(A_).layout, writer_of(pattern.offsets),
                                pattern.columns.data());
      });
      return pattern;
    } else {
      return LinearMap<T>::copy_pattern(device, operation);
    }
  }

  std::optional<std::int64_t> edition() const override { return outline_of(A_).edition; }
  /// A copy in the type of the vectors would be larger, and a view is chosen to avoid any.
  double fresh_share() const override {
    return std::is_same_v<V, T> ? outline_of(A_).fresh_share : 0;
  }

 private:
  Outline outline() const {
    const Outline found = outline_of(A_);
    sparse::check_shape_and_base("Operator", found.rows, found.cols, 0);
    return found;
  }

  /// A view is copied, so it may be a temporary.
  std::conditional_t<std::is_same_v<Kind, Matrix<V>>, const Kind&, Kind> A_;
};

}  // namespace

template <Value T, Value V>
MapHandle<T> detail::borrow(const Matrix<V>& A) {
  return std::make_shared<Borrowed<T, Matrix<V>>>(A);
}
template <Value T, Value V>
MapHandle<T> detail::borrow(const Transposed<V>& A) {
  return std::make_shared<Borrowed<T, Transposed<V>>>(A);
}
template <Value T>
MapHandle<T> detail::borrow(const CsrView<T>& A) {
  return std::make_shared<Borrowed<T, CsrView<T>>>(A);
}
template <Value T>
MapHandle<T> detail::borrow(const SellView<T>& A) {
  return std::make_shared<Borrowed<T, SellView<T>>>(A);
}
template <Value T>
MapHandle<T> detail::borrow(const BsrView<T>& A) {
  return std::make_shared<Borrowed<T, BsrView<T>>>(A);
}
template <Value T>
MapHandle<T> detail::borrow(const PackedView<T>& A) {
  return std::make_shared<Borrowed<T, PackedView<T>>>(A);
}

template <Value T>
void diagonal(const Device& device, const Matrix<T>& A, Out<T> d) {
  const Argument out = argument("diagonal", "d", d);
  out.require_size(smaller(A.rows(), A.cols()),
                   "the rows or the columns of A, whichever are fewer");
  out.require_on(device);
  state_of(A).require_usable_by(device, out.operation);
  const Call call(device, out.operation);
  if (out.size == 0) return;
  state_of(device).zero(d.data(), out.bytes());
  gather(device, out.operation, A, {as_numbers(d.data()), static_cast<std::int32_t>(out.size), 1});
}

#define WINDROW_BORROW(T, Kind) template MapHandle<T> detail::borrow<T>(const Kind&);

#define WINDROW_INSTANTIATE_PAIR(T, V) WINDROW_BORROW(T, Matrix<V>) WINDROW_BORROW(T, Transposed<V>)
WINDROW_FOR_MATRIX_PRODUCTS(WINDROW_INSTANTIATE_PAIR)

#define WINDROW_INSTANTIATE(T)                                     \
  template void diagonal(const Device&, const Matrix<T>&, Out<T>); \
  WINDROW_BORROW(T, CsrView<T>)                                    \
  WINDROW_BORROW(T, SellView<T>)                                   \
  WINDROW_BORROW(T, BsrView<T>)                                    \
  WINDROW_BORROW(T, PackedView<T>)
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow
